// The panels beside the map. Text from the recording only ever goes in through textContent.

const byId = id => document.getElementById(id);
const ALARM_CLASSES = ['', 'delayed', 'stuck'];
const MOST_TERRAINS_IN_LEGEND = 16;

function element(tag, className, text = '') {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** Leaves an unchanged node alone, so that it can be selected and copied while the replay plays. */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

function countOf(count, noun) {
  return `${count.toLocaleString('en-GB')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A line of a list. `parts` are pairs of a class and a text. */
function listRow(parts, act) {
  const row = element('button', 'row');
  row.append(...parts.map(([className, text]) => element('span', className, text)));
  row.title = parts.map(([, text]) => text).join(' ');
  // A list may be redrawn between a press and its release, so the pointer acts at once. A key makes a click.
  row.addEventListener('pointerdown', event => event.pointerType === 'mouse' && event.button === 0 && act());
  row.addEventListener('click', act);
  return row;
}

function showFacts(recording, agent, moment) {
  byId('hint').hidden = Boolean(agent);
  byId('facts').hidden = !agent;
  const body = moment.bodies.find(other => other.agent === agent);
  const facts = {
    order: '', now: '', state: 'not in the world', waiting: '', position: '', holds: '', tags: '', 'user-data': '',
  };
  if (body) {
    const { activity, profile } = body;
    const left = Math.max(0, activity.waitEnds - moment.step) / recording.stepsPerSecond;
    Object.assign(facts, {
      order: changeAt(agent.orders, moment.step).text,
      now: agent.routineStepAt(moment.step)?.text ?? '',
      state: `${activity.doing}, ${activity.state}`,
      waiting: activity.waitEnds > 0 ? `${activity.why} (${left.toFixed(1)} s left)` : activity.why,
      position: `${body.x.toFixed(2)}, ${body.y.toFixed(2)}${body.z ? ` at height ${body.z.toFixed(2)}` : ''}`,
      holds: profile.holds, tags: profile.tags, 'user-data': profile.userData,
    });
    byId('fact-waiting').className = ALARM_CLASSES[activity.alarm];
  }
  for (const [name, text] of Object.entries(facts)) {
    setText(`fact-${name}`, text);
    byId(`fact-${name}`).parentNode.hidden = text === '';
  }
}

/** `changes` are those of the thing that was clicked, if any. */
function showThing(changes, step) {
  const object = changes && changeAt(changes, step)?.object;
  byId('thing').hidden = !object;
  setText('thing-kind', object?.kind ?? '');
  setText('thing-details', object?.details ?? '');
}

function showLegend(recording) {
  const colours = new Map();
  for (const agent of recording.agents) {
    for (const { present, doing, colour } of agent.activities) {
      if (present) colours.set(colour, (colours.get(colour) ?? new Set()).add(doing));
    }
  }
  const add = (text, colour, shape) => {
    const entry = element('span', '', text);
    const mark = element('i', shape);
    mark.style.background = `linear-gradient(${colour}, ${colour}), ${Palette.floor}`; // A tint needs the floor under it.
    entry.prepend(mark);
    byId('legend').append(entry);
  };
  for (const [colour, behaviours] of colours) add([...behaviours].join(', '), colour, 'round');
  const { bands, objects, tints } = recording;
  for (const { height, shade } of bands.length > 1 ? [bands[0], bands.at(-1)] : []) add(`height ${height} m`, shade, '');
  if (objects.some(([{ object }]) => object?.kind === 'obstacle')) add('obstacle', Palette.obstacle, '');
  for (const [kind, tint] of [...tints].slice(0, MOST_TERRAINS_IN_LEGEND)) add(kind, tint, '');
}

/** Those who will not get on by themselves. */
class StuckList {
  static MOST_ROWS = 5;

  constructor(select) {
    this.select = select;
    this.showing = null;
  }

  show(moment) {
    const stuck = moment.bodies.filter(body => body.activity.alarm === Alarm.stuck);
    const delayed = moment.bodies.filter(body => body.activity.alarm === Alarm.delayed);
    setText('stuck-heading', `${stuck.length || 'Nobody'} stuck${delayed.length ? `, ${delayed.length} delayed` : ''}`);
    const listed = stuck.slice(0, StuckList.MOST_ROWS);
    const showing = listed.map(({ agent, activity }) => `${agent.number} ${activity.step}`).join();
    if (showing === this.showing) return;
    this.showing = showing;
    byId('stuck').replaceChildren(...listed.map(({ agent, activity }) => (
      listRow([['who', agent.name], ['stuck', activity.why]], () => this.select(agent)))));
  }
}

/** Only the rows in view exist, so the list may be any length. */
class EventList {
  static ROW_HEIGHT = 22; // pixels, as in page.css

  constructor(recording, jumpTo) {
    this.recording = recording;
    this.jumpTo = jumpTo;
    this.narrow(null, '');
  }

  /** Keeps the events of one agent, if given, that hold all the words. */
  narrow(agent, filter) {
    const words = filter.toLowerCase().split(/[\s_]+/).filter(Boolean);
    const matches = event => {
      event.searched ??= event.words.join(' ').toLowerCase();
      return words.every(word => event.searched.includes(word));
    };
    const concerns = event => event.concerned.includes(agent.number);
    this.events = this.recording.events.filter(event => (!agent || concerns(event)) && (!words.length || matches(event)));
    setText('event-heading', `${countOf(this.events.length, 'event')}${agent ? ` of ${agent.name}` : ''}`);
    byId('event-rows').style.height = `${this.events.length * EventList.ROW_HEIGHT}px`;
    this.passed = this.showing = null;
  }

  show(step) {
    const { events } = this;
    const list = byId('events');
    const rows = Math.ceil(list.clientHeight / EventList.ROW_HEIGHT);
    const passed = lastBy(step, events.length, i => events[i].step) + 1;
    // It keeps up with the time, except while somebody is pointing at it.
    if (passed !== this.passed && !list.matches(':hover')) list.scrollTop = (passed - 0.6 * rows) * EventList.ROW_HEIGHT;
    this.passed = passed;
    const first = Math.floor(list.scrollTop / EventList.ROW_HEIGHT);
    const showing = [first, rows, passed].join();
    if (showing === this.showing) return;
    this.showing = showing;
    byId('event-rows').style.paddingTop = `${first * EventList.ROW_HEIGHT}px`;
    byId('event-rows').replaceChildren(...events.slice(first, first + rows + 1).map((event, i) => {
      const [who, what, details] = event.words;
      const when = (event.step / this.recording.stepsPerSecond).toFixed(1);
      const row = listRow([['when', when], ['who', who], ['what', what], ['details', details]], () => this.jumpTo(event));
      row.classList.toggle('ahead', first + i >= passed);
      return row;
    }));
  }
}
