// Reads what page.cpp wrote. Times are steps of the world, and lengths are metres from here on.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{x: number, y: number, z: number}} Place
 * @typedef {{left: number, right: number, low: number, high: number}} Box
 * @typedef {[step: number, text: number, waypoints: string]} OrderData
 * @typedef {{number: number, name: string, labelled: boolean, poses: string, activities: string, profiles: string,
 *   orders: OrderData[], steps: OrderData[], reasons: string, facts: string,
 *   routes: [step: number, points: string][]}} AgentData
 * @typedef {{height: number, shade: string, floor: string[], low: string[], edges: string,
 *   terrain: [kind: string, outlines: string[]][]}} BandData
 * @typedef {[step: number, concerned: number[], who: number, kind: number, sentence: number, said: ?number]} EventData
 * @typedef {{kind: 'item'} | {kind: 'link', twoWay: boolean} | {kind: 'spot', holder: number, occupied: boolean}
 *   | {kind: 'zone', radius: number, bottom: number, top: number}
 *   | {kind: 'door', openness: number, state: string, colour: string}} Fixture
 * @typedef {{kind: 'tile' | 'obstacle', ground: number, height: number, walledSides: number}} GroundChange
 * @typedef {(Fixture | GroundChange) & {name: string, details: string, points: string}} ObjectData
 * @typedef {{title: string, map: string, isFirst: boolean, yUp: boolean, stepsPerSecond: number, cutShort: boolean,
 *   frames: string, walls: string, oneWays: string, lowest: ?number, highest: ?number, agents: AgentData[],
 *   events: EventData[], texts: string[], facts: string, clock: [step: number, origin: number, rate: number][],
 *   ground: {headroom: number, tints: [kind: string, tint: string][], bands: BandData[]},
 *   objects: {name: string, changes: [step: number, object: ?ObjectData][]}[]}} RecordingData
 *
 * @typedef {{index: number, name: string, details: string, points: Place[], box: Box}} Placed
 * @typedef {(Fixture | GroundChange) & Placed} WorldObject A thing as it is at one time.
 * @typedef {Recording['things'][number]} Thing
 * @typedef {Recording['bands'][number]} Band
 * @typedef {Recording['events'][number]} WorldEvent
 * @typedef {Place & {agent: Agent, facing: number, activity: Agent['activities'][number],
 *   profile: Agent['profiles'][number]}} AgentBody
 * @typedef {{step: number, bodies: AgentBody[], objects: WorldObject[]}} Moment
 */

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const DIGIT_VALUES = new Uint8Array(128);
[...DIGITS].forEach((digit, value) => { DIGIT_VALUES[digit.charCodeAt(0)] = value; });
const CENTIMETRE = 0.01;
const DEGREE = Math.PI / 180;
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const Alarm = { quiet: 0, delayed: 1, stuck: 2 };
const Ground = { free: 0, wall: 1, lowWall: 2 }; // as TileKind

/**
 * The cells of a table from packed_table.hpp, row by row.
 * @param {string} text
 * @param {number} columns
 */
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

/**
 * @template Row
 * @param {string} text
 * @param {number} columns
 * @param {(...cells: number[]) => Row} make
 */
function unpackRows(text, columns, make) {
  const cells = unpack(text, columns);
  const rows = [];
  for (let at = 0; at < cells.length; at += columns) rows.push(make(...cells.subarray(at, at + columns)));
  return rows;
}

/**
 * A text that changes with time.
 * @param {string} table
 * @param {string[]} texts
 */
function unpackTexts(table, texts) {
  return unpackRows(table, 2, (step, text) => ({ step, text: texts[text] }));
}

/** @param {string} text */
function unpackPoints(text) {
  return unpackRows(text, 3, (x, y, z) => ({ x: x * CENTIMETRE, y: y * CENTIMETRE, z: z * CENTIMETRE }));
}

/** @param {string} text */
function unpackLines(text) {
  const ends = unpackPoints(text);
  return Array.from({ length: ends.length / 2 }, (_, i) => [ends[2 * i], ends[2 * i + 1]]);
}

/**
 * @param {ObjectData} object
 * @param {number} index
 * @returns {WorldObject}
 */
function unpackObject(object, index) {
  const points = unpackPoints(object.points);
  const box = { left: Infinity, right: -Infinity, low: Infinity, high: -Infinity };
  for (const point of points) stretchTo(box, point);
  return { ...object, index, points, box };
}

