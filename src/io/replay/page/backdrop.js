// The map, which is painted again only when the view changes.

const Palette = {
  wall: '#3b4048', floor: '#f4f1ea', lowWall: '#a9cfe5', edge: '#565b63', shadow: 'rgba(0,0,0,0.16)',
  obstacle: '#7a6a5c', change: '#d9772b', link: '#be3296', outline: '#222', paper: '#fff',
  sight: 'rgba(240,185,20,0.22)', zone: '#7d46b4', zoneFill: 'rgba(150,95,205,0.14)', item: '#f0c020',
  spot: '#a83f78', spotHeld: '#f3cfe2', oneWay: '#8c6432',
  itemName: '#7a5c00', speech: '#0b4f80', alarms: ['', '#c97a00', '#e01030'],
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} settings
 */
function penOf(canvas, settings) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', settings));
}

class Backdrop {
  static SHADOW_WIDTH = 7; // pixels
  static ROOF_GRAIN = 2; // pixels of the screen to one of `roofs`

  /**
   * @param {Recording} recording
   * @param {Camera} camera
   */
  constructor(recording, camera) {
    this.recording = recording;
    this.camera = camera;
    this.canvas = document.createElement('canvas');
    this.view = '';
    /** @type {Band[]} */
    this.bands = [];
    /** @type {?ImageData} For each place on the screen, its red is the index of the highest band there. */
    this.roofs = null;
  }

  /**
   * A canvas of this size in device pixels, with the bands between two heights.
   * @param {number} width
   * @param {number} height
   * @param {Heights} heights
   */
  picture(width, height, { lowest, highest }) {
    const { canvas, camera } = this;
    const view = [width, height, camera.x, camera.y, camera.scale, lowest, highest].join();
    if (view === this.view) return canvas;
    this.view = view;
    this.bands = this.recording.bands.filter(band => band.height >= lowest && band.height <= highest);
    [canvas.width, canvas.height] = [width, height];
    const pen = penOf(canvas, { alpha: false });
    pen.scale(window.devicePixelRatio, window.devicePixelRatio);
    this.paint(pen);
    const hasRoofs = this.bands.some(band => band.height - this.bands[0].height >= this.recording.headroom);
    this.roofs = hasRoofs ? this.surveyRoofs() : null;
    return canvas;
  }

  /**
   * Whether a place on the screen has a floor above it.
   * @param {Place} place
   */
  covers({ x, y, z }) {
    const { roofs, camera } = this;
    if (!roofs) return false;
    const column = Math.floor(camera.screenX(x) / Backdrop.ROOF_GRAIN);
    const row = Math.floor(camera.screenY(y) / Backdrop.ROOF_GRAIN);
    if (column < 0 || column >= roofs.width || row < 0 || row >= roofs.height) return false;
    return this.bands[roofs.data[4 * (row * roofs.width + column)]]?.height >= z + this.recording.headroom;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Point[][]} outlines
   * @param {string} colour
   */
  fill(pen, outlines, colour) {
    pen.beginPath();
    for (const outline of outlines) this.camera.trace(pen, [...outline, outline[0]]);
    pen.fillStyle = colour;
    pen.fill();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Point[][]} edges
   * @param {string} colour
   * @param {number} width
   */
  strokeEdges(pen, edges, colour, width) {
    pen.beginPath();
    for (const edge of edges) this.camera.trace(pen, edge);
    pen.strokeStyle = colour;
    pen.lineWidth = width;
    pen.stroke();
  }

  /**
   * From the lowest up. The edges that a higher floor hides then show through, faint and dashed.
   * @param {CanvasRenderingContext2D} pen
   */
  paint(pen) {
    const { bands } = this;
    pen.fillStyle = this.recording.bands.length > 0 ? Palette.wall : Palette.floor;
    pen.fillRect(0, 0, this.camera.width, this.camera.height);
    pen.lineJoin = 'round';
    for (const { shade, floor, low, terrain, edges } of bands) {
      this.strokeEdges(pen, edges, Palette.shadow, Backdrop.SHADOW_WIDTH);
      this.fill(pen, floor, shade);
      Object.assign(pen, { strokeStyle: shade, lineWidth: 1 });
      if (bands.length > 1) pen.stroke(); // Hides the seams between bands.
      for (const { outlines, tint } of terrain) this.fill(pen, outlines, tint);
      this.fill(pen, low, Palette.lowWall);
      this.strokeEdges(pen, edges, Palette.edge, 1);
    }
    this.strokeEdges(pen, this.recording.oneWays, Palette.oneWay, 2);
    pen.globalAlpha = 0.4;
    pen.setLineDash([4, 4]);
    for (const { edges } of bands.slice(0, -1)) this.strokeEdges(pen, edges, Palette.edge, 1);
  }

  surveyRoofs() {
    const canvas = document.createElement('canvas');
    canvas.width = Math.max(1, Math.ceil(this.camera.width / Backdrop.ROOF_GRAIN));
    canvas.height = Math.max(1, Math.ceil(this.camera.height / Backdrop.ROOF_GRAIN));
    const pen = penOf(canvas, { alpha: false, willReadFrequently: true });
    pen.scale(1 / Backdrop.ROOF_GRAIN, 1 / Backdrop.ROOF_GRAIN);
    this.bands.forEach(({ floor }, index) => this.fill(pen, floor, `rgb(${index},0,0)`));
    return pen.getImageData(0, 0, canvas.width, canvas.height);
  }
}
