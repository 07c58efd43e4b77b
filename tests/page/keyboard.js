// The page with the keyboard alone.
const { deepEqual, equal, match, notEqual, ok } = require('node:assert/strict');
const { Seen, assertNear, check } = require('./user.js');

/** @typedef {import('./user.js').User} User */

/**
 * @param {User} user
 * @param {string} id
 */
async function tabTo(user, id, key = 'Tab') {
  for (let presses = 0; await user.focused() !== id; ++presses) {
    ok(presses < 30, `${key} does not reach ${id}`);
    await user.page.keyboard.press(key);
  }
}

/** @type {(user: User, id: string) => Promise<string | undefined>} */
const cursorIn = async (user, id) => (await user.rows(id)).find(row => row.isCursor)?.text;

check('Play is the first stop, each list is one, and every stop shows the focus', 'market', async user => {
  await user.key('Tab');
  equal(await user.focused(), 'play');
  await tabTo(user, 'scrub');
  await user.key('PageUp', 'PageUp', 'PageUp', 'PageUp');
  equal(await user.seconds(), 48);
  const stops = [];
  while (stops.length < 30 && stops.at(-1) !== 'show-names') {
    await user.page.keyboard.press('Tab');
    stops.push(await user.focused());
    equal(await user.page.locator(':focus').evaluate(node => getComputedStyle(node).outlineStyle), 'solid');
  }
  deepEqual(stops, [
    'speed', 'view', 'zoom-in', 'zoom-out', 'fit', 'agent', 'follow', 'details', 'held-back', 'held-on', 'held', 'filter',
    'keep-up', 'events', 'show-routes', 'show-sight', 'show-names',
  ]);
});

check('The event list keeps the focus and its cursor as it scrolls and plays', 'market', async user => {
  await tabTo(user, 'events');
  await user.key('End');
  match(await cursorIn(user, 'events') ?? '', /^1(19|20)\.\d s/);
  await user.key('Home', 'PageDown', 'PageDown', 'PageDown', 'PageDown', 'ArrowDown');
  const line = await cursorIn(user, 'events') ?? '';
  await user.key('Enter');
  assertNear(await user.seconds(), parseFloat(line), 0.11);
  await user.key(' ');
  await user.frames(130);
  deepEqual([await user.focused(), await cursorIn(user, 'events')], ['events', line]);
  await user.key('ArrowUp');
  notEqual(await cursorIn(user, 'events'), line);
  await user.key('ArrowDown');
  equal(await cursorIn(user, 'events'), line);
});

check('The list of the held up keeps the focus while they come and go', 'market', async user => {
  await user.scrubTo(59);
  await tabTo(user, 'held');
  await user.key('End', 'ArrowUp', 'Enter');
  equal(await user.choice('agent'), 'agent 31');
  await user.key('.', '.');
  deepEqual([await user.focused(), await user.lines('held')], ['held', []]);
  await user.key(',', ',', 'Home', 'ArrowDown', 'Enter');
  equal(await user.choice('agent'), 'agent 33');
});

check('The arrows pan the map when it has the focus, and with Shift from anywhere', 'story', async user => {
  await user.key('.');
  const start = await user.find(Seen.courier);
  await user.key('Tab', 'Shift+ArrowLeft', 'Shift+ArrowDown');
  const moved = await user.find(Seen.courier);
  deepEqual([moved.x - start.x, moved.y - start.y].map(Math.round), [60, -60]);
  await tabTo(user, 'view');
  await user.key('ArrowRight', 'ArrowUp');
  assertNear((await user.find(Seen.courier)).x, start.x, 0.5);
  assertNear((await user.find(Seen.courier)).y, start.y, 0.5);
  equal(await user.seconds(), 1);
});

check('Every control works by its keys', 'floors', async user => {
  /** @type {(id: string, ...keys: string[]) => Promise<void>} */
  const use = async (id, ...keys) => {
    await tabTo(user, id);
    await user.key(...keys);
  };
  await use('play', ' ');
  equal(await user.text('play'), 'Pause');
  await user.key('Enter', '.', '.', '.');
  const times = [];
  for (const id of ['second-back', 'frame-back', 'frame-on', 'second-on']) {
    await use(id, ' ');
    times.push(await user.seconds());
  }
  await use('scrub', 'Home', 'ArrowRight');
  deepEqual([...times, await user.seconds()], [2, 1.9, 2, 3, 0.1]);
  await use('speed', 'ArrowDown');
  equal(await user.choice('speed'), '2\u00d7');
  const size = async () => (await user.find(Seen.courier)).count;
  const fitted = await size();
  await use('zoom-in', 'Enter');
  ok(await size() > 1.5 * fitted);
  await use('zoom-out', ' ', ' ');
  ok(await size() < fitted / 1.5);
  await use('fit', 'Enter');
  equal(await size(), fitted);
  await use('agent', 'End');
  equal(await user.text('thing-kind'), 'link');
  await user.key('Escape', 'ArrowDown');
  equal(await user.text('fact-order'), 'go to (20, 5.5, 3)');
  ok(!await user.isCentredOn(Seen.courier));
  await use('follow', ' ');
  ok(await user.isCentredOn(Seen.courier));
  await use('filter', 'a', ' ', '0', '-');
  deepEqual([await user.get('filter').inputValue(), await user.text('event-heading')], ['a 0-', '0 events of agent 1']);
  for (const id of ['keep-up', 'show-routes', 'show-sight', 'show-names']) {
    await use(id, ' ');
    ok(!await user.get(id).isChecked());
  }
  await use('floor', 'ArrowDown', 'ArrowDown');
  equal(await size(), 0);
  await use('lowest', '0');
  equal(await size() > 0, true);
  equal(await user.text('play'), 'Play');
});

check('Shortcuts do the same whatever was clicked last', 'story', async user => {
  for (const id of ['zoom-out', 'second-on', 'show-sight', 'scrub', 'view', 'events', 'speed', 'agent']) {
    await user.press(id);
    if (id === 'speed' || id === 'agent') await user.key('Enter'); // Closes its list.
    const state = async () => [await user.choice('speed'), await user.choice('agent'), await user.get('show-sight').isChecked()];
    const [before, seconds] = [await state(), await user.seconds()];
    await user.key('.', 'ArrowRight');
    equal(await user.seconds(), Math.floor(seconds) + 1.1, id);
    await user.key(' ');
    equal(await user.text('play'), 'Pause', id);
    await user.key(' ');
    deepEqual(await state(), before, id);
  }
});

check('In a narrow window the arrows choose the panel, and Tab skips the others', 'market', async user => {
  await tabTo(user, 'tab-agent');
  await user.key('ArrowRight', 'Tab');
  equal(await user.focused(), 'held-back');
  await user.key('Tab', 'Enter');
  assertNear(await user.seconds(), 31, 1.5);
  await tabTo(user, 'tab-held', 'Shift+Tab');
  await user.key('ArrowRight', 'Tab');
  equal(await user.focused(), 'filter');
}, [320, 568]);