/**
 * @param {Box} box
 * @param {Point} point
 */
function stretchTo(box, { x, y }) {
  box.left = Math.min(box.left, x);
  box.right = Math.max(box.right, x);
  box.low = Math.min(box.low, y);
  box.high = Math.max(box.high, y);
}

/**
 * Of `count` things in order of time, the last whose step is not after `step`, or -1.
 * @param {number} step
 * @param {number} count
 * @param {(index: number) => number} stepOf
 */
function lastBy(step, count, stepOf) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >> 1;
    if (stepOf(middle) <= step) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The change that holds at a step. There is none before the first.
 * @template {{step: number}} Change
 * @param {Change[]} changes
 * @param {number} step
 */
function changeAt(changes, step) {
  return changes[lastBy(step, changes.length, i => changes[i].step)];
}

class Agent {
  static POSE_COLUMNS = 6;

  /**
   * @param {AgentData} data
   * @param {string[]} texts
   */
  constructor(data, texts) {
    this.number = data.number;
    this.name = data.name;
    this.labelled = data.labelled;
    this.poses = unpack(data.poses, Agent.POSE_COLUMNS);
    this.activities = unpackRows(data.activities, 9, (step, present, colour, doing, state, why, aim, alarm, waitEnds) => ({
      step, present, alarm, waitEnds, colour: texts[colour], doing: texts[doing], state: texts[state], why: texts[why],
      waitsFor: texts[aim],
    }));
    /** @type {{step: number, end: number, alarm: number}[]} Each stretch of time for which it is delayed, or stuck. */
    this.holdUps = [];
    this.activities.forEach(({ step, alarm }, i) => {
      if (alarm === Alarm.quiet) return;
      const end = this.activities[i + 1]?.step ?? Infinity;
      if (alarm === this.activities[i - 1]?.alarm) this.holdUps[this.holdUps.length - 1].end = end;
      else this.holdUps.push({ step, end, alarm });
    });
    this.profiles = unpackRows(data.profiles, 8, (step, radius, range, angle, width, tags, holds, userData) => ({
      step, radius: radius * CENTIMETRE, sightRange: range * CENTIMETRE, fieldOfView: angle * DEGREE,
      sightWidth: width * CENTIMETRE, tags: texts[tags], holds: texts[holds], userData: texts[userData],
    }));
    /** @param {OrderData} order */
    const readOrder = ([step, text, waypoints]) => ({ step, text: texts[text], waypoints });
    this.orders = data.orders.map(readOrder);
    this.routineSteps = data.steps.map(readOrder);
    this.reasons = unpackTexts(data.reasons, texts);
    this.facts = unpackTexts(data.facts, texts);
    /** @type {{step: number, packed: string, points?: Place[]}[]} */
    this.routes = data.routes.map(([step, packed]) => ({ step, packed }));
  }

  /**
   * The step of its routine or custom behaviour that is under way, if any.
   * @param {number} step
   */
  routineStepAt(step) {
    const order = changeAt(this.routineSteps, step);
    return order.text === 'idle' ? null : order;
  }

  /** @param {number} step */
  poseAt(step) {
    const { poses } = this;
    const columns = Agent.POSE_COLUMNS;
    const at = columns * lastBy(step, poses.length / columns, i => poses[columns * i]);
    return {
      x: poses[at + 1] * CENTIMETRE, y: poses[at + 2] * CENTIMETRE, z: poses[at + 3] * CENTIMETRE,
      facing: poses[at + 4] * DEGREE, afterJump: poses[at + 5] === 1,
    };
  }

  /**
   * How it stands part of the way from one frame to the next, or null if it is not in the world.
   * @param {number} from
   * @param {number} to
   * @param {number} share
   * @returns {?AgentBody}
   */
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

