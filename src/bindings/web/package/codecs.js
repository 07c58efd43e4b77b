// Converts between JavaScript's values and the structs of the C interface, as the table describes them.

/** @import { Codec, Table, Type } from './types.js' */
/** @import { Memory } from './memory.js' */

/** Of values inside each other. Orders nest far less, so a value that goes deeper holds itself. */
const DEEPEST = 128;

/** A value of the wrong shape. Each level on the way out puts its name in front. */
export class Misfit extends TypeError {
  path = '';
}

/**
 * @param {string} wanted
 * @param {unknown} value
 * @returns {never}
 */
export function expected(wanted, value) {
  const found = typeof value === 'string' ? JSON.stringify(value.slice(0, 40))
    : Array.isArray(value) ? 'an array' : typeof value === 'object' && value ? 'an object' : String(value).slice(0, 40);
  throw new Misfit(`is ${found}; expected ${wanted}`);
}

let depth = 0;

/**
 * @param {string} name
 * @param {Codec} codec
 * @param {number} at
 * @param {unknown} value
 */
export function writePart(name, codec, at, value) {
  try {
    if (++depth > DEEPEST) throw new Misfit('is nested too deeply, or holds itself');
    codec.write(at, value);
  } catch (error) {
    if (error instanceof Misfit) error.path = (name + error.path).slice(0, 200);
    throw error;
  } finally {
    --depth;
  }
}

/**
 * @param {number} offset
 * @param {number} align
 */
const aligned = (offset, align) => Math.ceil(offset / align) * align;

/** @type {Record<string, [size: 1 | 2 | 4, lowest: number]>} */
const INTEGERS = { byte: [1, 0], uint16: [2, 0], uint32: [4, 0], size: [4, 0], int: [4, -(2 ** 31)] };

export class Codecs {
  /**
   * @param {Memory} memory
   * @param {Table} table
   * @param {{ handle(type: Type): Codec, callback(type: Type): Codec, parseOrder(text: string): unknown }} objects
   */
  constructor(memory, table, objects) {
    this.memory = memory;
    this.types = table.types;
    this.objects = objects;
    /** An id's kind is in the bits above its 64, so that a target knows it. An agent's are zero. */
    this.idKinds = Object.values(table.types).filter(type => type.kind === 'id').map(type => type.name);
    /** @type {Map<string, Codec>} */
    this.made = new Map();
  }

