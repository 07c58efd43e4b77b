// Which part of the ground the canvas shows. Screen positions are CSS pixels from the canvas's corner.

class Camera {
  static MARGIN = 44; // pixels round the fitted map, which keep it clear of the buttons and the scale bar
  static MOST_MARGIN_SHARE = 0.08; // of the shorter side, since a phone has none to spare
  static MOST_SCALE = 2000; // pixels per metre
  static LEAST_SHARE = 0.25; // of the scale at which everything fits

  /**
   * @param {Box} bounds
   * @param {boolean} yUp
   */
  constructor(bounds, yUp) {
    this.bounds = bounds;
    this.flip = yUp ? -1 : 1;
    this.width = this.height = this.x = this.y = 0;
    this.scale = 1;
    this.fit();
  }

  get fittingScale() {
    const { left, right, low, high } = this.bounds;
    const margin = Math.min(Camera.MARGIN, Camera.MOST_MARGIN_SHARE * Math.min(this.width, this.height));
    const [width, height] = [this.width, this.height].map(pixels => Math.max(pixels - 2 * margin, 1));
    return Math.min(width / (right - left), height / (high - low), Camera.MOST_SCALE);
  }

  fit() {
    this.x = (this.bounds.left + this.bounds.right) / 2;
    this.y = (this.bounds.low + this.bounds.high) / 2;
    this.scale = this.fittingScale;
    this.fitted = true;
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    if (this.fitted) this.fit();
  }

  /** @param {number} x */
  screenX(x) { return this.width / 2 + (x - this.x) * this.scale; }

  /** @param {number} y */
  screenY(y) { return this.height / 2 + (y - this.y) * this.scale * this.flip; }

  /**
   * Adds a line through points of the ground to a pen's path.
   * @param {CanvasPath} pen
   * @param {Point[]} points
   */
  trace(pen, points) {
    pen.moveTo(this.screenX(points[0].x), this.screenY(points[0].y));
    for (let i = 1; i < points.length; ++i) pen.lineTo(this.screenX(points[i].x), this.screenY(points[i].y));
  }

  /**
   * Whether anything within `reach` metres of a point is on the screen.
   * @param {Point} point
   * @param {number} reach
   */
  shows({ x, y }, reach) {
    return (Math.abs(x - this.x) - reach) * this.scale < this.width / 2
      && (Math.abs(y - this.y) - reach) * this.scale < this.height / 2;
  }

  /** @param {Point} point */
  centreOn({ x, y }) {
    this.x = x;
    this.y = y;
    this.fitted = false;
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.centreOn({ x: this.x - right / this.scale, y: this.y - down / this.scale * this.flip });
  }

  /**
   * What is under the given screen position stays there.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    this.pan(this.width / 2 - left, this.height / 2 - top);
    this.scale = Math.max(Camera.LEAST_SHARE * this.fittingScale, Math.min(Camera.MOST_SCALE, this.scale * factor));
    this.pan(left - this.width / 2, top - this.height / 2);
  }
}
