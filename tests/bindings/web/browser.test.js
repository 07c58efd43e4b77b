// The playground and the Phaser example in Chromium. This folder has both, as static files.
// CHROMIUM is the browser's path, and SCREENSHOTS a folder for pictures of them.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { createServer } from 'http-server';

// Its types take it for the server that it holds.
const { server } = /** @type {{ server: import('node:http').Server }} */ (/** @type {unknown} */ (createServer({ root: '.' })));
server.listen(0, '127.0.0.1');
await once(server, 'listening');
const site = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--enable-unsafe-swiftshader'] });
after(() => browser.close().then(() => server.close()));

/**
 * @param {string} name
 * @param {string} path
 * @param {(page: import('playwright-core').Page) => Promise<void>} use
 */
function onPage(name, path, use) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    /** @type {string[]} */
    const faults = [];
    page.on('pageerror', error => faults.push(error.message));
    page.on('console', message => message.type() === 'error' && faults.push(message.text()));
    page.on('request', request => /^(blob:|data:)/.test(request.url()) || request.url().startsWith(site) || faults.push(request.url()));
    await page.goto(`${site}/${path}/`);
    try {
      await use(page);
    } finally {
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name.split(':')[0]}.png` });
      assert.deepEqual(faults, []);
    }
    await page.close();
  });
}

onPage('playground-guard: the first example plays at once, and can be paused', 'playground', async page => {
  await page.selectOption('#speed', '16');
  await page.locator('#events li', { hasText: 'Thief item_taken' }).first().waitFor();
  const picture = () => page.locator('#view').screenshot();
  await page.click('#pause');
  const [time, still] = [await page.textContent('#clock'), await picture()];
  assert.deepEqual([await picture(), await page.textContent('#clock')], [still, time]);
  await page.click('#pause');
  await page.locator('#events li', { hasText: 'Robot seen' }).first().waitFor();
  assert.notDeepEqual(await picture(), still);
});

onPage('playground-mistake: it is marked on its line, and the last good scene plays on', 'playground', async page => {
  await page.locator('#lines div').first().waitFor();
  const good = await page.inputValue('#text');
  const line = good.slice(0, good.indexOf('run_speed')).split('\n').length;
  await page.fill('#text', good.replace('run_speed', 'run_sped'));
  assert.equal(await page.textContent('#lines .error'), String(line));
  assert.match(await page.textContent('#status') ?? '', /last scene/);
  await page.reload();
  await page.locator('#problems button', { hasText: 'run_speed' }).click();
  assert.equal(await page.locator('#text').evaluate((/** @type {HTMLTextAreaElement} */ text) => (
    text.value.slice(text.selectionStart, text.selectionStart + 8))), 'run_sped');
  page.on('dialog', dialog => dialog.accept());
  await page.click('#revert');
  assert.deepEqual([await page.inputValue('#text'), await page.locator('#lines .error').count()], [good, 0]);
  await page.fill('#text', good.replace('run_speed', 'run_sped'));
  await page.locator('#problems button').click();
});

onPage('playground-text: names and lines stay text', 'playground', async page => {
  const hostile = '<img src=x onerror=alert(1)>';
  await page.locator('#lines div').first().waitFor();
  await page.fill('#text', `[[agents]]\nname = "${hostile}"\nposition = [0, 0]\norder = "say ${hostile}"`);
  await page.locator('#events li', { hasText: `${hostile} said: text "${hostile}"` }).waitFor();
  await page.fill('#text', `"${hostile}" = 1`);
  await page.locator('#problems', { hasText: hostile }).waitFor();
  assert.equal(await page.locator('img').count(), 0);
});

onPage('playground-village: a realm has a choice of files and of maps', 'playground', async page => {
  await page.selectOption('#example', 'village');
  assert.equal(await page.inputValue('#map'), 'outdoors');
  await page.selectOption('#file', 'village/inn.toml');
  const inn = await page.inputValue('#text');
  await page.fill('#text', `nonsense\n${inn}`);
  assert.equal(await page.textContent('#lines .error'), '1');
  await page.fill('#text', inn);
  await page.locator('#lines .error').waitFor({ state: 'detached' });
  await page.selectOption('#speed', '16');
  await page.locator('#events li', { hasText: 'changed_map' }).first().waitFor();
});

onPage('phaser: the farmer walks to a click, and not into the pond', 'phaser', async page => {
  const canvas = page.locator('canvas');
  /** @type {(position: { x: number, y: number }, news: string) => Promise<void>} */
  const send = async (position, news) => {
    // Phaser takes no clicks until it has loaded its files.
    while (await page.textContent('#news') !== news) await canvas.click({ position, delay: 300 });
  };
  await send({ x: 320, y: 336 }, 'There is no way there.');
  await send({ x: 400, y: 176 }, 'The farmer has arrived.');
});
