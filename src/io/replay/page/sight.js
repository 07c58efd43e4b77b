// Cuts sight cones at walls and shut doors. Doing that here keeps the outlines out of the file.

class Sight {
  static CELL = 8; // metres
  static LONG = 100; // metres; a longer wall would fill too many cells
  static SAME_FLOOR = 1.5; // metres of height within which a wall is on the watcher's floor

  constructor(walls) {
    this.cells = new Map();
    this.longWalls = [];
    for (const wall of walls) {
      const [a, b] = wall;
      if (Math.hypot(b.x - a.x, b.y - a.y) > Sight.LONG) {
        this.longWalls.push(wall);
        continue;
      }
      Sight.forEachCell(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y), key => {
        if (!this.cells.has(key)) this.cells.set(key, []);
        this.cells.get(key).push(wall);
      });
    }
    this.walls = walls;
  }

  static forEachCell(left, low, right, high, visit) {
    const cell = metres => Math.floor(metres / Sight.CELL);
    for (let x = cell(left); x <= cell(right); ++x) {
      for (let y = cell(low); y <= cell(high); ++y) visit(x * 32768 + y);
    }
  }

  /** One may be visited more than once. */
  forEachWallNear({ x, y }, range, visit) {
    if ((2 * range / Sight.CELL) ** 2 > this.walls.length) {
      this.walls.forEach(visit);
      return;
    }
    this.longWalls.forEach(visit);
    Sight.forEachCell(x - range, y - range, x + range, y + range, key => this.cells.get(key)?.forEach(visit));
  }

  /** The ends of a fan of rays, from one edge of the figure's view to the other. */
  cone(figure, shutDoors, gaps) {
    const { sightRange, fieldOfView } = figure.outfit;
    const rays = [];
    for (let i = 0; i <= gaps; ++i) {
      const angle = figure.facing + fieldOfView * (i / gaps - 0.5);
      rays.push({ x: Math.cos(angle), y: Math.sin(angle), length: sightRange });
    }
    const cut = ([a, b]) => {
      if (Math.min(a.z, b.z) > figure.z + Sight.SAME_FLOOR || Math.max(a.z, b.z) < figure.z - Sight.SAME_FLOOR) return;
      const ax = a.x - figure.x;
      const ay = a.y - figure.y;
      const bx = b.x - figure.x;
      const by = b.y - figure.y;
      if (Math.min(ax, bx) > sightRange || Math.max(ax, bx) < -sightRange) return;
      if (Math.min(ay, by) > sightRange || Math.max(ay, by) < -sightRange) return;
      for (const ray of rays) {
        const sideOfA = ray.x * ay - ray.y * ax;
        const sideOfB = ray.x * by - ray.y * bx;
        if (sideOfA * sideOfB > 0) continue;
        const length = (ax * by - ay * bx) / (sideOfB - sideOfA);
        if (length >= 0 && length < ray.length) ray.length = length;
      }
    };
    this.forEachWallNear(figure, sightRange, cut);
    shutDoors.forEach(cut);
    return rays.map(ray => ({ x: figure.x + ray.x * ray.length, y: figure.y + ray.y * ray.length }));
  }
}
