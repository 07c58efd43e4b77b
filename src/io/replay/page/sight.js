// Cuts sight cones at walls, shut doors, obstacles and changed tiles. Doing that here keeps the outlines out of the file.

/** @typedef {Place[]} Wall Its two ends. */

class Sight {
  static CELL = 8; // metres
  static LONG = 100; // metres; a longer wall would fill too many cells
  static SAME_FLOOR = 1.5; // metres of height within which a wall is on the watcher's floor
  static ROUNDING = 0.02; // metres by which a wall and the side of its tile may differ

  /** @param {Wall[]} walls */
  constructor(walls) {
    /** @type {Map<number, Wall[]>} */
    this.cells = new Map();
    /** @type {Wall[]} */
    this.longWalls = [];
    for (const wall of walls) {
      const [a, b] = wall;
      if (Math.hypot(b.x - a.x, b.y - a.y) > Sight.LONG) {
        this.longWalls.push(wall);
        continue;
      }
      Sight.forEachCell(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y), key => {
        if (!this.cells.has(key)) this.cells.set(key, []);
        this.cells.get(key)?.push(wall);
      });
    }
    this.walls = walls;
  }

  /**
   * @param {number} left
   * @param {number} low
   * @param {number} right
   * @param {number} high
   * @param {(key: number) => void} visit
   */
  static forEachCell(left, low, right, high, visit) {
    /** @param {number} metres */
    const cell = metres => Math.floor(metres / Sight.CELL);
    for (let x = cell(left); x <= cell(right); ++x) {
      for (let y = cell(low); y <= cell(high); ++y) visit(x * 32768 + y);
    }
  }

  /**
   * One may be visited more than once.
   * @param {Point} point
   * @param {number} range
   * @param {(wall: Wall) => void} visit
   */
  forEachWallNear({ x, y }, range, visit) {
    if ((2 * range / Sight.CELL) ** 2 > this.walls.length) {
      this.walls.forEach(visit);
      return;
    }
    this.longWalls.forEach(visit);
    Sight.forEachCell(x - range, y - range, x + range, y + range, key => this.cells.get(key)?.forEach(visit));
  }

  /**
   * The sides of an obstacle or a changed tile that stop sight at a height.
   * @param {GroundChange & Placed} change
   * @param {number} z
   */
  static sidesOf({ kind, ground, height, walledSides, points }, z) {
    const isInTheWay = kind === 'tile' || height < 0 || (z >= points[0].z - Sight.SAME_FLOOR && z <= points[0].z + height);
    if (!isInTheWay) return [];
    return points.map((point, i) => [point, points[(i + 1) % points.length]])
      .filter((_, i) => ground === Ground.wall || walledSides >> i & 1);
  }

  /**
   * Whether a place on one of the map's walls went with a tile that has been opened.
   * @param {Wall} wall
   * @param {number} x
   * @param {number} y
   * @param {Placed[]} openedTiles
   */
  static isBreached([a, b], x, y, openedTiles) {
    const [slackX, slackY] = a.x === b.x ? [Sight.ROUNDING, 0] : [0, Sight.ROUNDING];
    return openedTiles.some(({ box }) => (
      x >= box.left - slackX && x <= box.right + slackX && y >= box.low - slackY && y <= box.high + slackY));
  }

  /**
   * Round what the body sees: a cone, or a strip for sight along a line.
   * @param {AgentBody} body
   * @param {Wall[]} shutDoors
   * @param {(GroundChange & Placed)[]} changes
   * @param {number} gaps
   * @returns {Point[]}
   */
  outline(body, shutDoors, changes, gaps) {
    const ends = this.cone(body, shutDoors, changes, gaps);
    const half = body.profile.sightWidth / 2;
    if (half === 0) return [body, ...ends];
    /** @type {(point: Point, metres: number) => Point} */
    const aside = ({ x, y }, metres) => ({ x: x - Math.sin(body.facing) * metres, y: y + Math.cos(body.facing) * metres });
    return [aside(body, half), aside(ends[0], half), aside(ends[0], -half), aside(body, -half)];
  }

  /**
   * The ends of a fan of rays, from one edge of the body's view to the other.
   * @param {AgentBody} body
   * @param {Wall[]} shutDoors
   * @param {(GroundChange & Placed)[]} changes
   * @param {number} gaps
   */
  cone(body, shutDoors, changes, gaps) {
    const { sightRange, fieldOfView } = body.profile;
    /** @type {(Point & {length: number})[]} */
    const rays = [];
    for (let i = 0; i <= gaps; ++i) {
      const angle = body.facing + fieldOfView * (i / gaps - 0.5);
      rays.push({ x: Math.cos(angle), y: Math.sin(angle), length: sightRange });
    }
    /** @param {Wall} wall */
    const isOnFloor = ([a, b]) => (
      Math.min(a.z, b.z) <= body.z + Sight.SAME_FLOOR && Math.max(a.z, b.z) >= body.z - Sight.SAME_FLOOR);
    /** @type {(wall: Wall, openedTiles?: Placed[]) => void} */
    const cut = (wall, openedTiles = []) => {
      const [a, b] = wall;
      const ax = a.x - body.x;
      const ay = a.y - body.y;
      const bx = b.x - body.x;
      const by = b.y - body.y;
      if (Math.min(ax, bx) > sightRange || Math.max(ax, bx) < -sightRange) return;
      if (Math.min(ay, by) > sightRange || Math.max(ay, by) < -sightRange) return;
      for (const ray of rays) {
        const sideOfA = ray.x * ay - ray.y * ax;
        const sideOfB = ray.x * by - ray.y * bx;
        if (sideOfA * sideOfB > 0) continue;
        const length = (ax * by - ay * bx) / (sideOfB - sideOfA);
        if (!(length >= 0 && length < ray.length)) continue;
        if (openedTiles.length > 0
          && Sight.isBreached(wall, body.x + ray.x * length, body.y + ray.y * length, openedTiles)) continue;
        ray.length = length;
      }
    };
    const near = changes.filter(({ box }) => (
      Math.max(box.left - body.x, body.x - box.right, box.low - body.y, body.y - box.high) < sightRange));
    const opened = near.filter(({ kind, ground }) => kind === 'tile' && ground !== Ground.wall);
    this.forEachWallNear(body, sightRange, wall => isOnFloor(wall) && cut(wall, opened));
    for (const door of shutDoors) if (isOnFloor(door)) cut(door);
    for (const change of near) for (const side of Sight.sidesOf(change, body.z)) cut(side);
    return rays.map(ray => ({ x: body.x + ray.x * ray.length, y: body.y + ray.y * ray.length }));
  }
}
