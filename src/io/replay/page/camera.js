// Which part of the ground the canvas shows. Screen positions are CSS pixels from the canvas's corner.

class Camera {
  static MARGIN = 44; // pixels round the fitted map, which keep it clear of the legend
  static MOST_SCALE = 2000; // pixels per metre
  static LEAST_SHARE = 0.25; // of the scale at which everything fits

  constructor(bounds, yUp) {
    this.bounds = bounds;
    this.flip = yUp ? -1 : 1;
    this.width = this.height = 0;
    this.fit();
  }

  get fittingScale() {
    const { left, right, low, high } = this.bounds;
    const room = pixels => Math.max(pixels - 2 * Camera.MARGIN, 1);
    return Math.min(room(this.width) / (right - left), room(this.height) / (high - low), Camera.MOST_SCALE);
  }

  fit() {
    this.x = (this.bounds.left + this.bounds.right) / 2;
    this.y = (this.bounds.low + this.bounds.high) / 2;
    this.scale = this.fittingScale;
    this.fitted = true;
  }

  resize(width, height) {
    this.width = width;
    this.height = height;
    if (this.fitted) this.fit();
  }

  screenX(x) { return this.width / 2 + (x - this.x) * this.scale; }
  screenY(y) { return this.height / 2 + (y - this.y) * this.scale * this.flip; }

  /** Adds a line through points of the ground to a pen's path. */
  trace(pen, points) {
    pen.moveTo(this.screenX(points[0].x), this.screenY(points[0].y));
    for (let i = 1; i < points.length; ++i) pen.lineTo(this.screenX(points[i].x), this.screenY(points[i].y));
  }

  /** Whether anything within `reach` metres of a point is on the screen. */
  shows({ x, y }, reach) {
    return (Math.abs(x - this.x) - reach) * this.scale < this.width / 2
      && (Math.abs(y - this.y) - reach) * this.scale < this.height / 2;
  }

  centreOn({ x, y }) {
    this.x = x;
    this.y = y;
    this.fitted = false;
  }

  pan(right, down) {
    this.centreOn({ x: this.x - right / this.scale, y: this.y - down / this.scale * this.flip });
  }

  /** What is under the given screen position stays there. */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    this.pan(this.width / 2 - left, this.height / 2 - top);
    this.scale = Math.max(Camera.LEAST_SHARE * this.fittingScale, Math.min(Camera.MOST_SCALE, this.scale * factor));
    this.pan(left - this.width / 2, top - this.height / 2);
  }
}
