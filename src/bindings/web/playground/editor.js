// The text on the left, with its mistakes marked on their lines and listed below.

/** @import { Problem } from './npc/npc.js' */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 */
export function element(tag, text, className = '') {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} choices With only one, it is hidden.
 */
export function offer(select, choices) {
  const chosen = select.value;
  select.replaceChildren(...choices.map(choice => new Option(choice, choice, false, choice === chosen)));
  if (select.parentElement) select.parentElement.hidden = choices.length < 2;
}

export class Editor {
  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.text = byId('text', HTMLTextAreaElement);
    this.lines = byId('lines', HTMLElement);
    this.file = byId('file', HTMLSelectElement);
    /** By path. The first is the scene. @type {Record<string, string>} */
    this.files = {};
    /** @type {Problem[]} */
    this.problems = [];
    this.text.addEventListener('input', () => {
      this.files[this.file.value] = this.text.value;
      this.mark();
      onEdit();
    });
    this.text.addEventListener('scroll', () => { this.lines.style.top = `${-this.text.scrollTop}px`; });
    this.file.addEventListener('change', () => this.show());
  }

  /** @param {Record<string, string>} files */
  open(files) {
    this.files = files;
    offer(this.file, Object.keys(files));
    this.show();
  }

  show() {
    this.text.value = this.files[this.file.value];
    this.text.scrollTop = 0;
    this.mark();
  }

  mark() {
    const rows = this.text.value.split('\n').map((_, index) => element('div', String(index + 1)));
    for (const { file, line, severity } of this.problems) {
      const row = file === this.file.value ? rows[Math.min(line, rows.length) - 1] : undefined;
      if (row && row.className !== 'error') row.className = severity;
    }
    const fragment = document.createDocumentFragment();
    for (const row of rows) fragment.append(row);
    this.lines.replaceChildren(fragment);
  }

  /** @param {Problem[]} problems */
  report(problems) {
    this.problems = problems;
    this.mark();
    byId('problems', HTMLElement).replaceChildren(...problems.map(problem => {
      const where = problem.line > 0 ? `${problem.file}:${problem.line}` : problem.file;
      const button = element('button', `${where}: ${problem.severity}: ${problem.message}`, problem.severity);
      button.addEventListener('click', () => this.goTo(problem));
      const item = element('li', '');
      item.append(button);
      return item;
    }));
  }

  /** @param {Problem} problem */
  goTo({ file, line, column }) {
    if (Object.hasOwn(this.files, file) && file !== this.file.value) {
      this.file.value = file;
      this.show();
    }
    const lines = this.text.value.split('\n');
    const row = Math.max(0, Math.min(line, lines.length) - 1);
    // A column counts characters, and a selection their halves.
    const before = [...lines.slice(0, row), [...lines[row]].slice(0, Math.max(column - 1, 0)).join('')].join('\n');
    this.text.focus();
    this.text.setSelectionRange(before.length, before.length);
    this.text.scrollTop = row / lines.length * this.text.scrollHeight - this.text.clientHeight / 2;
  }
}
