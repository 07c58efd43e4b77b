// Which heights the map shows. The two numbers decide; the list of floors is a quick way to set them.

/** @typedef {{lowest: number, highest: number}} Heights */

/**
 * @param {number} height
 * @param {Heights} heights
 */
function isWithin(height, { lowest, highest }) {
  return height >= lowest && height <= highest;
}

/**
 * By the shoelace formula. Holes are wound the other way, so they count against it.
 * @param {Band} band
 */
function areaOf({ floor }) {
  let twice = 0;
  for (const outline of floor) {
    outline.forEach((a, i) => {
      const b = outline[(i + 1) % outline.length];
      twice += a.x * b.y - b.x * a.y;
    });
  }
  return Math.abs(twice) / 2;
}

/**
 * The largest bands that are more than the headroom apart, lowest first. Each takes the stairs and slopes that are
 * nearest to it, so every height is on some floor.
 * @param {Recording} recording
 * @returns {(Heights & {height: number})[]}
 */
function floorsOf({ bands, headroom }) {
  const bySize = bands.map(band => ({ height: band.height, area: areaOf(band) })).sort((a, b) => b.area - a.area);
  /** @type {number[]} */
  const heights = [];
  for (const { height } of bySize) if (heights.every(other => Math.abs(other - height) > headroom)) heights.push(height);
  heights.sort((a, b) => a - b);
  // A limit lies between two bands, so that a body is never shown without the ground that it stands on.
  const limits = heights.slice(1).map((above, i) => {
    const band = lastBy((heights[i] + above) / 2, bands.length, at => bands[at].height);
    return (bands[band].height + bands[band + 1].height) / 2;
  });
  return heights.map((height, i) => ({ height, lowest: limits[i - 1] ?? -Infinity, highest: limits[i] ?? Infinity }));
}

class FloorPicker {
  static ALL = { lowest: -Infinity, highest: Infinity };

  /** @param {Recording} recording */
  constructor(recording) {
    const { bands, lowest, highest } = recording;
    const floors = floorsOf(recording);
    /** In the order of the options. */
    this.choices = [FloorPicker.ALL, ...floors.length > 1 ? floors : []];
    byId('floor').replaceChildren(
      new Option('All floors'), ...floors.length > 1 ? floors.map(({ height }) => new Option(`Floor at ${height} m`)) : [],
      Object.assign(new Option('Heights'), { disabled: true }));
    byId('heights').hidden = bands.length <= 1;
    this.set(bands.length > 1 ? { lowest: lowest ?? -Infinity, highest: highest ?? Infinity } : FloorPicker.ALL);
  }

  get heights() {
    /** @param {keyof Heights} limit */
    const read = limit => (inputById(limit).value === '' ? FloorPicker.ALL[limit] : inputById(limit).valueAsNumber);
    return { lowest: read('lowest'), highest: read('highest') };
  }

  /** @param {Heights} heights */
  set({ lowest, highest }) {
    inputById('lowest').value = Number.isFinite(lowest) ? String(lowest) : '';
    inputById('highest').value = Number.isFinite(highest) ? String(highest) : '';
    this.showChoice();
  }

  applyChoice() {
    this.set(this.choices[selectById('floor').selectedIndex]);
  }

  showChoice() {
    const { lowest, highest } = this.heights;
    const index = this.choices.findIndex(choice => choice.lowest === lowest && choice.highest === highest);
    selectById('floor').selectedIndex = index < 0 ? this.choices.length : index;
  }

  /** @param {number} height */
  goTo(height) {
    this.set(this.choices.findLast(choice => isWithin(height, choice)) ?? FloorPicker.ALL);
  }
}
