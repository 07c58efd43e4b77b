// A list of any length whose rows wrap. Only the rows in view exist. The list itself has the focus and a cursor marks
// one of its rows, so it is one stop for Tab, and rows can come and go without taking the focus with them.

/**
 * @typedef {{parts: [className: string, text: string][], attributes: Record<string, string>}} RowContent
 * @typedef {{index: number, down: number}} Anchor An item, and the pixels from the top of the view to its own top.
 */

/** @template {object} Item */
class VirtualList {
  static USUAL_HEIGHT = 23; // pixels, for a row that has not been measured

  /**
   * @param {HTMLElement} box
   * @param {(item: Item, index: number) => RowContent} contentOf
   * @param {(item: Item) => void} choose
   */
  constructor(box, contentOf, choose) {
    this.box = box;
    this.contentOf = contentOf;
    this.choose = choose;
    this.sheet = box.appendChild(element('div', ''));
    /** @type {Item[]} */
    this.items = [];
    /** @type {WeakMap<Item, number>} */
    this.heights = new WeakMap();
    /** Of each item, and then the bottom of the last. */
    this.tops = new Float64Array(1);
    /** @type {Map<Item, {node: HTMLElement, shown: string}>} */
    this.rows = new Map();
    /** @type {Item | undefined} */
    this.cursor = undefined;
    /** @type {Anchor | undefined} Where the next showing is to scroll. */
    this.wanted = undefined;
    this.leftAt = 0;
    this.listen();
  }

  listen() {
    const { box } = this;
    /** @param {Event} event */
    const itemAt = event => [...this.rows].find(([, { node }]) => event.composedPath().includes(node))?.[0];
    // Rows may move between a press and its release.
    /** @type {Item | undefined} */
    let pressed;
    box.addEventListener('pointerdown', event => { pressed = itemAt(event); });
    box.addEventListener('click', event => {
      const item = event.detail > 0 ? pressed : itemAt(event); // A screen reader clicks without pressing.
      if (item) this.choose(this.cursor = item);
    });
    box.addEventListener('keydown', event => {
      if (!event.shiftKey && !isChord(event) && this.items.length > 0 && this.obey(event.key)) event.preventDefault();
    });
  }

  /** @param {string} key */
  obey(key) {
    const { box, items } = this;
    const at = this.cursor ? items.indexOf(this.cursor) : -1;
    if (key === 'Enter' && at >= 0) {
      this.choose(items[at]);
      return true;
    }
    const first = this.indexAt(box.scrollTop);
    const page = Math.max(1, this.indexAt(box.scrollTop + box.clientHeight) - first - 1);
    /** @param {number} rows */
    const by = rows => (at < 0 ? first : Math.max(0, Math.min(items.length - 1, at + rows)));
    /** @type {Record<string, number | undefined>} */
    const moves = {
      ArrowUp: by(-1), ArrowDown: by(1), PageUp: by(-page), PageDown: by(page), Home: 0, End: items.length - 1,
    };
    const index = moves[key];
    if (index === undefined) return false;
    this.cursor = items[index];
    this.reveal(index);
    return true;
  }

  /** @param {number} index */
  reveal(index) {
    const { box } = this;
    // The first showing measures the row.
    for (let pass = 0; pass < 2; ++pass) {
      const down = this.tops[index] - box.scrollTop;
      const room = box.clientHeight - (this.tops[index + 1] - this.tops[index]);
      this.wanted = { index, down: Math.max(0, Math.min(down, room)) };
      this.show();
    }
  }

  /** @param {number} top */
  indexAt(top) {
    return Math.max(0, lastBy(top, this.items.length, i => this.tops[i]));
  }

  /** @returns {Anchor} */
  get anchor() {
    const index = this.indexAt(this.box.scrollTop);
    return { index, down: this.tops[index] - this.box.scrollTop };
  }

  /** Whether somebody has scrolled it since it was last shown. */
  get wasScrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.box;
    return Math.abs(scrollTop - Math.min(this.leftAt, scrollHeight - clientHeight)) > 1;
  }

  /**
   * The item at the top of a scrolled list stays there, if it is among the new ones.
   * @param {Item[]} items
   */
  setItems(items) {
    const { index, down } = this.anchor;
    const kept = this.box.scrollTop > 0 ? items.indexOf(this.items[index]) : -1;
    this.items = items;
    this.tops = new Float64Array(items.length + 1);
    this.addUpHeights(0);
    this.wanted = kept < 0 ? undefined : { index: kept, down };
  }

  /** @param {number} first */
  addUpHeights(first) {
    const { items, tops, heights } = this;
    for (let i = first; i < items.length; ++i) tops[i + 1] = tops[i] + (heights.get(items[i]) ?? VirtualList.USUAL_HEIGHT);
    this.sheet.style.height = `${tops[items.length]}px`;
  }

  /** Measuring a row moves those after it, so the list is scrolled to keep its anchor still. */
  show() {
    const { box, items, tops } = this;
    const { index, down } = this.wanted ?? this.anchor;
    const height = box.clientHeight;
    this.wanted = undefined;
    for (let isSettled = false; !isSettled;) {
      const top = Math.max(0, Math.min(tops[index] - down, tops[items.length] - height));
      // Half a view more each way, since a browser scrolls before it tells the page.
      const first = this.indexAt(top - height / 2);
      const shown = items.slice(first, this.indexAt(top + 1.5 * height) + 1);
      this.sheet.style.paddingTop = `${tops[first]}px`;
      isSettled = true;
      this.place(shown, first).forEach((node, i) => {
        const measured = node.offsetHeight || VirtualList.USUAL_HEIGHT;
        isSettled &&= this.heights.has(shown[i]) && Math.abs(measured - (tops[first + i + 1] - tops[first + i])) < 1;
        this.heights.set(shown[i], measured);
      });
      if (!isSettled) this.addUpHeights(first);
      else if (Math.abs(box.scrollTop - top) >= 1) box.scrollTop = top;
    }
    this.leftAt = box.scrollTop;
  }

  /**
   * Makes these the rows. One that is there already is left alone, as somebody may be pressing it.
   * @param {Item[]} shown
   * @param {number} first
   */
  place(shown, first) {
    const { box, rows, sheet } = this;
    for (const [item, { node }] of rows) {
      if (shown.includes(item)) continue;
      node.remove();
      rows.delete(item);
    }
    if (!this.cursor || !rows.has(this.cursor)) box.removeAttribute('aria-activedescendant');
    return shown.map((item, i) => {
      const row = rows.get(item) ?? { node: element('div', ''), shown: '' };
      rows.set(item, row);
      const { node } = row;
      if (sheet.children[i] !== node) sheet.insertBefore(node, sheet.children[i] ?? null);
      const { parts, attributes } = this.contentOf(item, first + i);
      const all = { ...attributes, id: `${box.id}-${first + i}`, 'aria-selected': String(item === this.cursor) };
      for (const [name, value] of Object.entries(all)) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
      if (item === this.cursor) box.setAttribute('aria-activedescendant', node.id);
      if (row.shown !== parts.join()) {
        const spans = parts.filter(([, text]) => text).map(([className, text]) => element('span', className, text));
        node.replaceChildren(...spans.flatMap((span, at) => (at > 0 ? [' ', span] : span)));
        row.shown = parts.join();
      }
      return node;
    });
  }
}
