// The module's memory, and what a call borrows of it.

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Memory {
  /** @param {import('./types.js').Module} module */
  constructor(module) {
    this.module = module;
    this.lastBytes = module.HEAPU8;
    this.lastView = new DataView(module.HEAPU8.buffer);
    /** What to undo as the calls that are under way end. @type {(() => void)[]} */
    this.undoings = [];
  }

  /** It is another after the memory has grown, so it must not be kept over a call or an allocation. */
  get view() {
    if (this.lastBytes !== this.module.HEAPU8) {
      this.lastBytes = this.module.HEAPU8;
      this.lastView = new DataView(this.lastBytes.buffer);
    }
    return this.lastView;
  }

  /** Zeroed, and freed when the call ends. @param {number} size */
  allocate(size) {
    const at = size < 2 ** 31 ? this.module._calloc(Math.max(size, 1), 1) >>> 0 : 0;
    if (at === 0) throw new RangeError(`there is no memory for ${size} bytes`);
    this.undoings.push(() => this.module._free(at));
    return at;
  }

  /** With a zero after them. @param {Uint8Array | string} bytes */
  copyIn(bytes) {
    const encoded = typeof bytes === 'string' ? encoder.encode(bytes) : bytes;
    const at = this.allocate(encoded.length + 1);
    this.module.HEAPU8.set(encoded, at);
    return { at, count: encoded.length };
  }

  /** @param {number} at */
  textAt(at) {
    const bytes = this.module.HEAPU8;
    return at === 0 ? '' : decoder.decode(bytes.subarray(at, bytes.indexOf(0, at)));
  }

  /**
   * @template T
   * @param {() => T} call
   */
  within(call) {
    const outer = this.undoings.length;
    try {
      return call();
    } finally {
      for (const undo of this.undoings.splice(outer)) undo();
    }
  }
}
