// Who is held up: a list of them all by reason, and marks along the time slider.

/** @typedef {{alarm: number, why: string, agents: Agent[], isOpen: boolean}} HoldUpGroup */

class HoldUpList {
  /**
   * @param {Recording} recording
   * @param {(agent: Agent) => void} choose
   */
  constructor(recording, choose) {
    this.recording = recording;
    /** @type {Map<string, HoldUpGroup>} Empty ones stay, to remember whether they are folded. */
    this.groups = new Map();
    /** @type {Map<Agent, AgentBody>} */
    this.bodies = new Map();
    this.step = 0;
    /** @type {VirtualList<HoldUpGroup | Agent>} */
    this.list = new VirtualList(byId('held'), item => this.rowOf(item), item => {
      if (item instanceof Agent) choose(item);
      else item.isOpen = !item.isOpen;
    });
  }

  /**
   * @param {HoldUpGroup | Agent} item
   * @returns {RowContent}
   */
  rowOf(item) {
    const attributes = { class: 'row', role: 'treeitem' };
    if (item instanceof Agent) {
      const waitsFor = this.bodies.get(item)?.activity.waitsFor;
      const since = this.recording.timeText(changeAt(item.holdUps, this.step).step);
      return {
        parts: [['who', item.name], ['what', waitsFor ? `(${waitsFor})` : ''], ['when', `since ${since}`]],
        attributes: { ...attributes, 'aria-level': '2' },
      };
    }
    const word = ALARM_WORDS[item.alarm];
    return {
      parts: [[word, `${item.agents.length} ${word}: ${item.why}`]],
      attributes: { ...attributes, 'aria-level': '1', 'aria-expanded': String(item.isOpen) },
    };
  }

  /** @param {Moment} moment */
  show({ bodies, step }) {
    const held = bodies.filter(body => body.activity.alarm !== Alarm.quiet);
    this.step = step;
    this.bodies = new Map(held.map(body => [body.agent, body]));
    for (const group of this.groups.values()) group.agents = [];
    for (const { agent, activity: { alarm, why } } of held) {
      const key = `${alarm} ${why}`;
      const group = this.groups.get(key) ?? { alarm, why, agents: [], isOpen: true };
      this.groups.set(key, group);
      group.agents.push(agent);
    }
    const items = [...this.groups.values()].filter(group => group.agents.length > 0)
      .sort((a, b) => b.alarm - a.alarm || a.why.localeCompare(b.why))
      .flatMap(group => [group, ...group.isOpen ? group.agents : []]);
    const { list } = this;
    if (items.length !== list.items.length || items.some((item, i) => item !== list.items[i])) list.setItems(items);
    list.show();

    const stuck = held.filter(body => body.activity.alarm === Alarm.stuck).length;
    const delayed = held.length - stuck;
    setText('held-heading', `${stuck || 'Nobody'} stuck${delayed ? `, ${delayed} delayed` : ''}`);
  }
}

class HoldUpMarks {
  static COLUMN = 2; // pixels, so that the briefest hold-up shows
  static GAP = 5; // pixels from the middle of the slider, which leave room for its track
  static LEAST_HEIGHT = 4; // pixels

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.holdUps = recording.agents.flatMap(agent => agent.holdUps).sort((a, b) => a.step - b.step);
    this.drawnAt = '';
  }

  /**
   * When the next hold-up begins, or the one before, if there is one.
   * @param {number} step
   * @param {1 | -1} way
   * @returns {number | undefined}
   */
  nextFrom(step, way) {
    return way > 0
      ? this.holdUps.find(holdUp => holdUp.step > step)?.step
      : this.holdUps.findLast(holdUp => holdUp.step < step)?.step;
  }

  /**
   * How many hold-ups of one kind touch each of so many equal parts of the recording.
   * @param {number} alarm
   * @param {number} columns
   */
  countsOf(alarm, columns) {
    const { start, end } = this.recording;
    /** @param {number} step */
    const columnOf = step => Math.max(0, Math.min(columns - 1, Math.floor((step - start) / (end - start || 1) * columns)));
    const counts = new Int32Array(columns + 1);
    for (const holdUp of this.holdUps) {
      if (holdUp.alarm !== alarm) continue;
      ++counts[columnOf(holdUp.step)];
      --counts[columnOf(holdUp.end - 1) + 1];
    }
    for (let i = 1; i < columns; ++i) counts[i] += counts[i - 1];
    return counts.subarray(0, columns);
  }

  /** The stuck go above the track and the delayed below it. The more there are, the taller the mark. */
  show() {
    const { COLUMN, GAP, LEAST_HEIGHT } = HoldUpMarks;
    const canvas = canvasById('marks');
    const { clientWidth: width, clientHeight: height } = canvas;
    const density = window.devicePixelRatio;
    if (this.drawnAt === [width, density].join()) return;
    this.drawnAt = [width, density].join();
    [canvas.width, canvas.height] = [width * density, height * density];
    const pen = penOf(canvas, {});
    pen.scale(density, density);
    for (const [alarm, way] of [[Alarm.stuck, -1], [Alarm.delayed, 1]]) {
      const counts = this.countsOf(alarm, Math.floor(width / COLUMN));
      const most = Math.max(...counts);
      pen.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${ALARM_WORDS[alarm]}`);
      counts.forEach((count, column) => {
        const tall = LEAST_HEIGHT + (height / 2 - GAP - LEAST_HEIGHT) * count / most;
        if (count > 0) pen.fillRect(column * COLUMN, height / 2 + way * GAP, COLUMN, way * tall);
      });
    }
  }
}
