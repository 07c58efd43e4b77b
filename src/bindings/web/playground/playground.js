// Loads the scene again as its text is edited, and plays it. While the text has mistakes, the last good one plays on.
import { Editor, byId, element, offer } from './editor.js';
import * as npc from './npc/npc.js';
import { View } from './view.js';

/** Milliseconds after the latest key. */
const TYPING_PAUSE = 400;
const MOST_EVENTS = 200;
/** Seconds. A slow machine plays slowly, and stays usable. */
const LONGEST_FRAME = 0.05;
/** They come with every step or turn, and would bury the rest. */
const UNLISTED = ['stepped', 'chose'];

const [example, speed, mapChoice] = ['example', 'speed', 'map'].map(id => byId(id, HTMLSelectElement));
const [status, clock, log, pause] = ['status', 'clock', 'events', 'pause'].map(id => byId(id, HTMLElement));

/** @type {Record<string, Record<string, string>>} */
const examples = await (await fetch('examples.json')).json();
/** @type {{ scene: npc.Scene | npc.RealmScene, player: npc.World | npc.Realm, view?: View } | null} */
let running = null;
let isPaused = false;
let typing = 0;

const editor = new Editor(() => {
  clearTimeout(typing);
  typing = window.setTimeout(load, TYPING_PAUSE);
  keep(JSON.stringify(editor.files));
});

/** A browser may have no storage, or refuse so much. @param {string} files */
function keep(files) {
  try {
    localStorage.setItem(`npc playground ${example.value}`, files);
  } catch {
    status.textContent = 'This browser does not keep your edits.';
  }
}

function open() {
  let kept = {};
  try {
    kept = JSON.parse(localStorage.getItem(`npc playground ${example.value}`) ?? '{}');
  } catch {
    // Then there are no edits.
  }
  editor.open({ ...examples[example.value], ...kept });
  load();
}

function load() {
  const { files } = editor;
  const [path] = Object.keys(files);
  /** @type {npc.SceneOptionsInput} */
  const options = { readFile: name => (Object.hasOwn(files, name) ? files[name] : null) };
  const problems = npc.checkScene(path, options).filter(problem => problem.severity !== 'note');
  editor.report(problems);
  if (problems.some(problem => problem.severity === 'error')) {
    status.textContent = running ? 'The text has mistakes. This is the last scene that had none.' : 'The text has mistakes.';
    return;
  }
  status.textContent = '';
  running?.scene.destroy();
  const scene = (npc.RealmScene.isRealm(path, options) ? npc.RealmScene : npc.Scene).load(path, options);
  const player = scene instanceof npc.Scene ? scene.world() : scene.realm();
  running = { scene, player };
  log.replaceChildren();
  offer(mapChoice, player instanceof npc.Realm ? busiestFirst(player) : []);
  showMap();
}

/** @param {npc.Realm} realm */
function busiestFirst(realm) {
  const crowds = realm.maps().map(map => ({ map, size: realm.world(map)?.agents().length ?? 0 }));
  return crowds.sort((a, b) => b.size - a.size).map(crowd => crowd.map);
}

function showMap() {
  const world = running?.player instanceof npc.Realm ? running.player.world(mapChoice.value) : running?.player;
  if (running && world) running.view = new View(byId('view', HTMLCanvasElement), world);
}

/**
 * @param {npc.Event} event
 * @param {NonNullable<typeof running>} from
 */
function listEvent(event, { scene, player }) {
  if (UNLISTED.includes(event.type)) return;
  const { step, event: word, agent, ...fields } = JSON.parse(npc.eventToJson(event, thing => scene.nameOf(thing)));
  const details = Object.entries(fields).filter(([key]) => !key.endsWith('user_data'))
    .map(([key, value]) => `${key} ${JSON.stringify(value)}`);
  log.prepend(element('li', `${(step / player.stepsPerSecond()).toFixed(1)} s  ${agent ?? ''} ${word}: ${details.join(', ')}`));
  log.children[MOST_EVENTS]?.remove();
}

let lastFrame = 0;

/** @param {number} now */
function play(now) {
  const seconds = Math.min((now - lastFrame) / 1000, LONGEST_FRAME);
  lastFrame = now;
  if (running) {
    const { player } = running;
    if (!isPaused) {
      player.update(seconds * Number(speed.value));
      for (const raised of player.events().slice(-MOST_EVENTS)) listEvent('type' in raised ? raised : raised.event, running);
    }
    const minutes = Math.floor(player.clock().hour * 60);
    const time = [minutes / 60, minutes % 60].map(part => String(Math.floor(part)).padStart(2, '0')).join(':');
    clock.textContent = `${player.time().toFixed(1)} s, ${time}`;
    running.view?.draw();
  }
  requestAnimationFrame(play);
}

window.addEventListener('error', ({ message }) => { status.textContent = `${message} Reload the page.`; });
example.addEventListener('change', open);
mapChoice.addEventListener('change', showMap);
byId('restart', HTMLElement).addEventListener('click', load);
pause.addEventListener('click', () => {
  isPaused = !isPaused;
  pause.textContent = isPaused ? 'Play' : 'Pause';
});
byId('revert', HTMLElement).addEventListener('click', () => {
  if (!confirm('Go back to the example as it came?')) return;
  keep('{}');
  open();
});
offer(example, Object.keys(examples));
open();
requestAnimationFrame(play);