  /**
   * The corners of its route that are still ahead of a position.
   * @param {number} step
   * @param {Place} position
   */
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
  /** @param {RecordingData} data */
  constructor(data) {
    this.title = data.title;
    this.map = data.map;
    this.isFirst = data.isFirst;
    this.yUp = data.yUp;
    this.stepsPerSecond = data.stepsPerSecond;
    this.cutShort = data.cutShort;
    this.frames = data.frames ? unpack(data.frames, 1) : Float64Array.of(0);
    this.lowest = data.lowest;
    this.highest = data.highest;
    this.headroom = data.ground.headroom;
    this.tints = new Map(data.ground.tints);
    this.bands = data.ground.bands.map(({ height, shade, floor, low, terrain, edges }) => ({
      height, shade, floor: floor.map(unpackPoints), low: low.map(unpackPoints), edges: unpackLines(edges),
      terrain: terrain.map(([kind, outlines]) => ({ tint: this.tints.get(kind) ?? '', outlines: outlines.map(unpackPoints) })),
    }));
    this.walls = unpackLines(data.walls);
    this.oneWays = unpackLines(data.oneWays);
    this.agents = data.agents.map(agent => new Agent(agent, data.texts));
    this.agentsByNumber = new Map(this.agents.map(agent => [agent.number, agent]));
    this.things = data.objects.map(({ name, changes }, index) => ({
      name, changes: changes.map(([step, object]) => ({ step, object: object && unpackObject(object, index) })),
    }));
    /** Each thing in each of its states. */
    this.objects = this.things.flatMap(({ changes }) => changes.flatMap(({ object }) => object ?? []));
    const { texts } = data;
    this.events = data.events.map(([step, concerned, who, kind, sentence, said]) => ({
      step, concerned, agent: this.agentsByNumber.get(concerned[0]),
      who: texts[who], kind: texts[kind], sentence: texts[sentence], said: said === null ? null : texts[said],
    }));
    this.facts = unpackTexts(data.facts, texts);
    this.clock = data.clock.map(([step, origin, rate]) => ({ step, origin, rate }));
    this.sayings = this.events.filter(({ said }) => said !== null);
    this.start = this.frames[0];
    this.end = Math.max(this.frames[this.frames.length - 1], this.events.at(-1)?.step ?? 0);
  }

  /** @param {number} step */
  timeText(step) {
    return `${(step / this.stepsPerSecond).toFixed(1)} s`;
  }

  /**
   * What the world's clock shows, or nothing if the world makes no use of it.
   * @param {number} step
   */
  dayText(step) {
    const course = changeAt(this.clock, step);
    if (!course) return '';
    const minutes = Math.floor((course.origin + course.rate * step) / 60);
    const day = Math.floor(minutes / (24 * 60));
    const time = [Math.floor(minutes / 60) % 24, minutes % 60].map(part => String(part).padStart(2, '0')).join(':');
    return `${WEEKDAYS[day % WEEKDAYS.length]}, day ${day + 1}, ${time}`;
  }

  /** @param {number} step */
  frameAt(step) {
    return Math.max(0, lastBy(step, this.frames.length, i => this.frames[i]));
  }

  /**
   * Everything that there is to show at a time, which need not be a whole step.
   * @param {number} step
   * @returns {Moment}
   */
  moment(step) {
    const frame = this.frameAt(step);
    const from = this.frames[frame];
    const to = this.frames[frame + 1] ?? from;
    const share = to > from ? (step - from) / (to - from) : 0;
    return {
      step,
      bodies: this.agents.flatMap(agent => agent.between(from, to, share) ?? []),
      objects: this.things.flatMap(({ changes }) => changeAt(changes, from)?.object ?? []),
    };
  }

  /**
   * The agent with that number, which is the same on every map of a realm, if it is on this one at that time.
   * @param {number} number
   * @param {number} step
   */
  present(number, step) {
    const agent = this.agentsByNumber.get(number);
    return agent && changeAt(agent.activities, this.frames[this.frameAt(step)])?.present ? agent : undefined;
  }

  /** The box round the floor; on an open plane, round all that happens. */
  bounds() {
    const box = { left: Infinity, right: -Infinity, low: Infinity, high: -Infinity };
    /** @param {Point} point */
    const include = point => stretchTo(box, point);
    for (const { floor, low } of this.bands) [...floor, ...low].forEach(outline => outline.forEach(include));
    for (const object of this.objects) if (object.kind === 'tile') object.points.forEach(include);
    if (this.bands.length > 0) return box;
    for (const { poses } of this.agents) {
      for (let at = 0; at < poses.length; at += Agent.POSE_COLUMNS) {
        include({ x: poses[at + 1] * CENTIMETRE, y: poses[at + 2] * CENTIMETRE });
      }
    }
    for (const object of this.objects) object.points.forEach(include);
    if (box.left > box.right) include({ x: 0, y: 0 });
    const room = 2;
    return { left: box.left - room, right: box.right + room, low: box.low - room, high: box.high + room };
  }
}
