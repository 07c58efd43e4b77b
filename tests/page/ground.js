// The ground, its floors, and the legend.
const { deepEqual, doesNotMatch, equal, match, ok } = require('node:assert/strict');
const { HOSTILE, Seen, assertNear, check } = require('./user.js');

/** @param {import('./user.js').User} user */
const legendOf = user => user.get('legend').locator('li').allTextContents();

check('Terrain is tinted, and named in the legend as text', 'works', async user => {
  const map = await user.mapOf(20, 7);
  ok(await map.shows(1, 1, Seen.mud));
  ok(await map.shows(4, 1, Seen.floor));
  const legend = await legendOf(user);
  for (const entry of ['mud', HOSTILE]) ok(legend.includes(entry));
  equal(await user.page.locator('img').count(), 0);
});

check('Tiles and obstacles come, move and go', 'works', async user => {
  const map = await user.mapOf(20, 7);
  await user.press('show-sight');
  const seen = ['', '', '', ''];
  for (const seconds of [1, 3, 5, 7, 9, 11]) {
    await user.scrubTo(seconds);
    seen[0] += Number(await map.shows(10.5, 3.5, Seen.floor));
    seen[1] += Number(await map.shows(7.5, 3.5, Seen.obstacle));
    seen[2] += Number(await map.shows(5.5, 3.5, Seen.obstacle));
    seen[3] += Number(await map.shows(3.5, 3.5, Seen.wall));
  }
  deepEqual(seen, ['011110', '001000', '000100', '000011']);
});

check('A sight cone ends at whatever is in its way at the time', 'works', async user => {
  const map = await user.mapOf(20, 7);
  for (const [seconds, x] of [[1, 11], [3, 2], [5, 8], [7, 6], [9, 4], [11, 11]]) {
    await user.scrubTo(seconds);
    deepEqual([await map.shows(x - 0.2, 3.5, Seen.cone), await map.shows(x + 0.2, 3.5, Seen.cone)], [false, true]);
  }
});

check('A link shows while it is there, and so does who crosses it and who waits', 'works', async user => {
  const map = await user.mapOf(20, 7);
  await user.scrubTo(3);
  assertNear((await user.find(Seen.link)).x, map.place(16.5, 6).x, 1.5 * map.scale);
  await user.choose('agent', 'agent 2');
  equal(await user.text('fact-state'), 'go to, crossing a link: plank');
  match((await user.lines('events')).join('\n'), /agent 2 sets off across plank from .*\n.*agent 2 has crossed plank/);
  await user.choose('agent', 'agent 3');
  equal(await user.text('fact-waiting'), 'waits its turn at a link');
  await user.scrubTo(13);
  doesNotMatch(await user.text('fact-state'), /crossing/);
  equal((await user.find(Seen.link)).count, 0);
});

check('The higher a floor, the lighter it is, also along a stair', 'floors', async user => {
  const map = await user.mapOf(39, 10);
  ok(await map.shows(17, 2, Seen.lowestFloor));
  ok(await map.shows(17, 6, Seen.floor));
  const [[low], [middle], [high]] = await Promise.all([31, 33, 35].map(x => user.colourAt(map.place(x, 0.5))));
  ok(low < middle && middle < high);
});

check('One who is under a floor is faint, until that floor is left out', 'floors', async user => {
  const map = await user.mapOf(39, 10);
  const bodyShows = async () => (await user.find(Seen.courier)).count > 50;
  await user.scrubTo(0.1);
  ok(await bodyShows());
  await user.scrubTo(3);
  ok(!await bodyShows());
  await user.enter('highest', '2');
  equal(await user.choice('floor'), 'Heights');
  ok(await bodyShows());
  ok(await map.shows(17, 6, Seen.lowestFloor));
  ok(await map.shows(12, 5.5, Seen.obstacle));
  await user.scrubTo(21);
  ok(!await bodyShows());
  await user.enter('highest', '');
  equal(await user.choice('floor'), 'All floors');
  ok(await bodyShows());
});

check('Floors are offered by height, and the view goes to the floor of what is chosen', 'floors', async user => {
  const map = await user.mapOf(39, 10);
  deepEqual(await user.get('floor').locator(':enabled').allTextContents(), ['All floors', 'Floor at 0 m', 'Floor at 3 m']);
  await user.choose('floor', 'Floor at 0 m');
  ok(await map.shows(17, 6, Seen.lowestFloor));
  await user.choose('agent', 'lookout');
  equal(await user.choice('floor'), 'Floor at 3 m');
  ok(await map.shows(17, 6, Seen.floor));
  ok(await map.shows(17, 2, Seen.wall));
  await user.choose('agent', 'obstacle 1');
  ok(await map.shows(12, 5.5, Seen.obstacle));
  await user.pressAt((await user.rows('events'))[0]); // The walker arrives on the gallery.
  equal(await user.choice('floor'), 'Floor at 3 m');
});

