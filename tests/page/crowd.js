// A long recording of many agents.
const { equal, ok } = require('node:assert/strict');
const { assertNear, check } = require('./user.js');

/** Runs in the page. The milliseconds that each frame of a second takes. */
async function timeFrames() {
  const pen = /** @type {HTMLCanvasElement} */ (document.getElementById('view')).getContext('2d');
  /** @type {number[]} */
  const ends = [];
  await /** @type {Window & typeof globalThis & import('./user.js').Display} */ (window).showFrames(60, () => {
    pen?.getImageData(0, 0, 1, 1); // Waits for the painting.
    ends.push(performance.now());
  });
  return ends.slice(1).map((end, i) => end - ends[i]);
}

check('Two minutes of 500 agents make a page of a few megabytes, which plays at any point', 'crowd', async (user, context) => {
  equal(await user.text('summary'), '500 agents, 120.0 s');
  const megabytes = await user.get('recording').evaluate(node => node.textContent.length / 1e6);
  ok(megabytes < 8);
  /** @type {number[]} */
  const costs = [];
  for (const start of [0, 60, 118]) {
    await user.scrubTo(start);
    ok(await user.page.locator('.row').count() < 60);
    await user.press('play');
    costs.push(...await user.page.evaluate(timeFrames));
    assertNear(await user.seconds(), start + 1, 0.06);
  }
  // The time is for people to read; a check on it would fail on a busy machine.
  costs.sort((a, b) => a - b);
  const [median, high] = [0.5, 0.95].map(share => costs[Math.floor(share * costs.length)].toFixed(1));
  context.diagnostic(`${megabytes.toFixed(1)} MB; ms a frame: median ${median}, 95th percentile ${high}`);
});
