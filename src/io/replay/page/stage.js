// Draws one moment on the canvas.

const SMALLEST_BODY = 2.5; // pixels of radius, so that agents show on a large map
const MOST_NAMES = 80; // on the screen at once; more would hide the crowd
const LONGEST_NAME = 60; // characters on the canvas; the panels show it all
const SPEECH_SECONDS = 3;
const TYPEFACE = 'system-ui, sans-serif';
const MOST_RAYS = 12000; // shared out among the agents, for their sight cones
const COVERED_OPACITY = 0.4;
const TURN = 2 * Math.PI;

class Stage {
  constructor(canvas, recording) {
    this.canvas = canvas;
    this.recording = recording;
    this.camera = new Camera(recording.bounds(), recording.yUp);
    this.sight = new Sight(recording.walls);
    this.pen = canvas.getContext('2d', { alpha: false });
    this.backdrop = new Backdrop(recording, this.camera);
    this.shown = [];
  }

  static isOnEveryFloor(prop) { return prop.kind === 'tile' || prop.height < 0; }

  /** `options` has routes, sight, names, lowest, highest and selected. */
  draw(moment, options) {
    const { pen, camera } = this;
    this.drawBackdrop(options);
    const inRange = ({ z }) => z >= options.lowest && z <= options.highest;
    const figures = moment.figures.filter(inRange);
    const props = moment.props.filter(prop => (prop.kind === 'zone'
      ? prop.top >= options.lowest && prop.bottom <= options.highest
      : Stage.isOnEveryFloor(prop) || prop.points.some(inRange)));
    const chosen = figures.find(figure => figure.agent === options.selected);
    this.shown = figures.filter(figure => camera.shows(figure, figure.outfit.radius));

    pen.lineCap = pen.lineJoin = 'round';
    const isCovered = place => this.backdrop.covers(place);
    for (const prop of props) {
      const hasFloor = prop.kind !== 'zone' && !Stage.isOnEveryFloor(prop);
      this.drawUnderRoof(hasFloor && prop.points.every(isCovered), () => this.drawProp(prop));
    }
    if (options.sight) this.drawCones(figures, moment.props);
    const opacity = this.shown.length > MOST_NAMES ? 0.2 : 0.55;
    if (options.routes) for (const figure of figures) this.drawRoute(figure, moment.step, 1, opacity);
    if (chosen) this.drawChosen(chosen, moment.step);
    const [below, above] = [[], []];
    for (const figure of this.shown) (isCovered(figure) ? below : above).push(figure);
    this.drawUnderRoof(true, () => below.forEach(figure => this.drawBody(figure)));
    above.forEach(figure => this.drawBody(figure));
    this.drawNames(options.names ? props : [], options.names ? this.shown : [], chosen);
    this.drawSpeech(moment.step);
    this.drawScaleBar();
  }

  /** The agent drawn nearest to a screen position, if any is near. */
  pick(left, top) {
    let nearest = 10; // pixels from its edge
    let found = null;
    for (const figure of this.shown) {
      const gap = Math.hypot(this.camera.screenX(figure.x) - left, this.camera.screenY(figure.y) - top)
        - this.radiusOf(figure);
      if (gap >= nearest) continue;
      nearest = gap;
      found = figure.agent;
    }
    return found;
  }

  radiusOf(figure) { return Math.max(SMALLEST_BODY, figure.outfit.radius * this.camera.scale); }

  trace(points) { this.camera.trace(this.pen, points); }

  circle({ x, y }, radius) {
    this.pen.beginPath();
    this.pen.arc(this.camera.screenX(x), this.camera.screenY(y), radius, 0, TURN);
  }

