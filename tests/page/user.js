// Uses a replay page as a person does: with the browser's own key presses, clicks and touches, and by its text and its
// pixels. It takes over the display's clock, so that no check depends on how fast the machine is.
// Each of the other scripts is run as: node SCRIPT CHROMIUM, in the folder to which pages.cpp has written.
const assert = require('node:assert/strict');
const { after, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { chromium } = require('playwright-core');

/**
 * @typedef {{x: number, y: number}} Pixel From the corner of the map.
 * @typedef {{showFrames: (count: number, afterEach?: () => void) => Promise<void>}} Display
 */

const executablePath = process.argv[2];
const STEPS_PER_SECOND = 60;
const HOSTILE = '</script><img src=x onerror="document.title=\'pwned\'">&amp; Zo\u00eb';
const Seen = {
  courier: [230, 159, 0], cone: [243, 229, 187], lockedDoor: [215, 35, 55], openDoor: [60, 165, 90],
  floor: [244, 241, 234], wall: [59, 64, 72], obstacle: [122, 106, 92], link: [190, 50, 150], mud: [192, 166, 138],
  lowestFloor: [196, 189, 176], stuckMark: [255, 138, 148], delayedMark: [242, 182, 60],
};

/** Runs in the page, before its own script. */
function takeOverClock() {
  const realFrame = window.requestAnimationFrame.bind(window);
  /** @type {FrameRequestCallback[]} */
  const due = [];
  let now = 0;
  window.requestAnimationFrame = callback => due.push(callback);
  /** @type {Display} */
  const display = {
    async showFrames(count, afterEach) {
      await new Promise(realFrame); // Scrolling and resizing are reported with a real one.
      for (let i = 0; i < count; ++i) {
        now += 1000 / 60;
        for (const callback of due.splice(0)) callback(now);
        afterEach?.();
      }
    },
  };
  Object.assign(window, display);
}

class User {
  /** @param {import('playwright-core').Page} page */
  constructor(page) {
    this.page = page;
  }

  frames(count = 1) {
    return this.page.evaluate(frames => /** @type {Window & typeof globalThis & Display} */ (window).showFrames(frames), count);
  }

  /** @param {string} id */
  get(id) { return this.page.locator(`#${id}`); }

  /** @param {string} id */
  async text(id) { return await this.get(id).textContent() ?? ''; }

  async seconds() { return parseFloat(await this.text('clock')); }

  /** @param {string} id */
  async box(id) { return await this.get(id).boundingBox() ?? assert.fail(`${id} does not show`); }

  /** @param {string} id Of a drop-down list. */
  choice(id) { return this.get(id).locator(':checked').textContent(); }

  focused() { return this.page.evaluate(() => document.activeElement?.id); }

  /**
   * The rows of a list that are wholly in view, and where their middles are in the window.
   * @param {string} id
   */
  rows(id) {
    return this.get(id).evaluate(list => [...list.querySelectorAll('.row')].flatMap(row => {
      const [view, { top, bottom, left, right }] = [list, row].map(node => node.getBoundingClientRect());
      const isInView = top >= view.top - 1 && bottom <= view.bottom + 1;
      const isCursor = row.id === list.getAttribute('aria-activedescendant');
      return isInView ? { text: row.textContent, x: (left + right) / 2, y: (top + bottom) / 2, isCursor } : [];
    }));
  }

  /** @param {string} id */
  async lines(id) { return (await this.rows(id)).map(row => row.text); }

  /** @param {string[]} keys */
  async key(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  /** @param {string} id */
  async press(id) {
    const { x, y, width, height } = await this.box(id);
    await this.pressAt({ x: x + width / 2, y: y + height / 2 });
  }

  /**
   * With a finger, if the screen takes one.
   * @param {{x: number, y: number}} place In the window.
   */
  async pressAt({ x, y }) {
    if (await this.page.evaluate(() => navigator.maxTouchPoints > 0)) await this.page.touchscreen.tap(x, y);
    else await this.page.mouse.click(x, y);
    await this.frames();
  }

  /**
   * @param {string} id
   * @param {string} text
   */
  async enter(id, text) {
    await this.get(id).fill(text);
    await this.get(id).blur();
    await this.frames();
  }

  /**
   * @param {string} id
   * @param {string} label
   */
  async choose(id, label) {
    await this.get(id).selectOption({ label });
    await this.frames();
  }

  /** @param {number} seconds */
  scrubTo(seconds) { return this.enter('scrub', String(Math.round(seconds * STEPS_PER_SECOND))); }

  /** @param {Pixel} pixel */
  async inWindow({ x, y }) {
    const view = await this.box('view');
    return { x: view.x + x, y: view.y + y };
  }

  /** @param {Pixel} pixel */
  async click(pixel) { await this.pressAt(await this.inWindow(pixel)); }

  /** @param {Pixel} pixel */
  async pointAt(pixel) {
    const { x, y } = await this.inWindow(pixel);
    await this.page.mouse.move(x, y);
  }

  /**
   * Drags a finger down a list, and holds it still before lifting it, so that the list does not coast.
   * @param {string} id
   * @param {number} down Pixels.
   */
  async swipe(id, down) {
    const { x, y, width, height } = await this.box(id);
    const session = await this.page.context().newCDPSession(this.page);
    for (const [i, share] of [-0.5, -0.2, 0.2, 0.5, 0.5].entries()) {
      const touchPoints = [{ x: x + width / 2, y: y + height / 2 + share * down }];
      await session.send('Input.dispatchTouchEvent', { type: i === 0 ? 'touchStart' : 'touchMove', touchPoints });
      await this.frames();
    }
    await this.page.waitForTimeout(200);
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await this.frames();
  }

  /** @param {Pixel} pixel */
  colourAt(pixel) {
    return this.get('view').evaluate((/** @type {HTMLCanvasElement} */ canvas, { x, y }) => (
      [...canvas.getContext('2d')?.getImageData(x, y, 1, 1).data.slice(0, 3) ?? []]), pixel);
  }

  /**
   * Whether a body of this colour is in the middle of the map. The line that shows its facing may cover one pixel.
   * @param {number[]} colour
   */
  async isCentredOn(colour) {
    const { width, height } = await this.box('view');
    const seen = await Promise.all([[-3, -3], [-3, 3], [3, -3], [3, 3]].map(([right, down]) => (
      this.colourAt({ x: width / 2 + right, y: height / 2 + down }))));
    return seen.filter(levels => levels.join() === colour.join()).length >= 3;
  }

  /**
   * The middle, the two sides and the number of a canvas's pixels of about this colour.
   * @param {number[]} colour
   */
  find(colour, id = 'view') {
    return this.get(id).evaluate((/** @type {HTMLCanvasElement} */ canvas, [red, green, blue]) => {
      const { width, height } = canvas;
      const data = canvas.getContext('2d')?.getImageData(0, 0, width, height).data ?? [];
      const found = { x: 0, y: 0, left: Infinity, right: -Infinity, count: 0 };
      for (let at = 0; at < data.length; at += 4) {
        if (Math.abs(data[at] - red) + Math.abs(data[at + 1] - green) + Math.abs(data[at + 2] - blue) > 5) continue;
        found.x += at / 4 % width;
        found.y += Math.floor(at / 4 / width);
        found.left = Math.min(found.left, at / 4 % width);
        found.right = Math.max(found.right, at / 4 % width);
        ++found.count;
      }
      return { ...found, x: found.x / found.count, y: found.y / found.count };
    }, colour);
  }

  /**
   * Between the metres and the pixels of a map of this size, while all of it is in view.
   * @param {number} width
   * @param {number} height
   */
  async mapOf(width, height) {
    const view = await this.box('view');
    const margin = Math.min(44, 0.08 * Math.min(view.width, view.height));
    const scale = Math.min((view.width - 2 * margin) / width, (view.height - 2 * margin) / height);
    /** @type {(x: number, y: number) => Pixel} */
    const place = (x, y) => ({ x: view.width / 2 + (x - width / 2) * scale, y: view.height / 2 + (y - height / 2) * scale });
    /** @type {(x: number, y: number, colour: number[]) => Promise<boolean>} */
    const shows = async (x, y, colour) => (await this.colourAt(place(x, y))).every((level, i) => Math.abs(level - colour[i]) <= 2);
    return { scale, place, shows };
  }
}

/** @param {string} name Of one of the pages in pages.cpp. */
const addressOf = name => pathToFileURL(`${name}.html`).href;

const browser = chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--disable-smooth-scrolling'] });
after(async () => (await browser).close());

/** @type {Map<string, import('playwright-core').Page>} A window of each size, since opening one takes a while. */
const windows = new Map();

/**
 * A test on a page that has just been opened. It starts paused, as for one who has asked for less motion.
 * @param {string} title
 * @param {string} name Of the page.
 * @param {(user: User, context: import('node:test').TestContext) => Promise<void>} body
 * @param {number[]} [phone] The width and the height of a touch screen.
 */
function check(title, name, body, phone) {
  test(title, async context => {
    const [width, height] = phone ?? [1280, 800];
    const key = `${width} ${height}`;
    const page = windows.get(key)
      ?? await (await browser).newPage({ viewport: { width, height }, hasTouch: Boolean(phone), isMobile: Boolean(phone) });
    if (!windows.has(key)) await page.addInitScript(takeOverClock);
    windows.set(key, page);
    /** @type {Error[]} */
    const errors = [];
    page.removeAllListeners('pageerror').on('pageerror', error => errors.push(error));
    await page.emulateMedia({ reducedMotion: 'reduce' });
    if (!phone) await page.mouse.move(0, 0);
    await page.goto(addressOf(name));
    const user = new User(page);
    await user.frames();
    await body(user, context).finally(() => assert.deepEqual(errors, []));
  });
}

/**
 * @param {number} actual
 * @param {number} wanted
 * @param {number} margin
 */
function assertNear(actual, wanted, margin) {
  assert.ok(Math.abs(actual - wanted) <= margin, `got ${actual}, wanted ${wanted} within ${margin}`);
}

module.exports = { HOSTILE, Seen, User, addressOf, assertNear, check };
