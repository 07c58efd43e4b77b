// Uses the replay page as a person does: through its controls, its text and its pixels. It runs before the page's own
// script, and takes over the display's clock, so that no check depends on how fast the machine is.

const user = (() => {
  const get = id => document.getElementById(id);
  let due = [];
  let now = 0;
  window.requestAnimationFrame = callback => due.push(callback);

  function frames(count = 1) {
    for (let i = 0; i < count; ++i) {
      now += 1000 / 60;
      for (const callback of due.splice(0)) callback(now);
    }
  }

  function onCanvas(Type, name, { x, y }, more = {}) {
    const { left, top } = get('view').getBoundingClientRect();
    get('view').dispatchEvent(new Type(name, { clientX: left + x, clientY: top + y, pointerId: 1, ...more }));
    frames();
  }

  function set(id, property, value) {
    get(id)[property] = value;
    for (const type of ['input', 'change']) get(id).dispatchEvent(new Event(type, { bubbles: true }));
    frames();
  }

  return {
    frames,
    text: id => get(id).textContent,
    seconds: () => parseFloat(get('clock').textContent),
    rows: id => [...get(id).querySelectorAll('.row')],
    enter: (id, value) => set(id, 'value', value),
    tick: (id, checked) => set(id, 'checked', checked),
    scrubTo: seconds => set('scrub', 'value', 60 * seconds),
    scroll: (place, deltaY) => onCanvas(WheelEvent, 'wheel', place, { deltaY }),
    press(target) {
      (get(target) ?? target).click();
      frames();
    },
    key(key) {
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key }));
      frames();
    },
    drag(from, to) {
      onCanvas(PointerEvent, 'pointerdown', from);
      onCanvas(PointerEvent, 'pointermove', to);
      onCanvas(PointerEvent, 'pointerup', to);
    },
    click(place) { this.drag(place, place); },
    colourAt: ({ x, y }) => [...get('view').getContext('2d').getImageData(x, y, 1, 1).data.slice(0, 3)],

    /** The middle, the left edge and the number of the pixels of about this colour. */
    find([red, green, blue]) {
      const { width, height } = get('view');
      const { data } = get('view').getContext('2d').getImageData(0, 0, width, height);
      const found = { x: 0, y: 0, left: Infinity, count: 0 };
      for (let at = 0; at < data.length; at += 4) {
        if (Math.abs(data[at] - red) + Math.abs(data[at + 1] - green) + Math.abs(data[at + 2] - blue) > 5) continue;
        found.x += at / 4 % width;
        found.y += Math.floor(at / 4 / width);
        found.left = Math.min(found.left, at / 4 % width);
        ++found.count;
      }
      return { ...found, x: found.x / found.count, y: found.y / found.count };
    },
  };
})();

function expect(actual, wanted, margin) {
  const holds = margin === undefined ? actual === wanted : Math.abs(actual - wanted) <= margin;
  if (!holds) throw new Error(`got ${actual}, wanted ${wanted}\n${new Error().stack.split('\n')[2]}`);
}

/** A check may return a remark. */
function runChecks(checks) {
  const lines = [];
  addEventListener('error', event => lines.push(`FAILED with an error in the page: ${event.message}`));
  addEventListener('load', () => {
    user.frames();
    for (const [name, check] of Object.entries(checks)) {
      try {
        lines.push(`passed: ${name} ${check() ?? ''}`);
      } catch (error) {
        lines.push(`FAILED: ${name}: ${error.message}`);
      }
    }
    document.body.replaceChildren(Object.assign(document.createElement('pre'), { id: 'verdict', textContent: lines.join('\n') }));
  });
}
