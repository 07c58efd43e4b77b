// Turns keys, and pointers on the map, into calls on the player.

const CLICK_SLACK = 4; // pixels that a pointer may move and still click
const PAN_STEP = 60; // pixels for each press of a key

/**
 * The keys that a control needs for itself, once it has been reached by the keyboard.
 * @type {[selector: string, keys: RegExp][]}
 */
const OWN_KEYS = [
  ['button, [type=checkbox]', /^ $/],
  ['[type=radio]', /^Arrow/],
  ['select', /^(Arrow.*|[^-+=])$/],
];

/**
 * Such keys are the browser's.
 * @param {KeyboardEvent} event
 */
function isChord(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

/** @param {Player} player */
function listenToKeys(player) {
  /** @type {Record<string, (() => void) | undefined>} */
  const shortcuts = {
    ' ': () => player.playOrPause(),
    ArrowLeft: () => player.stepFrame(-1),
    ArrowRight: () => player.stepFrame(1),
    ',': () => player.stepSecond(-1),
    '.': () => player.stepSecond(1),
    '+': () => player.zoom(1),
    '=': () => player.zoom(1),
    '-': () => player.zoom(-1),
    0: () => player.fit(),
    Escape: () => player.select(null),
  };
  /** @type {typeof shortcuts} */
  const pans = {
    ArrowLeft: () => player.pan(PAN_STEP, 0),
    ArrowRight: () => player.pan(-PAN_STEP, 0),
    ArrowUp: () => player.pan(0, PAN_STEP),
    ArrowDown: () => player.pan(0, -PAN_STEP),
  };
  // A click leaves the focus on what was clicked, which must not change what a shortcut does.
  let focusIsFromClick = false;
  document.addEventListener('pointerdown', () => { focusIsFromClick = true; });
  player.on(document.body, 'keydown', event => {
    if (event.key === 'Tab') focusIsFromClick = false;
    const target = /** @type {Element} */ (event.target);
    if (isChord(event) || target.matches('[type=search], [type=number]')) return;
    const isOwn = !focusIsFromClick && OWN_KEYS.some(([selector, keys]) => target.matches(selector) && keys.test(event.key));
    const mayPan = event.shiftKey || (!focusIsFromClick && target.id === 'view');
    const action = (mayPan && pans[event.key]) || (!isOwn && shortcuts[event.key]);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

/** @param {Player} player */
function listenToPointer(player) {
  const { canvas } = player.renderer;
  /** @param {MouseEvent} event */
  const placeOf = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let travelled = 0;
  player.on(canvas, 'pointerdown', event => {
    if (pressed.size === 0) travelled = 0;
    pressed.set(event.pointerId, placeOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener('pointermove', event => {
    const before = pressed.get(event.pointerId);
    const now = placeOf(event);
    canvas.style.cursor = !before && player.renderer.pick(now.x, now.y) ? 'pointer' : '';
    if (!before) return;
    const other = [...pressed.values()].find(place => place !== before);
    pressed.set(event.pointerId, now);
    travelled += Math.hypot(now.x - before.x, now.y - before.y);
    if (travelled <= CLICK_SLACK) return;
    if (other) {
      const [was, is] = [before, now].map(({ x, y }) => Math.max(1, Math.hypot(x - other.x, y - other.y)));
      player.renderer.camera.zoom(is / was, other.x, other.y);
    } else {
      player.pan(now.x - before.x, now.y - before.y);
    }
    player.redraw();
  });
  player.on(canvas, 'pointerup', event => {
    if (pressed.delete(event.pointerId) && travelled <= CLICK_SLACK) player.selectAt(placeOf(event));
  });
  player.on(canvas, 'pointercancel', event => pressed.delete(event.pointerId));
  player.on(canvas, 'wheel', event => {
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
    player.zoom(-notches / 2, placeOf(event));
  });
}