check('One who is kept in view is followed up the stair', 'floors', async user => {
  await user.enter('lowest', '50');
  await user.choose('agent', 'agent 1');
  equal(await user.choice('floor'), 'Floor at 0 m');
  await user.press('follow');
  await user.scrubTo(21);
  equal(await user.choice('floor'), 'Floor at 3 m');
  ok(await user.isCentredOn(Seen.courier));
  await user.choose('floor', 'Floor at 0 m');
  equal(await user.choice('floor'), 'Floor at 0 m');
});

for (const [name, entries] of Object.entries({
  story: ['go to', 'delayed', 'stuck', 'chosen', 'above the slider', 'route', 'sight cone', 'wall', 'locked door', 'open door'],
  works: ['low wall', 'link', 'obstacle', 'changed tile'],
  floors: ['height 0 m', 'height 3 m', 'dashed or faint'],
  market: ['low wall', 'closed door', 'zone', 'item'],
})) {
  check(`The legend explains ${entries.join(', ')}`, name, async user => {
    const legend = await legendOf(user);
    deepEqual(entries.filter(entry => !legend.some(text => text.startsWith(entry))), []);
  });
}

/**
 * Runs in the page. Each text, and the contrast of its colour with what is behind it, as WCAG 2 defines that.
 * @returns {[string, number][]}
 */
function contrasts() {
  /** @param {string} colour */
  const levelsOf = colour => (colour.match(/[\d.]+/g) ?? []).map(Number);
  /** @param {number[]} levels */
  const luminanceOf = levels => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => {
    const level = levels[i] / 255;
    return sum + weight * (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
  }, 0.05);
  return [...document.querySelectorAll('body :not(script, option, optgroup, noscript)')].flatMap(node => {
    const hint = node.getAttribute('placeholder');
    if (!hint && ![...node.childNodes].some(child => child instanceof Text && child.data.trim())) return [];
    const styles = [];
    for (let at = /** @type {?Element} */ (node); at; at = at.parentElement) styles.push(getComputedStyle(at));
    const behind = styles.map(style => levelsOf(style.backgroundColor)).find(levels => levels[3] !== 0) ?? [];
    const ink = levelsOf(getComputedStyle(node, hint && '::placeholder').color);
    const opacity = styles.reduce((product, style) => product * Number(style.opacity), ink[3] ?? 1);
    const pair = [behind, behind.map((level, i) => level + (ink[i] - level) * opacity)].map(luminanceOf);
    return [[hint ?? node.textContent, Math.max(...pair) / Math.min(...pair)]];
  });
}

check('All text has a contrast of 4.5, also that of events to come and of a row under the pointer', 'market', async user => {
  await user.scrubTo(55);
  for (const [id, row] of /** @type {const} */ ([['events', -1], ['held', 0], ['held', 1]])) {
    const { x, y } = (await user.rows(id)).at(row) ?? { x: 0, y: 0 };
    await user.page.mouse.move(x, y);
    equal(await user.page.locator(id === 'events' ? '.ahead:hover' : '.row:hover').count(), 1);
    const found = await user.page.evaluate(contrasts);
    ok(found.length > 50);
    deepEqual(found.filter(([, contrast]) => !(contrast >= 4.5)), []);
  }
});

check('The page of a realm follows the chosen agent from map to map', 'realm', async user => {
  const shown = () => user.get('map').inputValue();
  equal(await shown(), 'town');
  await user.scrubTo(0);
  await user.choose('agent', 'Ann');
  const maps = [];
  for (const seconds of [1, 5, 14, 1]) {
    await user.enter('scrub', String(seconds * 20));  // steps a second of this realm
    maps.push(await shown());
    match(await user.text('fact-order'), seconds < 14 ? /cellar\/bed/ : /idle/);
  }
  deepEqual(maps, ['town', 'inn', 'cellar', 'town']);
  await user.choose('map', 'inn');
  equal(await shown(), 'inn');
  doesNotMatch(await user.text('agent'), /Bob/);
  match(await user.text('agent'), /to cellar/);
});
