// The page on a touch screen of a phone's size.
const { deepEqual, equal, match, notDeepEqual, ok } = require('node:assert/strict');
const { Seen, assertNear, check } = require('./user.js');

const SMALLEST = [320, 568];

/** Runs in the page. The controls in view that are off the screen, covered, or too small for a finger. */
function awkwardControls() {
  return [...document.querySelectorAll('button, select, input:not([type=checkbox]), label, #view')].filter(node => {
    if (!node.checkVisibility({ visibilityProperty: true })) return false;
    const { left, right, top, bottom, width, height } = node.getBoundingClientRect();
    const isCovered = [0.1, 0.5, 0.9].some(across => [0.1, 0.5, 0.9].some(down => (
      !node.contains(document.elementFromPoint(left + across * width, top + down * height)))));
    return isCovered || left < 0 || right > innerWidth || top < 0 || bottom > innerHeight || Math.min(width, height) < 24;
  }).map(node => node.id || node.textContent);
}

for (const size of [SMALLEST, [375, 667], [430, 932], [740, 360]]) {
  check(`At ${size.join(' x ')} every panel fits, and nothing covers the map or a control`, 'floors', async user => {
    for (const pane of ['held', 'events', 'legend', 'agent']) {
      await user.press(`tab-${pane}`);
      ok(await user.get(`pane-${pane}`).isVisible());
      deepEqual(await user.page.evaluate(awkwardControls), []);
    }
    deepEqual(await user.page.locator('html').evaluate(page => [page.scrollWidth, page.scrollHeight]), size);
    const [view, legend] = [await user.box('view'), await user.box('pane-legend')];
    ok(legend.y >= view.y + view.height || legend.x >= view.x + view.width);
    ok(view.height > 150);
  }, size);
}

for (const size of [SMALLEST, [430, 932]]) {
  check(`At ${size[0]} px a finger scrubs two minutes to the second, and steps from there`, 'market', async user => {
    const { x, y, width, height } = await user.box('marks');
    for (const seconds of [7, 93, 94]) {
      await user.pressAt({ x: x + width * seconds / 120, y: y + height / 2 });
      assertNear(await user.seconds(), seconds, 0.5);
    }
    await user.scrubTo(50.5);
    const times = [];
    for (const id of ['second-on', 'second-on', 'frame-on', 'second-back', 'second-back', 'frame-back']) {
      await user.press(id);
      times.push(await user.seconds());
    }
    deepEqual(times, [51, 52, 52.1, 52, 51, 50.9]);
  }, size);
}

for (const size of [SMALLEST, undefined]) {
  check(`A trade and a failure are whole sentences at ${size?.[0] ?? 1280} px`, 'market', async user => {
    if (size) await user.press('tab-events');
    const [buyer, baker] = ['Wilhelmina Featherstonehaugh', 'Bartholomew the baker'];
    for (const [filter, sentence] of [
      ['traded', `${buyer} trades with ${baker}: gives 12 x silver coin and gets 3 x loaf of rye bread`],
      ['fails', `${buyer} fails to trade with ${baker} in step 2 of its routine: the goods are not held`],
    ]) {
      await user.enter('filter', filter);
      deepEqual((await user.lines('events')).map(line => line.replace(/^\S+ s /, '')), [sentence]);
      ok(await user.get('events').evaluate(list => [list, ...list.querySelectorAll('.row')].every(node => (
        node.scrollWidth <= node.clientWidth && node.scrollHeight <= node.clientHeight))));
    }
  }, size);
}

check('An event list that a finger has scrolled stays put while the replay plays', 'market', async user => {
  await user.press('tab-events');
  await user.scrubTo(70);
  await user.press('play');
  const start = await user.lines('events');
  await user.swipe('events', 100);
  const scrolled = await user.rows('events');
  notDeepEqual(scrolled.map(row => row.text), start);
  await user.frames(130);
  await user.press('tab-held');
  await user.press('tab-events');
  deepEqual(await user.rows('events'), scrolled);
  await user.press('keep-up');
  assertNear(parseFloat((await user.lines('events'))[0]), await user.seconds(), 1.1);
}, SMALLEST);

check('A tap on an event leaves the list where it is, until the replay plays', 'market', async user => {
  await user.press('tab-events');
  await user.scrubTo(70);
  const before = await user.rows('events');
  await user.pressAt(before[before.length - 1]);
  deepEqual(await user.lines('events'), before.map(row => row.text));
  await user.press('play');
  await user.frames(130);
  ok(parseFloat((await user.lines('events'))[0]) > 71.5);
}, SMALLEST);

check('Names on a small map are not written over each other, and that of the chosen comes first', 'market', async user => {
  await user.page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { fillText } = prototype;
    prototype.fillText = function (text, x, y) {
      this.canvas.dataset.written += `|${text}`;
      fillText.call(this, text, x, y);
    };
  });
  for (const name of ['Wilhelmina Featherstonehaugh', 'Bartholomew the baker']) {
    await user.get('view').evaluate(canvas => { canvas.dataset.written = ''; });
    await user.choose('agent', name);
    const written = await user.get('view').getAttribute('data-written');
    deepEqual(written?.split('|').filter(text => /^(Wil|Bar|stalls)/.test(text)), [name, 'stalls']);
  }
}, SMALLEST);

check('A tap on an agent brings up why it waits', 'story', async user => {
  await user.scrubTo(9);
  await user.press('tab-held');
  match((await user.lines('held'))[1], /^courier/);
  await user.click(await user.find(Seen.courier));
  ok(await user.get('fact-waiting').isVisible());
  equal(await user.text('fact-waiting'), 'cannot open a door: gate');
}, SMALLEST);
