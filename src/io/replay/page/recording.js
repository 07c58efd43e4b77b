// Reads what page.cpp wrote. Times are steps of the world, and lengths are metres from here on.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const DIGIT_VALUES = new Uint8Array(128);
[...DIGITS].forEach((digit, value) => { DIGIT_VALUES[digit.charCodeAt(0)] = value; });
const CENTIMETRE = 0.01;
const DEGREE = Math.PI / 180;
const Alarm = { quiet: 0, delayed: 1, stuck: 2 };
const Ground = { free: 0, wall: 1, lowWall: 2 }; // as TileKind

/** The cells of a table from packed_table.hpp, row by row. */
function unpack(text, columns) {
  const cells = new Float64Array(text.length);
  let count = 0;
  let bits = 0;
  let weight = 1;
  for (let i = 0; i < text.length; ++i) {
    const digit = DIGIT_VALUES[text.charCodeAt(i)];
    bits += (digit & 31) * weight;
    weight *= 32;
    if (digit >= 32) continue;
    cells[count] = (count < columns ? 0 : cells[count - columns]) + (bits % 2 ? -(bits + 1) / 2 : bits / 2);
    ++count;
    bits = 0;
    weight = 1;
  }
  return cells.subarray(0, count);
}

function unpackRows(text, columns, make) {
  const cells = unpack(text, columns);
  const rows = [];
  for (let at = 0; at < cells.length; at += columns) rows.push(make(...cells.subarray(at, at + columns)));
  return rows;
}

function unpackPoints(text) {
  return unpackRows(text, 3, (x, y, z) => ({ x: x * CENTIMETRE, y: y * CENTIMETRE, z: z * CENTIMETRE }));
}

function unpackLines(text) {
  const ends = unpackPoints(text);
  return Array.from({ length: ends.length / 2 }, (_, i) => [ends[2 * i], ends[2 * i + 1]]);
}

function unpackObject(object) {
  const points = unpackPoints(object.points);
  const box = { left: Infinity, right: -Infinity, low: Infinity, high: -Infinity };
  for (const point of points) stretchTo(box, point);
  return { ...object, points, box };
}

function stretchTo(box, { x, y }) {
  box.left = Math.min(box.left, x);
  box.right = Math.max(box.right, x);
  box.low = Math.min(box.low, y);
  box.high = Math.max(box.high, y);
}

/** Of `count` things in order of time, the last whose step is not after `step`, or -1. */
function lastBy(step, count, stepOf) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (stepOf(middle) <= step) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The change that holds at a step, if any. */
function changeAt(changes, step) {
  return changes[lastBy(step, changes.length, i => changes[i].step)];
}

class Agent {
  static POSE_COLUMNS = 6;

  constructor(data, texts) {
    this.number = data.number;
    this.name = data.name;
    this.labelled = data.labelled;
    this.poses = unpack(data.poses, Agent.POSE_COLUMNS);
    this.activities = unpackRows(data.activities, 8, (step, present, colour, doing, state, why, alarm, waitEnds) => ({
      step, present, alarm, waitEnds, colour: texts[colour], doing: texts[doing], state: texts[state], why: texts[why],
    }));
    this.profiles = unpackRows(data.profiles, 7, (step, radius, range, angle, tags, holds, userData) => ({
      step, radius: radius * CENTIMETRE, sightRange: range * CENTIMETRE, fieldOfView: angle * DEGREE,
      tags: texts[tags], holds: texts[holds], userData: texts[userData],
    }));
    const readOrder = ([step, text, waypoints]) => ({ step, text: texts[text], waypoints });
    this.orders = data.orders.map(readOrder);
    this.routineSteps = data.steps.map(readOrder);
    this.routes = data.routes.map(([step, packed]) => ({ step, packed, points: null }));
  }

  /** The step of its routine or custom behaviour that is under way, if any. */
  routineStepAt(step) {
    const order = changeAt(this.routineSteps, step);
    return order.text === 'idle' ? null : order;
  }

  poseAt(step) {
    const { poses } = this;
    const columns = Agent.POSE_COLUMNS;
    const at = columns * lastBy(step, poses.length / columns, i => poses[columns * i]);
    return {
      x: poses[at + 1] * CENTIMETRE, y: poses[at + 2] * CENTIMETRE, z: poses[at + 3] * CENTIMETRE,
      facing: poses[at + 4] * DEGREE, afterJump: poses[at + 5] === 1,
    };
  }

