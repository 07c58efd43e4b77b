// Reads a list of agents into typed arrays, which is many times as quick as making an object for each.

/** @import { Codec } from './types.js' */

/**
 * @param {import('./memory.js').Memory} memory
 * @param {Codec} record
 */
export function columnsOf(memory, record) {
  /** @type {WeakMap<object, Record<string, ArrayBuffer>>} */
  const buffersOf = new WeakMap();
  const fields = record.fields ?? [];

  /**
   * @param {object} owner
   * @param {string[]} names
   * @param {number} list
   */
  return (owner, names, list) => {
    const [data, count] = [memory.view.getUint32(list, true), memory.view.getUint32(list + 4, true)];
    const buffers = buffersOf.get(owner) ?? {};
    buffersOf.set(owner, buffers);
    /** @type {Record<string, unknown>} */
    const columns = { count };
    for (const name of names) {
      const field = fields.find(each => each.member.name === name);
      if (!field) throw new TypeError(`an agent has no field ${name}; it has ${fields.map(each => each.member.name).join(', ')}`);
      const { size, letter } = field.codec;
      if (!(buffers[name]?.byteLength >= count * size)) buffers[name] = new ArrayBuffer(2 * count * size);
      // Bits are copied, in the widest unit that divides the field.
      const Units = size % 4 === 0 ? Uint32Array : Uint8Array;
      const unit = Units.BYTES_PER_ELEMENT;
      const [from, to] = [new Units(/** @type {ArrayBuffer} */ (memory.view.buffer)), new Units(buffers[name])];
      const [width, stride] = [size / unit, record.size / unit];
      for (let index = 0, at = (data + field.offset) / unit; index < count; ++index, at += stride) {
        for (let part = 0; part < width; ++part) to[index * width + part] = from[at + part];
      }
      const Column = letter === 'j' ? BigUint64Array : unit === 1 ? Uint8Array : Float32Array;
      columns[name] = new Column(buffers[name], 0, count * size / Column.BYTES_PER_ELEMENT);
    }
    return columns;
  };
}