  /**
   * @param {string} name
   * @returns {Codec}
   */
  of(name) {
    let codec = this.made.get(name);
    if (!codec) this.made.set(name, codec = this.make(this.types[name]));
    return codec;
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  make(type) {
    switch (type.name) {
      case 'Point': return this.point(this.record(type));
      case 'Waypoint': return takingAlso(this.record(type), given => (given?.x === undefined ? given : { position: given }));
      case 'Value': return this.value(this.record(type));
      case 'Target': return this.target(type);
      case 'Order': return takingAlso(this.tagged(type), given => (
        typeof given === 'string' ? this.objects.parseOrder(given) : given));
      default:
    }
    switch (type.kind) {
      case 'scalar': return this.scalar(type.name);
      case 'text': return this.text();
      case 'enum': return this.enumeration(type);
      case 'id': return this.id(type);
      case 'record': return this.record(type);
      case 'variant': return this.tagged(type);
      case 'array': return this.array(type);
      case 'optional': return this.optional(type);
      case 'handle': return this.objects.handle(type);
      case 'callback': return this.objects.callback(type);
      default: return this.list(type);
    }
  }

  /**
   * @param {string} name
   * @returns {Codec}
   */
  scalar(name) {
    const { memory } = this;
    /** @param {unknown} value */
    const number = value => (typeof value === 'number' ? value : expected('a number', value));
    if (name === 'bool') {
      return { size: 1, align: 1, letter: 'i', read: at => memory.view.getUint8(at) !== 0,
        write: (at, value = false) => memory.view.setUint8(at, Number(
          typeof value === 'boolean' ? value : expected('true or false', value))) };
    }
    if (name === 'float') {
      return { size: 4, align: 4, letter: 'f', read: at => memory.view.getFloat32(at, true),
        write: (at, value = 0) => memory.view.setFloat32(at, number(value), true) };
    }
    if (name === 'double') {
      return { size: 8, align: 8, letter: 'd', read: at => memory.view.getFloat64(at, true),
        write: (at, value = 0) => memory.view.setFloat64(at, number(value), true) };
    }
    if (name === 'uint64') {
      return { size: 8, align: 8, letter: 'j', read: at => memory.view.getBigUint64(at, true),
        write(at, value = 0) {
          const whole = typeof value === 'bigint' || Number.isSafeInteger(value) ? BigInt(value) : -1n;
          if (BigInt.asUintN(64, whole) !== whole) expected('a whole number of 64 bits, from 0', value);
          memory.view.setBigUint64(at, whole, true);
        } };
    }
    const [size, lowest] = INTEGERS[name];
    const highest = lowest + 256 ** size - 1;
    const word = /** @type {'Int32'} */ (`${lowest < 0 ? 'Int' : 'Uint'}${8 * size}`);
    return { size, align: size, letter: 'i', read: at => memory.view[`get${word}`](at, true),
      write(at, value = 0) {
        if (!Number.isInteger(value) || value < lowest || value > highest) {
          expected(`a whole number from ${lowest} to ${highest}`, value);
        }
        memory.view[`set${word}`](at, value, true);
      } };
  }

  /** @returns {Codec} */
  text() {
    const pointer = this.of('size');
    return { size: 4, align: 4, letter: 'i', read: at => this.memory.textAt(pointer.read(at)),
      write: (at, value = '') => pointer.write(at, this.memory.copyIn(
        typeof value === 'string' && !value.includes('\0') ? value : expected('text with no NUL in it', value)).at) };
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  enumeration(type) {
    const byte = this.of('byte');
    const words = type.members.map(member => member.name);
    return { ...byte, read: at => words[byte.read(at)],
      write: (at, value = words[0]) => byte.write(at,
        words.includes(value) ? words.indexOf(value) : expected(`one of ${words.join(', ')}`, value)) };
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  id(type) {
    const bits = this.of('uint64');
    const mark = BigInt(this.idKinds.indexOf(type.name)) << 64n;
    return { ...bits,
      read(at) {
        const value = bits.read(at);
        return value === 0n ? value : value | mark;
      },
      write(at, value = 0n) {
        if (typeof value !== 'bigint' || (value !== 0n && value >> 64n << 64n !== mark)) expected(`one ${type.name}`, value);
        bits.write(at, BigInt.asUintN(64, value));
      } };
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  record(type) {
    let size = 0;
    const fields = type.members.map(member => {
      const codec = this.of(member.type);
      size = aligned(size, codec.align) + codec.size;
      return { member, codec, offset: size - codec.size };
    });
    const align = Math.max(1, ...fields.map(field => field.codec.align));
    const names = type.members.map(member => member.name);
    // A game's own vectors may have more in them, but may lack nothing.
    const isVector = type.name.startsWith('Vec');
    return { size: aligned(Math.max(size, 1), align), align, fields,
      read(at) {
        /** @type {Record<string, unknown>} */
        const value = {};
        for (const { member, codec, offset } of fields) value[member.name] = codec.read(at + offset);
        return value;
      },
      write(at, value) {
        if (value !== undefined && (typeof value !== 'object' || !value || Array.isArray(value))) {
          expected(`an object with ${names.join(', ')}`, value);
        }
        const stray = isVector ? undefined : Object.keys(value ?? {}).find(key => !names.includes(key));
        if (stray) throw new Misfit(`has no field ${JSON.stringify(stray)}; it has ${names.join(', ')}`);
        for (const { member, codec, offset } of fields) {
          const given = value?.[member.name];
          const lacking = isVector && value ? null : member.usual ?? undefined;
          writePart(`.${member.name}`, codec, at + offset, given === undefined ? lacking : given);
        }
      } };
  }

  /**
   * @param {Codec} record
   * @returns {Codec}
   */
  point(record) {
    return { ...record,
      read(at) {
        const { x, y, z, hasHeight } = record.read(at);
        return hasHeight ? { x, y, z } : { x, y };
      },
      write(at, value = { x: 0, y: 0 }) {
        if (value?.x === undefined || value.y === undefined) expected('a point, as { x, y } or { x, y, z }', value);
        record.write(at, { x: value.x, y: value.y, z: value.z, hasHeight: value.z !== undefined });
      } };
  }

  /**
   * @param {Codec} record
   * @returns {Codec}
   */
  value(record) {
    return { ...record,
      read(at) {
        const { kind, number, text, target } = record.read(at);
        const aim = typeof target === 'string' ? { name: target } : target;
        return { nothing: null, number, truth: number !== 0, text, target: aim }[/** @type {'text'} */ (kind)];
      },
      write(at, value = null) {
        if (typeof value === 'number') return record.write(at, { kind: 'number', number: value });
        if (typeof value === 'boolean') return record.write(at, { kind: 'truth', number: Number(value) });
        if (typeof value === 'string') return record.write(at, { kind: 'text', text: value });
        const target = value?.x === undefined ? value?.name ?? value : value;
        return record.write(at, value === null ? {} : { kind: 'target', target });
      } };
  }

  /** @param {Type} type */
  union(type) {
    const codecs = type.members.map(member => (member.type ? this.of(member.type) : null));
    const offset = Math.max(...codecs.map(codec => codec?.align ?? 1));
    const size = offset + aligned(Math.max(...codecs.map(codec => codec?.size ?? 0)), offset);
    return { codecs, offset, shape: { size, align: offset }, kind: this.of('byte') };
  }

  /**
   * An order or an event: the fields of its record, and `type`.
   * @param {Type} type
   * @returns {Codec}
   */
  tagged(type) {
    const { codecs, offset, shape, kind } = this.union(type);
    const words = type.members.map(member => member.name);
    return { ...shape,
      read: at => ({ type: words[kind.read(at)], ...codecs[kind.read(at)]?.read(at + offset) }),
      write(at, value = { type: words[0] }) {
        const { type: word, ...fields } = value ?? {};
        const index = words.indexOf(word);
        if (index < 0) expected(`an object whose type is one of ${words.join(', ')}`, word ?? value);
        kind.write(at, index);
        codecs[index]?.write(at + offset, fields);
      } };
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  target(type) {
    const { codecs, offset, shape, kind } = this.union(type);
    const held = type.members.map(member => member.type);
    return { ...shape,
      read: at => codecs[kind.read(at)]?.read(at + offset) ?? null,
      write: (at, value = null) => {
        if (value === null) return;
        const index = held.indexOf(typeof value === 'bigint' ? this.idKinds[Number(value >> 64n)]
          : typeof value === 'string' ? 'text' : typeof value === 'object' ? 'Point' : 'none');
        if (index < 0) expected('a point, an id or a name', value);
        kind.write(at, index);
        codecs[index]?.write(at + offset, value);
      } };
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  array(type) {
    const element = this.of(type.element);
    return { size: type.count * element.size, align: element.align,
      read: at => readEach(element, at, type.count),
      write(at, value = []) {
        if (!(value?.length <= type.count)) expected(`an array of up to ${type.count}`, value);
        writeEach(element, at, value);
      } };
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  optional(type) {
    const [flag, element] = [this.of('bool'), this.of(type.element)];
    return { size: element.align + element.size, align: element.align,
      read: at => (flag.read(at) ? element.read(at + element.align) : null),
      write(at, value = null) {
        flag.write(at, value !== null);
        if (value !== null) element.write(at + element.align, value);
      } };
  }

  /**
   * A map is a list of entries. A list may hold what holds it, so its element is not looked up until it is needed.
   * @param {Type} type
   * @returns {Codec}
   */
  list(type) {
    const { memory } = this;
    const word = this.of('size');
    const isBytes = type.element === 'byte';
    const wanted = isBytes ? 'a Uint8Array' : 'an array';
    const entry = { usual: null, isOptional: true };
    const element = () => (type.kind === 'list' ? this.of(type.element) : this.record({ ...type,
      members: [{ ...entry, name: 'key', type: 'text' }, { ...entry, name: 'value', type: type.element }] }));
    return { size: 8, align: 4,
      read(at) {
        const [data, count] = [word.read(at), word.read(at + 4)];
        return isBytes ? memory.module.HEAPU8.slice(data, data + count) : readEach(element(), data, count);
      },
      write(at, value) {
        if (value === undefined) return;
        let block;
        if (isBytes && (value instanceof Uint8Array || value instanceof ArrayBuffer || typeof value === 'string')) {
          block = memory.copyIn(value instanceof ArrayBuffer ? new Uint8Array(value) : value);
        } else {
          const list = type.kind === 'map' ? Object.entries(value).map(([key, held]) => ({ key, value: held })) : value;
          if (typeof list !== 'object' || !Number.isInteger(list?.length)) expected(wanted, value);
          block = { at: memory.allocate(list.length * element().size), count: list.length };
          writeEach(element(), block.at, list);
        }
        word.write(at, block.at);
        word.write(at + 4, block.count);
      } };
  }
}

/**
 * @param {Codec} codec
 * @param {(given: any) => unknown} convert
 * @returns {Codec}
 */
function takingAlso(codec, convert) {
  return { ...codec, write: (at, value) => codec.write(at, convert(value)) };
}

/**
 * @param {Codec} element
 * @param {number} at
 * @param {number} count
 */
function readEach(element, at, count) {
  return Array.from({ length: count }, (_, index) => element.read(at + index * element.size));
}

/**
 * @param {Codec} element
 * @param {number} at
 * @param {ArrayLike<unknown>} values
 */
function writeEach(element, at, values) {
  for (let index = 0; index < values.length; ++index) {
    writePart(`[${index}]`, element, at + index * element.size, values[index] ?? null);
  }
}
