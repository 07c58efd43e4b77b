// The list of those who are held up, and the list of events.
const { deepEqual, equal, match, ok } = require('node:assert/strict');
const { Seen, assertNear, check } = require('./user.js');

check('Everybody who is stuck among 300 is listed, by reason', 'market', async user => {
  await user.scrubTo(59);
  equal(await user.text('held-heading'), '19 stuck');
  const lines = new Set();
  const { x, y } = (await user.rows('held'))[0];
  await user.page.mouse.move(x, y);
  for (let turn = 0; turn < 10; ++turn) {
    for (const line of await user.lines('held')) lines.add(line.replace(/( \(.*\))? since .*/, ''));
    await user.page.mouse.wheel(0, 60);
    await user.frames();
  }
  /** @type {(first: number, count: number) => string[]} */
  const agents = (first, count) => Array.from({ length: count }, (_, i) => `agent ${first + i}`);
  deepEqual([...lines], ['7 stuck: cannot open a door', ...agents(33, 7), '12 stuck: walls leave no way', ...agents(21, 12)]);
});

check('A reason can be folded away', 'market', async user => {
  await user.scrubTo(59);
  await user.pressAt((await user.rows('held'))[0]);
  deepEqual((await user.lines('held')).slice(0, 2), ['7 stuck: cannot open a door', '12 stuck: walls leave no way']);
});

check('The one who is delayed among 300 is marked on the slider, named, and can be chosen', 'market', async user => {
  const marks = await user.box('marks');
  const stuck = await user.find(Seen.stuckMark, 'marks');
  assertNear(120 * stuck.left / marks.width, 31, 1.5);
  assertNear(120 * stuck.right / marks.width, 60, 0.5);
  const delayed = await user.find(Seen.delayedMark, 'marks');
  await user.pressAt({ x: marks.x + delayed.right - 10, y: marks.y + delayed.y });
  equal(await user.text('held-heading'), 'Nobody stuck, 1 delayed');
  const [reason, porter] = await user.rows('held');
  equal(reason.text, '1 delayed: waits for a door to open');
  match(porter.text, /^agent 300 \(hatch\) since 90\.\d s$/);
  await user.pressAt(porter);
  equal(await user.choice('agent'), 'agent 300');
  deepEqual((await user.rows('held')).map(row => row.y), [reason.y, porter.y]);
});

check('Buttons go from one hold-up to the next', 'market', async user => {
  await user.scrubTo(70);
  await user.press('held-on');
  assertNear(await user.seconds(), 90.5, 0.5);
  equal(await user.text('held-heading'), 'Nobody stuck, 1 delayed');
  await user.press('held-back');
  assertNear(await user.seconds(), 45, 15);
});

check('The event list can be filtered, and a row leads to its moment', 'story', async user => {
  equal((await user.lines('events')).length, 4);
  await user.enter('filter', 'door_opened gate');
  deepEqual(await user.lines('events'), ['10.0 s gate opens']);
  await user.pressAt((await user.rows('events'))[0]);
  equal(await user.seconds(), 10.1);
});

check('A filter that names an agent keeps the events of that agent alone', 'market', async user => {
  for (const [filter, name] of [['agent 7', 'agent 7'], ['tick Agent  1', 'agent 1'], ['agent 2 emits', 'agent 2']]) {
    await user.enter('filter', filter);
    match(await user.text('event-heading'), /^1[12]\d events$/);
    deepEqual((await user.lines('events')).filter(line => !line.endsWith(` s ${name} emits tick`)), []);
  }
  await user.enter('filter', 'bartholomew the baker');
  const lines = await user.lines('events');
  ok(lines.length >= 2 && lines.every(line => line.includes('Bartholomew')));
  await user.enter('filter', 'gets 3');
  equal(await user.text('event-heading'), '1 event');
  await user.enter('filter', 'gives 1');
  equal(await user.text('event-heading'), '0 events');
});

for (const filter of ['', 'agent 7']) {
  check(`The event list holds still under a double click, with the filter "${filter}"`, 'market', async user => {
    await user.enter('filter', filter);
    await user.scrubTo(62.5);
    const before = await user.rows('events');
    const last = before.length - 1;
    for (const index of [0, last]) {
      await user.pressAt(before[index]);
      await user.pressAt(before[index]);
      await user.page.mouse.move(0, 0);
      await user.frames(5);
      assertNear(await user.seconds(), parseFloat(before[index].text), 0.11);
      deepEqual(await user.rows('events'), before.map((row, i) => ({ ...row, isCursor: i === index })));
    }
  });
}

check('The event list keeps up with the time, except under the pointer', 'market', async user => {
  await user.scrubTo(80);
  const before = await user.rows('events');
  ok(before.every(({ text }) => Math.abs(parseFloat(text) - 80) < 1.5));
  await user.key(' ');
  await user.page.mouse.move(before[0].x, before[0].y);
  await user.frames(70);
  deepEqual(await user.rows('events'), before);
  await user.page.mouse.move(0, 0);
  await user.frames(130);
  ok((await user.lines('events')).every(text => parseFloat(text) > 81.5));
});