  stroke(colour, width) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = width;
    this.pen.stroke();
  }

  fill(colour) {
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  drawBackdrop(options) {
    const { canvas, camera, pen } = this;
    const density = window.devicePixelRatio;
    camera.resize(canvas.clientWidth, canvas.clientHeight);
    const width = Math.max(1, Math.round(camera.width * density));
    const height = Math.max(1, Math.round(camera.height * density));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    pen.resetTransform();
    pen.drawImage(this.backdrop.picture(width, height, options), 0, 0);
    pen.scale(density, density);
  }

  /** What has a floor over it is drawn faint. */
  drawUnderRoof(isCovered, draw) {
    if (isCovered) this.pen.globalAlpha = COVERED_OPACITY;
    draw();
    if (isCovered) this.pen.globalAlpha = 1;
  }

  drawLink({ points: [from, to], twoWay }) {
    const { pen, camera } = this;
    const size = Math.max(3, 0.18 * camera.scale);
    pen.beginPath();
    this.trace([from, to]);
    pen.setLineDash([6, 5]);
    this.stroke(Ink.link, 2);
    pen.setLineDash([]);
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const share = 2 * size / camera.scale / length;
    for (const [tail, tip] of twoWay ? [[from, to], [to, from]] : [[from, to]]) {
      this.circle(tail, size);
      this.fill(Ink.paper);
      this.stroke(Ink.link, 2);
      if (share > 0.4) continue; // No room for an arrowhead, as on a ladder.
      const dx = (tip.x - tail.x) * share;
      const dy = (tip.y - tail.y) * share;
      const at = (back, aside) => ({ x: tip.x - dx * back - dy * aside, y: tip.y - dy * back + dx * aside });
      const gap = twoWay ? 0.6 : 0;
      pen.beginPath();
      this.trace([at(gap, 0), at(gap + 1, 0.5), at(gap + 1, -0.5)]);
      this.fill(Ink.link);
    }
  }

  drawProp(prop) {
    const { pen, camera } = this;
    const [first, second] = prop.points;
    if (prop.kind === 'item') {
      this.circle(first, Math.max(SMALLEST_BODY, 0.15 * camera.scale));
      this.fill(Ink.item);
      this.stroke(Ink.itemName, 1);
    } else if (prop.kind === 'link') {
      this.drawLink(prop);
    } else if (prop.kind === 'tile' || prop.kind === 'obstacle') {
      if (!camera.shows(first, prop.box.right - prop.box.left + prop.box.high - prop.box.low)) return;
      pen.beginPath();
      this.trace([...prop.points, first]);
      this.fill([Ink.floor, prop.kind === 'tile' ? Ink.wall : Ink.obstacle, Ink.lowWall][prop.ground]);
      this.stroke(Ink.change, 1);
    } else if (prop.kind === 'door') {
      const thickness = Math.max(2, 0.14 * camera.scale);
      pen.beginPath();
      this.trace(prop.points);
      this.stroke(prop.colour, 1);
      // The leaf slides into one jamb as it opens.
      const shut = Math.max(0.08, 1 - prop.openness);
      pen.beginPath();
      this.trace([first, { x: first.x + (second.x - first.x) * shut, y: first.y + (second.y - first.y) * shut }]);
      this.stroke(prop.colour, thickness);
    } else {
      pen.beginPath();
      if (second) this.trace([...prop.points, first]);
      else this.circle(first, prop.radius * camera.scale);
      this.fill(Ink.zoneFill);
      this.stroke(Ink.zone, 1);
    }
  }

  drawCones(figures, props) {
    const shutDoors = props.filter(prop => prop.kind === 'door' && prop.openness < 1).map(door => door.points);
    const changes = props.filter(prop => prop.kind === 'tile' || prop.kind === 'obstacle');
    const pixelsPerRay = 3;
    for (const figure of figures) {
      const { sightRange, fieldOfView } = figure.outfit;
      if (sightRange === 0 || !this.camera.shows(figure, sightRange)) continue;
      const gaps = Math.max(8, Math.min(360, Math.ceil(sightRange * fieldOfView * this.camera.scale / pixelsPerRay)));
      const afforded = Math.min(gaps, Math.max(24, Math.ceil(MOST_RAYS / figures.length)));
      this.pen.beginPath();
      this.trace([figure, ...this.sight.cone(figure, shutDoors, changes, afforded)]);
      this.fill(Ink.sight);
    }
  }

  drawRoute(figure, step, width, opacity) {
    const ahead = figure.agent.routeAhead(step, figure);
    if (ahead.length === 0) return;
    this.pen.globalAlpha = opacity;
    this.pen.beginPath();
    this.trace([figure, ...ahead]);
    this.stroke(figure.activity.colour, width);
    const end = ahead.at(-1);
    const half = width + 1;
    this.pen.fillStyle = figure.activity.colour;
    this.pen.fillRect(this.camera.screenX(end.x) - half, this.camera.screenY(end.y) - half, 2 * half, 2 * half);
    this.pen.globalAlpha = 1;
  }

  drawChosen(figure, step) {
    this.drawRoute(figure, step, 2.5, 1);
    const order = figure.agent.routineStepAt(step) ?? changeAt(figure.agent.orders, step);
    unpackPoints(order.waypoints).slice(0, MOST_NAMES).forEach((waypoint, index) => {
      this.circle(waypoint, 9);
      this.fill(Ink.paper);
      this.stroke(Ink.outline, 1);
      this.write(String(index), waypoint, 4, Ink.outline);
    });
    this.circle(figure, this.radiusOf(figure) + 7);
    this.fill('rgba(255,255,255,0.7)');
    this.stroke(Ink.outline, 1.5);
  }

  drawBody(figure) {
    const radius = this.radiusOf(figure);
    if (figure.activity.alarm !== Alarm.quiet) {
      this.circle(figure, radius + 3);
      this.stroke(Ink.alarms[figure.activity.alarm], 2.5);
    }
    this.circle(figure, radius);
    this.fill(figure.activity.colour);
    if (radius < 2 * SMALLEST_BODY) return;
    const reach = radius / this.camera.scale;
    const nose = { x: figure.x + Math.cos(figure.facing) * reach, y: figure.y + Math.sin(figure.facing) * reach };
    this.trace([figure, nose]);
    this.stroke(Ink.outline, 1);
  }

  /** Centred text, `down` pixels below a point. */
  write(text, { x, y }, down, colour, font = '12px') {
    const { pen, camera } = this;
    const shown = text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}\u2026` : text;
    pen.font = `${font} ${TYPEFACE}`;
    pen.textAlign = 'center';
    pen.lineWidth = 3;
    pen.strokeStyle = 'rgba(255,255,255,0.85)';
    pen.fillStyle = colour;
    pen.strokeText(shown, camera.screenX(x), camera.screenY(y) + down);
    pen.fillText(shown, camera.screenX(x), camera.screenY(y) + down);
  }

  drawNames(props, figures, chosen) {
    const middleOf = points => points.reduce(
      (sum, { x, y }) => ({ x: sum.x + x / points.length, y: sum.y + y / points.length }), { x: 0, y: 0 });
    const namedProps = props.filter(prop => prop.name && this.camera.shows(middleOf(prop.points), 0));
    if (namedProps.length <= MOST_NAMES) {
      for (const prop of namedProps) {
        const colour = prop.colour ?? { item: Ink.itemName, link: Ink.link, zone: Ink.zone }[prop.kind];
        const down = prop.kind === 'zone' ? 4 : -6 - 0.15 * this.camera.scale;
        this.write(prop.name, middleOf(prop.points), down, colour, '11px');
      }
    }
    const named = figures.filter(figure => figure.agent.labelled && figure !== chosen);
    for (const figure of named.length <= MOST_NAMES ? named : []) {
      this.write(figure.agent.name, figure, this.radiusOf(figure) + 14, Ink.outline);
    }
    if (chosen) this.write(chosen.agent.name, chosen, this.radiusOf(chosen) + 21, Ink.outline, 'bold 12px');
  }

  drawSpeech(step) {
    const { sayings, stepsPerSecond } = this.recording;
    const speakers = new Set();
    for (let i = lastBy(step, sayings.length, at => sayings[at].step); i >= 0 && speakers.size < MOST_NAMES; --i) {
      const { agent, fields } = sayings[i];
      if (step - fields.step > SPEECH_SECONDS * stepsPerSecond) break;
      const figure = !speakers.has(agent) && this.shown.find(other => other.agent === agent);
      if (!figure) continue;
      speakers.add(agent);
      this.write(`\u201c${fields.text}\u201d`, figure, -this.radiusOf(figure) - 9, Ink.speech, 'italic 13px');
    }
  }

  drawScaleBar() {
    const { pen, camera } = this;
    const most = 100 / camera.scale;
    const decade = 10 ** Math.floor(Math.log10(most));
    const metres = decade * ([5, 2].find(factor => factor * decade <= most) ?? 1);
    const right = camera.width - 20;
    const left = right - metres * camera.scale;
    pen.font = `12px ${TYPEFACE}`;
    const text = `${Number(metres.toPrecision(1))} m`;
    const start = left - pen.measureText(text).width - 8;
    pen.fillStyle = '#22262cdd';
    pen.fillRect(start - 10, camera.height - 35, right - start + 20, 25);
    pen.fillStyle = Ink.floor;
    pen.fillRect(left, camera.height - 24, right - left, 3);
    pen.textAlign = 'left';
    pen.fillText(text, start, camera.height - 18);
  }
}
