// Draws one moment on the canvas.

const SMALLEST_BODY = 2.5; // pixels of radius, so that agents show on a large map
const MOST_NAMES = 80; // on the screen at once; more would hide the crowd
const LONGEST_NAME = 60; // characters on the canvas; the panels show it all
const LINE_HEIGHT = 12; // pixels
const SPEECH_SECONDS = 3;
const TYPEFACE = 'system-ui, sans-serif';
const MOST_RAYS = 12000; // shared out among the agents, for their sight cones
const COVERED_OPACITY = 0.4;
const TURN = 2 * Math.PI;
/** @type {Partial<Record<WorldObject['kind'], string>>} */
const NAME_COLOURS = { item: Palette.itemName, link: Palette.link, spot: Palette.spot, zone: Palette.zone };

/** @param {Place[]} points */
function middleOf(points) {
  /** @param {keyof Place} axis */
  const mean = axis => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean('x'), y: mean('y'), z: mean('z') };
}

/** @typedef {Heights & {routes: boolean, sight: boolean, names: boolean, selected: ?Agent}} ViewOptions */

class Renderer {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Recording} recording
   */
  constructor(canvas, recording) {
    this.canvas = canvas;
    this.recording = recording;
    this.camera = new Camera(recording.bounds(), recording.yUp);
    this.sight = new Sight(recording.walls);
    this.pen = penOf(canvas, { alpha: false });
    this.backdrop = new Backdrop(recording, this.camera);
    /** @type {AgentBody[]} */
    this.shown = [];
    /** @type {WorldObject[]} */
    this.shownObjects = [];
    /** @type {Box[]} On the screen, what the names and lines of this frame take up. */
    this.written = [];
  }

  /** @param {WorldObject} object */
  static isOnEveryFloor(object) { return object.kind === 'tile' || (object.kind === 'obstacle' && object.height < 0); }

  /**
   * @param {WorldObject} object
   * @param {Heights} heights
   */
  static isBetween(object, heights) {
    if (object.kind === 'zone') return object.top >= heights.lowest && object.bottom <= heights.highest;
    return Renderer.isOnEveryFloor(object) || object.points.some(({ z }) => isWithin(z, heights));
  }

  /**
   * @param {Moment} moment
   * @param {ViewOptions} options
   */
  draw(moment, options) {
    const { pen, camera } = this;
    this.drawBackdrop(options);
    const bodies = moment.bodies.filter(({ z }) => isWithin(z, options));
    const objects = moment.objects.filter(object => Renderer.isBetween(object, options));
    const chosen = bodies.find(body => body.agent === options.selected);
    this.shown = bodies.filter(body => camera.shows(body, body.profile.radius));
    this.shownObjects = objects;

    pen.lineCap = pen.lineJoin = 'round';
    /** @param {Place} place */
    const isCovered = place => this.backdrop.covers(place);
    for (const object of objects) {
      const hasFloor = object.kind !== 'zone' && !Renderer.isOnEveryFloor(object);
      this.drawUnderRoof(hasFloor && object.points.every(isCovered), () => this.drawObject(object));
    }
    if (options.sight) this.drawCones(bodies, moment.objects);
    const opacity = this.shown.length > MOST_NAMES ? 0.2 : 0.55;
    if (options.routes) for (const body of bodies) this.drawRoute(body, moment.step, 1, opacity);
    if (chosen) this.drawChosen(chosen, moment.step);
    /** @type {AgentBody[][]} */
    const [below, above] = [[], []];
    for (const body of this.shown) (isCovered(body) ? below : above).push(body);
    this.drawUnderRoof(true, () => below.forEach(body => this.drawBody(body)));
    above.forEach(body => this.drawBody(body));
    // Where two texts would overlap, the earlier is shown.
    this.written = [];
    if (chosen) this.label(chosen.agent.name, chosen, this.radiusOf(chosen) + 21, Palette.outline, 'bold 12px');
    this.drawSpeech(moment.step);
    if (options.names) this.drawNames(objects, this.shown.filter(body => body.agent.labelled && body !== chosen));
    this.drawScaleBar();
  }

  /**
   * The agent drawn nearest to a screen position, if any is near.
   * @param {number} left
   * @param {number} top
   */
  pick(left, top) {
    let nearest = 10; // pixels from its edge
    let found = null;
    for (const body of this.shown) {
      const gap = Math.hypot(this.camera.screenX(body.x) - left, this.camera.screenY(body.y) - top)
        - this.radiusOf(body);
      if (gap >= nearest) continue;
      nearest = gap;
      found = body.agent;
    }
    return found;
  }

  /**
   * The topmost thing whose box is at a screen position, if any.
   * @param {number} left
   * @param {number} top
   */
  pickObject(left, top) {
    const { camera } = this;
    return this.shownObjects.findLast(object => {
      const { details, box } = object;
      const slack = 10 + (object.kind === 'zone' ? object.radius * camera.scale : 0); // pixels
      /** @type {(at: number, a: number, b: number) => boolean} */
      const within = (at, a, b) => at >= Math.min(a, b) - slack && at <= Math.max(a, b) + slack;
      return details && within(left, camera.screenX(box.left), camera.screenX(box.right))
        && within(top, camera.screenY(box.low), camera.screenY(box.high));
    });
  }

  /** @param {AgentBody} body */
  radiusOf(body) { return Math.max(SMALLEST_BODY, body.profile.radius * this.camera.scale); }

  /** @param {Point[]} points */
  trace(points) { this.camera.trace(this.pen, points); }

  /**
   * @param {Point} centre
   * @param {number} radius
   */
  circle({ x, y }, radius) {
    this.pen.beginPath();
    this.pen.arc(this.camera.screenX(x), this.camera.screenY(y), radius, 0, TURN);
  }

  /**
   * @param {string} colour
   * @param {number} width
   */
  stroke(colour, width) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.stroke();
  }

  /** @param {string} colour */
  fill(colour) {
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  /** @param {Heights} options */
  drawBackdrop(options) {
    const { canvas, camera, pen } = this;
    const density = window.devicePixelRatio;
    const width = Math.max(1, Math.round(camera.width * density));
    const height = Math.max(1, Math.round(camera.height * density));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    pen.resetTransform();
    pen.drawImage(this.backdrop.picture(width, height, options), 0, 0);
    pen.scale(density, density);
  }

  /**
   * What has a floor over it is drawn faint.
   * @param {boolean} isCovered
   * @param {() => void} draw
   */
  drawUnderRoof(isCovered, draw) {
    if (isCovered) this.pen.globalAlpha = COVERED_OPACITY;
    draw();
    if (isCovered) this.pen.globalAlpha = 1;
  }

  /** @param {Placed & {twoWay: boolean}} link */
  drawLink({ points: [from, to], twoWay }) {
    const { pen, camera } = this;
    const size = Math.max(3, 0.18 * camera.scale);
    pen.beginPath();
    this.trace([from, to]);
    pen.setLineDash([6, 5]);
    this.stroke(Palette.link, 2);
    pen.setLineDash([]);
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const share = 2 * size / camera.scale / length;
    for (const [tail, tip] of twoWay ? [[from, to], [to, from]] : [[from, to]]) {
      this.circle(tail, size);
      this.fill(Palette.paper);
      this.stroke(Palette.link, 2);
      if (share > 0.4) continue; // No room for an arrowhead, as on a ladder.
      const dx = (tip.x - tail.x) * share;
      const dy = (tip.y - tail.y) * share;
      /** @type {(back: number, aside: number) => Point} */
      const at = (back, aside) => ({ x: tip.x - dx * back - dy * aside, y: tip.y - dy * back + dx * aside });
      const gap = twoWay ? 0.6 : 0;
      pen.beginPath();
      this.trace([at(gap, 0), at(gap + 1, 0.5), at(gap + 1, -0.5)]);
      this.fill(Palette.link);
    }
  }

  /**
   * A square with a line for its facing. It is filled while somebody holds it.
   * @param {Placed & {holder: number}} spot
   */
  drawSpot({ points: [middle, before], holder }) {
    const { pen, camera } = this;
    const half = Math.max(SMALLEST_BODY, 0.42 * camera.scale);
    pen.beginPath();
    pen.rect(camera.screenX(middle.x) - half, camera.screenY(middle.y) - half, 2 * half, 2 * half);
    this.fill(holder ? Palette.spotHeld : Palette.paper);
    this.trace([middle, before]);
    this.stroke(Palette.spot, 1.5);
  }

  /** @param {WorldObject} object */
  drawObject(object) {
    const { pen, camera } = this;
    const [first, second] = object.points;
    if (object.kind === 'item') {
      this.circle(first, Math.max(SMALLEST_BODY, 0.15 * camera.scale));
      this.fill(Palette.item);
      this.stroke(Palette.itemName, 1);
    } else if (object.kind === 'spot') {
      this.drawSpot(object);
    } else if (object.kind === 'link') {
      this.drawLink(object);
    } else if (object.kind === 'tile' || object.kind === 'obstacle') {
      if (!camera.shows(first, object.box.right - object.box.left + object.box.high - object.box.low)) return;
      pen.beginPath();
      this.trace([...object.points, first]);
      this.fill([Palette.floor, object.kind === 'tile' ? Palette.wall : Palette.obstacle, Palette.lowWall][object.ground]);
      this.stroke(Palette.change, 1);
    } else if (object.kind === 'door') {
      const thickness = Math.max(2, 0.14 * camera.scale);
      pen.beginPath();
      this.trace(object.points);
      this.stroke(object.colour, 1);
      // The leaf slides into one jamb as it opens.
      const shut = Math.max(0.08, 1 - object.openness);
      pen.beginPath();
      this.trace([first, { x: first.x + (second.x - first.x) * shut, y: first.y + (second.y - first.y) * shut }]);
      this.stroke(object.colour, thickness);
    } else if (object.kind === 'zone') {
      pen.beginPath();
      if (second) this.trace([...object.points, first]);
      else this.circle(first, object.radius * camera.scale);
      this.fill(Palette.zoneFill);
      this.stroke(Palette.zone, 1);
    }
  }

  /**
   * @param {AgentBody[]} bodies
   * @param {WorldObject[]} objects
   */
  drawCones(bodies, objects) {
    const shutDoors = objects.filter(object => object.kind === 'door' && object.openness < 1).map(door => door.points);
    const changes = objects.filter(object => 'ground' in object);
    const pixelsPerRay = 3;
    for (const body of bodies) {
      const { sightRange, fieldOfView } = body.profile;
      if (sightRange === 0 || !this.camera.shows(body, sightRange)) continue;
      const gaps = Math.max(8, Math.min(360, Math.ceil(sightRange * fieldOfView * this.camera.scale / pixelsPerRay)));
      const afforded = Math.min(gaps, Math.max(24, Math.ceil(MOST_RAYS / bodies.length)));
      this.pen.beginPath();
      this.trace(this.sight.outline(body, shutDoors, changes, afforded));
      this.fill(Palette.sight);
    }
  }

  /**
   * @param {AgentBody} body
   * @param {number} step
   * @param {number} width
   * @param {number} opacity
   */
  drawRoute(body, step, width, opacity) {
    const ahead = body.agent.routeAhead(step, body);
    if (ahead.length === 0) return;
    this.pen.globalAlpha = opacity;
    this.pen.beginPath();
    this.trace([body, ...ahead]);
    this.stroke(body.activity.colour, width);
    const end = ahead[ahead.length - 1];
    const half = width + 1;
    this.pen.fillStyle = body.activity.colour;
    this.pen.fillRect(this.camera.screenX(end.x) - half, this.camera.screenY(end.y) - half, 2 * half, 2 * half);
    this.pen.globalAlpha = 1;
  }

  /**
   * @param {AgentBody} body
   * @param {number} step
   */
  drawChosen(body, step) {
    this.drawRoute(body, step, 2.5, 1);
    const order = body.agent.routineStepAt(step) ?? changeAt(body.agent.orders, step);
    unpackPoints(order.waypoints).slice(0, MOST_NAMES).forEach((waypoint, index) => {
      this.circle(waypoint, 9);
      this.fill(Palette.paper);
      this.stroke(Palette.outline, 1);
      this.write(String(index), waypoint, 4, Palette.outline);
    });
    this.circle(body, this.radiusOf(body) + 7);
    this.fill('rgba(255,255,255,0.7)');
    this.stroke(Palette.outline, 1.5);
  }

  /** @param {AgentBody} body */
  drawBody(body) {
    const radius = this.radiusOf(body);
    if (body.activity.alarm !== Alarm.quiet) {
      this.circle(body, radius + 3);
      // Dashes tell the two rings apart for those who cannot tell the colours.
      this.pen.setLineDash(body.activity.alarm === Alarm.delayed ? [2, 5] : []);
      this.stroke(Palette.alarms[body.activity.alarm], 2.5);
      this.pen.setLineDash([]);
    }
    this.circle(body, radius);
    this.fill(body.activity.colour);
    if (radius < 2 * SMALLEST_BODY) return;
    const reach = radius / this.camera.scale;
    const nose = { x: body.x + Math.cos(body.facing) * reach, y: body.y + Math.sin(body.facing) * reach };
    this.trace([body, nose]);
    this.stroke(Palette.outline, 1);
  }

  /**
   * Centred text, `down` pixels below a point.
   * @param {string} text
   * @param {Point} point
   * @param {number} down
   * @param {string} colour
   */
  write(text, { x, y }, down, colour, font = '12px') {
    const { pen, camera } = this;
    pen.font = `${font} ${TYPEFACE}`;
    pen.textAlign = 'center';
    pen.lineWidth = 3;
    pen.strokeStyle = 'rgba(255,255,255,0.85)';
    pen.fillStyle = colour;
    pen.strokeText(text, camera.screenX(x), camera.screenY(y) + down);
    pen.fillText(text, camera.screenX(x), camera.screenY(y) + down);
  }

  /**
   * Writes a name or a line, unless another is in its way.
   * @param {string} text
   * @param {Point} point
   * @param {number} down
   * @param {string} colour
   */
  label(text, point, down, colour, font = '12px') {
    const { pen, camera } = this;
    const shown = text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}\u2026` : text;
    pen.font = `${font} ${TYPEFACE}`;
    const half = pen.measureText(shown).width / 2;
    const [x, y] = [camera.screenX(point.x), camera.screenY(point.y) + down];
    const box = { left: x - half, right: x + half, low: y - LINE_HEIGHT, high: y };
    if (this.written.some(({ left, right, low, high }) => (
      left < box.right && right > box.left && low < box.high && high > box.low))) return;
    this.written.push(box);
    this.write(shown, point, down, colour, font);
  }

  /**
   * @param {WorldObject[]} objects
   * @param {AgentBody[]} bodies
   */
  drawNames(objects, bodies) {
    for (const body of bodies.length <= MOST_NAMES ? bodies : []) {
      this.label(body.agent.name, body, this.radiusOf(body) + 14, Palette.outline);
    }
    const named = objects.filter(object => object.name && this.camera.shows(middleOf(object.points), 0));
    for (const object of named.length <= MOST_NAMES ? named : []) {
      const down = object.kind === 'zone' ? 4 : -6 - 0.15 * this.camera.scale;
      this.label(object.name, middleOf(object.points), down, NAME_COLOURS[object.kind] ?? Palette.outline, '11px');
    }
  }

  /** @param {number} step */
  drawSpeech(step) {
    const { sayings, stepsPerSecond } = this.recording;
    const speakers = new Set();
    for (let i = lastBy(step, sayings.length, at => sayings[at].step); i >= 0 && speakers.size < MOST_NAMES; --i) {
      const { agent, said, step: saidAt } = sayings[i];
      if (step - saidAt > SPEECH_SECONDS * stepsPerSecond) break;
      const body = !speakers.has(agent) && this.shown.find(other => other.agent === agent);
      if (!body) continue;
      speakers.add(agent);
      this.label(`\u201c${said}\u201d`, body, -this.radiusOf(body) - 9, Palette.speech, 'italic 13px');
    }
  }

  drawScaleBar() {
    const { pen, camera } = this;
    const most = Math.min(100, camera.width / 8) / camera.scale;
    const decade = 10 ** Math.floor(Math.log10(most));
    const metres = decade * ([5, 2].find(factor => factor * decade <= most) ?? 1);
    const right = camera.width - 20;
    const left = right - metres * camera.scale;
    pen.font = `12px ${TYPEFACE}`;
    const text = `${Number(metres.toPrecision(1))} m`;
    const start = left - pen.measureText(text).width - 8;
    pen.fillStyle = '#22262cdd';
    pen.fillRect(start - 10, camera.height - 35, right - start + 20, 25);
    pen.fillStyle = Palette.floor;
    pen.fillRect(left, camera.height - 24, right - left, 3);
    pen.textAlign = 'left';
    pen.fillText(text, start, camera.height - 18);
  }
}
