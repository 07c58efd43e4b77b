// Draws a world from above, with npc's own debug drawing over its floor.

/** @import { Colour, Vec2, Vec3, World } from './npc/npc.js' */

const WALL = '#3b4048';
const FLOOR = '#f4f1ea';
const LOW_WALL = '#a9cbe3';
const TERRAIN = '#dfd3b8';
/** Metres round the map, and round the agents of an open plane. */
const MARGIN = 1;
const OPEN_MARGIN = 5;
/** Pixels from one line of text to the next. */
const LINE = 12;

/** @param {Colour} colour */
const css = ({ red, green, blue, alpha }) => `rgb(${red} ${green} ${blue} / ${alpha / 255})`;

export class View {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {World} world
   */
  constructor(canvas, world) {
    this.canvas = canvas;
    this.world = world;
    const map = world.map();
    this.isOpen = map.isOpenPlane();
    this.isYUp = map.up() === 'y';
    this.bounds = this.isOpen ? null : map.bounds();
    /** @type {Map<string, Path2D>} */
    this.floors = new Map();
    for (const { a, b, c, lowWall, terrain } of this.isOpen ? [] : map.triangles()) {
      const colour = lowWall ? LOW_WALL : terrain ? TERRAIN : FLOOR;
      const path = this.floors.get(colour) ?? new Path2D();
      this.floors.set(colour, path);
      path.moveTo(...this.ground(a));
      for (const corner of [b, c, a]) path.lineTo(...this.ground(corner));
    }
    map.destroy();
  }

  /**
   * @param {Vec3} point
   * @returns {[number, number]}
   */
  ground(point) { return [point.x, this.isYUp ? point.z : point.y]; }

  /** On an open plane it grows to hold everybody, and never shrinks, so that the picture keeps still. */
  shown() {
    for (const agent of this.isOpen ? this.world.agents() : []) {
      const [x, y] = this.ground(agent.position);
      const { low, high } = this.bounds ?? { low: { x, y }, high: { x, y } };
      this.bounds = { low: { x: Math.min(low.x, x), y: Math.min(low.y, y) },
        high: { x: Math.max(high.x, x), y: Math.max(high.y, y) } };
    }
    return this.bounds ?? { low: { x: 0, y: 0 }, high: { x: 0, y: 0 } };
  }

  draw() {
    const { canvas, world } = this;
    const pen = canvas.getContext('2d');
    if (!pen) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const { low, high } = this.shown();
    const margins = 2 * (this.isOpen ? OPEN_MARGIN : MARGIN);
    const scale = Math.min(width / (high.x - low.x + margins), height / (high.y - low.y + margins));
    /** @type {Vec2} */
    const origin = { x: (width - (low.x + high.x) * scale) / 2, y: (height - (low.y + high.y) * scale) / 2 };
    /** @type {(point: Vec3) => [number, number]} */
    const pixel = point => [origin.x + this.ground(point)[0] * scale, origin.y + this.ground(point)[1] * scale];

    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = this.isOpen ? FLOOR : WALL;
    pen.fillRect(0, 0, width, height);
    pen.save();
    pen.transform(scale, 0, 0, scale, origin.x, origin.y);
    for (const [colour, path] of this.floors) {
      pen.fillStyle = colour;
      pen.fill(path);
    }
    pen.restore();

    /** @type {(colour: Colour, trace: () => void) => void} */
    const stroke = (colour, trace) => {
      pen.strokeStyle = css(colour);
      pen.beginPath();
      trace();
      pen.stroke();
    };
    /** @type {{ x: number, y: number, half: number }[]} */
    const written = [];
    /** Unless it would cover other words. @type {(text: string, point: Vec3, below: number) => void} */
    const write = (text, point, below) => {
      const [x, y, half] = [pixel(point)[0], pixel(point)[1] + below, pen.measureText(text).width / 2];
      if (!text || written.some(other => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LINE)) return;
      written.push({ x, y, half });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    };
    /** @type {[string, Vec3][]} */
    const labels = [];
    pen.lineWidth = 1.5;
    world.debugDraw({
      line: (from, to, colour) => stroke(colour, () => [from, to].forEach(end => pen.lineTo(...pixel(end)))),
      circle: (centre, radius, colour) => stroke(colour, () => pen.arc(...pixel(centre), radius * scale, 0, 2 * Math.PI)),
      label: (point, text) => labels.push([text, point]),
    }, { states: false, walls: false, lowWalls: false });

    Object.assign(pen, { textAlign: 'center', strokeStyle: FLOOR, lineWidth: 3, lineJoin: 'round' });
    Object.assign(pen, { font: 'bold 12px system-ui', fillStyle: '#22262c' });
    for (const agent of world.agents()) write(world.nameOf(agent.id), agent.position, -agent.radius * scale - 4);
    Object.assign(pen, { font: '10px system-ui', fillStyle: '#5c636d' });
    for (const [text, point] of labels) write(text, point, LINE + 2);
  }
}
