// The list of events, and its filter.

/** @param {string} text */
const searchable = text => text.toLowerCase().replace(/[\s_]+/g, ' ').trim();

/**
 * An agent's whole name stands for the events that concern it. Any other word must be in the sentence, or in the name
 * of the event's type. A number is matched whole, and together with the word before it, so "door 1" is not "door 12".
 * @param {Agent[]} agents
 * @param {string} filter
 * @returns {(event: WorldEvent) => boolean}
 */
function filterFor(agents, filter) {
  /** @type {((event: WorldEvent) => boolean)[]} */
  const tests = [];
  /** @type {Map<string, Set<number>>} */
  const numbers = new Map();
  for (const agent of agents) {
    const name = searchable(agent.name);
    numbers.set(name, (numbers.get(name) ?? new Set()).add(agent.number));
  }
  const words = searchable(filter).split(' ').filter(Boolean);
  while (words.length > 0) {
    const nameEnds = words.findLastIndex((_, last) => numbers.has(words.slice(0, last + 1).join(' '))) + 1;
    const phrase = words.splice(0, nameEnds || (/^\d+$/.test(words[1]) ? 2 : 1)).join(' ');
    const named = numbers.get(phrase);
    const literal = phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    const pattern = new RegExp(literal.replace(/^\d/, '(?:^|[^\\d.])$&').replace(/\d$/, '$&(?!\\.?\\d)'));
    tests.push(named
      ? event => event.concerned.some(number => named.has(number))
      : event => pattern.test(searchable(`${event.who} ${event.sentence} ${event.kind}`)));
  }
  return event => tests.every(test => test(event));
}

class EventList {
  static PAST_SHARE = 0.6; // of the view that what has happened takes, while the list keeps up

  /**
   * @param {Recording} recording
   * @param {(event: WorldEvent) => void} jumpTo
   */
  constructor(recording, jumpTo) {
    this.recording = recording;
    /** How many of the listed events have happened. */
    this.passed = 0;
    this.isNew = true;
    this.wasChosenFrom = false;
    this.isPointedAt = false;
    /** @type {VirtualList<WorldEvent>} */
    this.list = new VirtualList(byId('events'), (event, index) => this.rowOf(event, index), event => {
      this.wasChosenFrom = true;
      jumpTo(event);
    });
    // Not :hover, which stays on after a finger has gone.
    this.list.box.addEventListener('pointerenter', () => { this.isPointedAt = true; });
    this.list.box.addEventListener('pointerleave', () => { this.isPointedAt = false; });
    inputById('keep-up').addEventListener('input', () => { this.isNew = inputById('keep-up').checked; });
    this.narrow(null);
  }

  /**
   * @param {WorldEvent} event
   * @param {number} index
   * @returns {RowContent}
   */
  rowOf({ step, who, sentence }, index) {
    return {
      parts: [['when', this.recording.timeText(step)], ['who', who], ['what', sentence]],
      attributes: {
        class: index < this.passed ? 'row' : 'row ahead', role: 'option',
        'aria-posinset': String(index + 1), 'aria-setsize': String(this.list.items.length),
      },
    };
  }

  /**
   * Keeps the events that pass the filter, and concern the agent if there is one.
   * @param {?Agent} agent
   */
  narrow(agent) {
    const passes = filterFor(this.recording.agents, inputById('filter').value);
    const events = this.recording.events.filter(event => (!agent || event.concerned.includes(agent.number)) && passes(event));
    this.list.setItems(events);
    setText('event-heading', `${countOf(events.length, 'event')}${agent ? ` of ${agent.name}` : ''}`);
    this.isNew = true;
  }

  /** @param {number} step */
  show(step) {
    const { list } = this;
    const keepUp = inputById('keep-up');
    if (!this.isNew && list.wasScrolled) keepUp.checked = false;
    const passed = lastBy(step, list.items.length, i => list.items[i].step) + 1;
    const isInUse = this.wasChosenFrom || this.isPointedAt || list.box.matches(':focus-visible');
    if (this.isNew || (keepUp.checked && !isInUse && passed !== this.passed)) {
      list.wanted = { index: passed, down: EventList.PAST_SHARE * list.box.clientHeight };
    }
    this.passed = passed;
    this.isNew = this.wasChosenFrom = false;
    list.show();
  }
}
