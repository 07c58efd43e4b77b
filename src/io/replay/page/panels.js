// The page's elements, and the panel about what is chosen. Text from the recording only goes in through textContent.
// Every control has autocomplete="off". Otherwise a browser that goes back fills them in, and does not tell the page.

const ALARM_WORDS = ['', 'delayed', 'stuck']; // also classes in page.css

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const inputById = id => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
const selectById = id => /** @type {HTMLSelectElement} */ (byId(id));
/** @param {string} id */
const canvasById = id => /** @type {HTMLCanvasElement} */ (byId(id));

/**
 * @param {string} tag
 * @param {string} className
 */
function element(tag, className, text = '') {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * Leaves an unchanged node alone, so that it can be selected and copied while the replay plays.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function countOf(count, noun) {
  return `${count.toLocaleString('en-GB')} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {Recording} recording
 * @param {?Agent} agent
 * @param {Moment} moment
 */
function showFacts(recording, agent, moment) {
  byId('facts').hidden = !agent;
  const body = moment.bodies.find(other => other.agent === agent);
  const facts = {
    order: '', now: '', state: 'not in the world', waiting: '', position: '', holds: '', tags: '', 'user-data': '',
    why: '', own: '',
  };
  if (agent && body) {
    const { activity, profile } = body;
    const left = Math.max(0, activity.waitEnds - moment.step) / recording.stepsPerSecond;
    const why = activity.waitsFor ? `${activity.why}: ${activity.waitsFor}` : activity.why;
    Object.assign(facts, {
      order: changeAt(agent.orders, moment.step).text,
      now: agent.routineStepAt(moment.step)?.text ?? '',
      state: `${activity.doing}, ${activity.state}`,
      waiting: activity.waitEnds > 0 ? `${why} (${left.toFixed(1)} s left)` : why,
      position: `${body.x.toFixed(2)}, ${body.y.toFixed(2)}${body.z ? ` at height ${body.z.toFixed(2)}` : ''}`,
      why: changeAt(agent.reasons, moment.step).text, own: changeAt(agent.facts, moment.step).text,
      holds: profile.holds, tags: profile.tags, 'user-data': profile.userData,
    });
    byId('fact-waiting').className = ALARM_WORDS[activity.alarm];
  }
  const world = changeAt(recording.facts, moment.step)?.text ?? '';
  for (const [name, text] of Object.entries({ ...facts, world })) {
    setText(`fact-${name}`, text);
    byId(`fact-${name}`).parentElement?.toggleAttribute('hidden', text === '');
  }
}

/**
 * @param {?Thing} thing
 * @param {number} step
 */
function showThing(thing, step) {
  const object = thing && changeAt(thing.changes, step)?.object;
  byId('thing').hidden = !thing;
  setText('thing-kind', object?.kind ?? 'State');
  setText('thing-details', object?.details ?? 'not in the world');
}