  /** How it stands part of the way from one frame to the next, or null if it is not in the world. */
  between(from, to, share) {
    const activity = changeAt(this.activities, from);
    if (!activity?.present) return null;
    const a = this.poseAt(from);
    const next = this.poseAt(to);
    const b = next.afterJump ? a : next;
    const turn = Math.atan2(Math.sin(b.facing - a.facing), Math.cos(b.facing - a.facing));
    return {
      agent: this, activity, profile: changeAt(this.profiles, from),
      x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share, z: a.z + (b.z - a.z) * share,
      facing: a.facing + turn * share,
    };
  }

  /** The corners of its route that are still ahead of a position. */
  routeAhead(step, { x, y, z }) {
    const route = changeAt(this.routes, step);
    const points = route.points ??= unpackPoints(route.packed);
    let ahead = 1;
    let nearest = Infinity;
    for (let i = 1; i < points.length; ++i) {
      const a = points[i - 1];
      const dx = points[i].x - a.x;
      const dy = points[i].y - a.y;
      const along = Math.max(0, Math.min(1, ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy) || 0));
      const rise = a.z + (points[i].z - a.z) * along - z;
      const gap = (a.x + dx * along - x) ** 2 + (a.y + dy * along - y) ** 2 + rise ** 2;
      if (gap > nearest) continue;
      nearest = gap;
      ahead = i;
    }
    return points.slice(ahead);
  }
}

class Recording {
  constructor(data) {
    this.title = data.title;
    this.yUp = data.yUp;
    this.stepsPerSecond = data.stepsPerSecond;
    this.cutShort = data.cutShort;
    this.frames = data.frames ? unpack(data.frames, 1) : [0];
    this.lowest = data.lowest;
    this.highest = data.highest;
    this.headroom = data.ground.headroom;
    this.tints = new Map(data.ground.tints);
    this.bands = data.ground.bands.map(({ height, shade, floor, low, terrain, edges }) => ({
      height, shade, floor: floor.map(unpackPoints), low: low.map(unpackPoints), edges: unpackLines(edges),
      terrain: terrain.map(([kind, outlines]) => ({ tint: this.tints.get(kind), outlines: outlines.map(unpackPoints) })),
    }));
    this.walls = unpackLines(data.walls);
    this.agents = data.agents.map(agent => new Agent(agent, data.texts));
    this.agentsByNumber = new Map(this.agents.map(agent => [agent.number, agent]));
    this.objects = data.objects.map((changes, index) => changes.map(([step, object]) => (
      { step, object: object && unpackObject({ ...object, index }) })));
    const { texts } = data;
    this.events = data.events.map(([step, concerned, who, what, details, said]) => ({
      step, concerned, agent: this.agentsByNumber.get(concerned[0]),
      words: [texts[who], texts[what], texts[details]], said: texts[said],
    }));
    this.sayings = this.events.filter(({ said }) => said !== undefined);
    this.start = this.frames[0];
    this.end = Math.max(this.frames.at(-1), this.events.at(-1)?.step ?? 0);
  }

  frameAt(step) {
    return Math.max(0, lastBy(step, this.frames.length, i => this.frames[i]));
  }

  /** Everything that there is to show at a time, which need not be a whole step. */
  moment(step) {
    const frame = this.frameAt(step);
    const from = this.frames[frame];
    const to = this.frames[frame + 1] ?? from;
    const share = to > from ? (step - from) / (to - from) : 0;
    return {
      step,
      bodies: this.agents.map(agent => agent.between(from, to, share)).filter(Boolean),
      objects: this.objects.map(changes => changeAt(changes, from)?.object).filter(Boolean),
    };
  }

  /** The box round the floor; on an open plane, round all that happens. */
  bounds() {
    const box = { left: Infinity, right: -Infinity, low: Infinity, high: -Infinity };
    const include = point => stretchTo(box, point);
    for (const { floor, low } of this.bands) [...floor, ...low].forEach(outline => outline.forEach(include));
    for (const { object } of this.objects.flat()) if (object?.kind === 'tile') object.points.forEach(include);
    if (this.bands.length > 0) return box;
    for (const { poses } of this.agents) {
      for (let at = 0; at < poses.length; at += Agent.POSE_COLUMNS) {
        include({ x: poses[at + 1] * CENTIMETRE, y: poses[at + 2] * CENTIMETRE });
      }
    }
    for (const { object } of this.objects.flat()) object?.points.forEach(include);
    if (box.left > box.right) include({ x: 0, y: 0 });
    const room = 2;
    return { left: box.left - room, right: box.right + room, low: box.low - room, high: box.high + room };
  }
}
