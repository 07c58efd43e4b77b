// Playing, choosing and moving about, with a mouse.
const { deepEqual, equal, match, ok } = require('node:assert/strict');
const { HOSTILE, Seen, addressOf, assertNear, check } = require('./user.js');

check('It plays, pauses and changes speed', 'story', async user => {
  await user.page.emulateMedia({ reducedMotion: 'no-preference' });
  await user.page.reload();
  await user.frames(61);
  assertNear(await user.seconds(), 1, 0.06);
  await user.press('play');
  await user.frames(30);
  assertNear(await user.seconds(), 1, 0.06);
  await user.choose('speed', '4\u00d7');
  await user.key(' ');
  await user.frames(30);
  assertNear(await user.seconds(), 3, 0.06);
});

check('It stops at the end, and plays again from the start', 'story', async user => {
  await user.scrubTo(19);
  await user.press('play');
  await user.frames(70);
  deepEqual([await user.seconds(), await user.text('play')], [20, 'Play']);
  await user.press('play');
  equal(await user.seconds(), 0);
});

check('Scrubbing and the arrow keys move the time, and the agents with it', 'story', async user => {
  await user.scrubTo(1);
  const before = await user.find(Seen.courier);
  await user.scrubTo(3);
  assertNear(((await user.find(Seen.courier)).x - before.x) / (await user.mapOf(20, 7)).scale, 2.8, 0.1);
  await user.key('ArrowRight');
  equal(await user.seconds(), 3.1);
  await user.key('ArrowLeft', 'ArrowLeft');
  equal(await user.seconds(), 2.9);
});

check('A click on an agent shows its order, its state and why it waits', 'story', async user => {
  await user.scrubTo(9);
  match((await user.lines('held')).join('\n'), /^1 stuck: cannot open a door\ncourier \(gate\) since \d\.\d s$/);
  await user.click(await user.find(Seen.courier));
  equal(await user.text('fact-order'), 'go to (14, 1)');
  equal(await user.text('fact-state'), 'go to, no way');
  equal(await user.text('fact-waiting'), 'cannot open a door: gate');
  equal(await user.text('fact-holds'), '2 x letter');
  await user.scrubTo(12);
  equal(await user.text('fact-waiting'), 'not waiting');
  equal(await user.text('held-heading'), 'Nobody stuck');
  await user.click({ x: 5, y: 5 });
  ok(await user.get('facts').isHidden());
});

check('A click on a thing shows its definition as it is at the time', 'story', async user => {
  await user.scrubTo(2);
  await user.click(await user.find(Seen.lockedDoor));
  deepEqual([await user.choice('agent'), await user.text('thing-kind')], ['gate', 'door']);
  match(await user.text('thing-details'), /state locked/);
  await user.scrubTo(19);
  match(await user.text('thing-details'), /state open/);
  await user.key('Escape');
  ok(await user.get('thing').isHidden());
});

check('Dragging pans, and the wheel zooms about the pointer', 'story', async user => {
  await user.scrubTo(3);
  const start = await user.find(Seen.courier);
  await user.pointAt({ x: 300, y: 100 });
  await user.page.mouse.down();
  await user.pointAt({ x: 340, y: 130 });
  await user.page.mouse.up();
  await user.frames();
  const moved = await user.find(Seen.courier);
  assertNear(moved.x - start.x, 40, 1);
  assertNear(moved.y - start.y, 30, 1);
  await user.pointAt(moved);
  await user.page.mouse.wheel(0, -200);
  await user.frames();
  const zoomed = await user.find(Seen.courier);
  assertNear(zoomed.x, moved.x, 2);
  assertNear(zoomed.count / moved.count, 2.25, 0.3);
  await user.press('fit');
  equal((await user.find(Seen.courier)).x, start.x);
});

check('A door shows its state, and cuts a sight cone until it opens', 'story', async user => {
  await user.press('show-names');
  await user.scrubTo(2);
  const door = await user.find(Seen.lockedDoor);
  assertNear((await user.find(Seen.cone)).left, door.x, 8);
  await user.scrubTo(19);
  equal((await user.find(Seen.lockedDoor)).count, 0);
  assertNear((await user.find(Seen.openDoor)).x, door.x, 2);
  ok((await user.find(Seen.cone)).left < door.x - 200);
});

check('Routes and cones can be switched off', 'story', async user => {
  await user.scrubTo(1);
  const before = await user.find(Seen.floor);
  await user.press('show-routes');
  ok((await user.find(Seen.floor)).count - before.count > 200);
  await user.press('show-sight');
  assertNear((await user.find(Seen.cone)).count, 0, 20);
});

check('An agent is there only from its spawning to its removal', 'story', async user => {
  await user.choose('agent', 'agent 3');
  const states = [];
  for (const seconds of [14, 16, 18]) {
    await user.scrubTo(seconds);
    states.push(await user.text('fact-state'));
  }
  deepEqual(states, ['not in the world', 'idle, stopped', 'not in the world']);
});

check('Names and lines stay text, and the page needs no other file', 'story', async user => {
  await user.scrubTo(1);
  await user.choose('agent', HOSTILE);
  deepEqual([await user.page.title(), await user.text('title')], [HOSTILE, HOSTILE]);
  equal(await user.text('fact-now'), `say "${HOSTILE}", for 100 s`);
  await user.enter('filter', '</script><img (');
  deepEqual(await user.lines('events'), []);
  await user.enter('filter', HOSTILE);
  deepEqual(await user.lines('events'), [`0.0 s ${HOSTILE} says "${HOSTILE}"`]);
  equal(await user.page.locator('img, [src], [href]').count(), 0);
  equal(await user.page.evaluate(() => performance.getEntriesByType('resource').length), 0);
});

check('After going back to the page, its controls agree with what it shows', 'floors', async user => {
  const state = async () => ({
    controls: await user.page.locator('input, select').evaluateAll((/** @type {HTMLInputElement[]} */ controls) => (
      controls.map(({ id, value, checked }) => [id, value, checked]))),
    text: await user.page.locator('body').innerText(),
  });
  const fresh = await state();
  await user.choose('agent', 'lookout');
  await user.choose('floor', 'Floor at 3 m');
  await user.choose('speed', '4\u00d7');
  await user.enter('filter', 'nothing');
  await user.scrubTo(7);
  for (const id of ['follow', 'keep-up', 'show-routes', 'show-sight', 'show-names']) await user.press(id);
  await user.page.goto(addressOf('empty'));
  // This browser keeps no pages alive, so it loads the page again and fills in whatever controls it may.
  await user.page.goBack();
  await user.frames();
  deepEqual(await state(), fresh);
});

check('A recorder that saw nothing gives a page that works', 'empty', async user => {
  await user.key(' ', 'ArrowRight', 'ArrowLeft', '.', ',', '+', '0');
  for (const id of ['held-on', 'held', 'events']) await user.press(id);
  await user.key('ArrowDown', 'Enter');
  await user.click({ x: 50, y: 50 });
  equal(await user.text('summary'), '0 agents, 0.0 s');
  ok((await user.find(Seen.floor)).count > 100000);
});
