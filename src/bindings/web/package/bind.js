// Makes a class for each handle of the C interface, and a method or a function for each of its calls.
import { Codecs, Misfit, expected, writePart } from './codecs.js';
import { columnsOf } from './columns.js';
import { Memory } from './memory.js';

/** @import { Call, Codec, Module, Table, Type, Word } from './types.js' */

export class NpcError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = 'NpcError';
    this.code = code;
  }
}

/** @param {string} path */
function readNoFile(path) {
  throw new NpcError('badFile', `${path}: npc has no files of its own here; give it a readFile in the options`);
}

/** What an object of one of the classes stands for. One that is lent keeps its lender from being collected. */
/** @typedef {{ handle: number, loans: Map<number, object>, lender?: object }} Referent */

class Binding {
  /**
   * @param {Module} module
   * @param {Table} table
   */
  constructor(module, table) {
    this.module = module;
    this.table = table;
    this.memory = new Memory(module);
    this.codecs = new Codecs(this.memory, table, this);
    /** @type {Record<string, any>} */
    this.exports = {};
    /** @type {WeakMap<object, Referent>} */
    this.referents = new WeakMap();
    this.collector = new FinalizationRegistry((/** @type {() => void} */ destroy) => destroy());
    /** The game's functions that the library holds. @type {Map<number, { listener: Function, holders: number }>} */
    this.listeners = new Map();
    this.lastListener = 0;
    this.retain = module.addFunction(user => this.hold(user, 1), 'vi');
    this.release = module.addFunction(user => this.hold(user, -1), 'vi');
    /** What the listeners have thrown during the innermost call. @type {unknown[]} */
    this.thrown = [];
    /** Of that call. @type {{ call: Call, values: any[] } | null} */
    this.current = null;
  }

  /**
   * @param {number} user
   * @param {number} more
   */
  hold(user, more) {
    const held = this.listeners.get(user);
    if (held && (held.holders += more) === 0) this.listeners.delete(user);
  }

  /** @param {string} text */
  parseOrder(text) {
    const { call, values } = this.current ?? { values: [] };
    if (!call?.isMethod || call.owner !== 'World') expected('an object; a world\'s parseOrder reads text', text);
    return values[0].parseOrder(text, call.parameters[1].type === 'AgentId' ? values[1] : undefined);
  }

  /**
   * @param {string} name Of the class.
   * @param {number} handle
   * @param {{ isOwned: boolean, lender?: object, object?: object }} how
   */
  wrap(name, handle, { isOwned, lender, object = Object.create(this.exports[name].prototype) }) {
    this.referents.set(object, { handle, lender, loans: new Map() });
    if (isOwned) this.collector.register(object, this.destroyer(name, handle), object);
    return object;
  }

  /**
   * @param {string} name
   * @param {number} handle
   */
  destroyer(name, handle) {
    return () => this.module[`_npc${name.replace(/[A-Z]/g, '_$&').toLowerCase()}_destroy`](handle);
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  handle(type) {
    const word = this.codecs.of('size');
    return { ...word, read: at => this.wrap(type.name, word.read(at), { isOwned: true }),
      write: (at, value) => {
        if (value !== undefined && !(value instanceof this.exports[type.name])) expected(`one ${type.name}`, value);
        word.write(at, this.referents.get(value)?.handle);
      } };
  }

  /**
   * @param {Type} type
   * @param {Word} word As a callback is given it.
   */
  fromWord(type, word) {
    if (type.kind === 'handle') return this.wrap(type.name, Number(word) >>> 0, { isOwned: false });
    if (type.kind === 'text') return this.memory.textAt(Number(word) >>> 0);
    return type.kind === 'scalar' ? word : this.codecs.of(type.name).read(Number(word) >>> 0);
  }

  /**
   * @param {Type} type
   * @returns {Codec}
   */
  callback(type) {
    const { types } = this.table;
    const hasResult = type.element !== '' && type.element !== 'bool';
    const letters = type.members.map(member => this.codecs.of(member.type).letter ?? 'i').join('');
    // An exception must not unwind the library, so it waits until the library has returned.
    const trampoline = this.module.addFunction((user, ...words) => {
      try {
        const given = type.members.map((member, index) => this.fromWord(types[member.type], words[index]));
        const answer = this.listeners.get(user)?.listener(...given) ?? null;
        if (!hasResult || answer === null) return Boolean(answer);
        writePart(`the result of a ${type.name}`, this.codecs.of(type.element), words.at(-1) >>> 0, answer);
        return true;
      } catch (error) {
        this.thrown.push(error);
        return false;
      }
    }, `${type.element ? 'i' : 'v'}i${letters}${hasResult ? 'i' : ''}`);
    const word = this.codecs.of('size');
    return { size: 16, align: 4, read: () => null,
      write: (at, listener = type.name === 'FileReader' ? readNoFile : null) => {
        if (listener === null) return;
        if (typeof listener !== 'function') expected('a function', listener);
        const user = ++this.lastListener;
        this.listeners.set(user, { listener, holders: 1 });
        this.memory.undoings.push(() => this.hold(user, -1));
        [trampoline, user, this.retain, this.release].forEach((value, index) => word.write(at + 4 * index, value));
      } };
  }

  /**
   * @param {Call} call
   * @param {unknown[]} values
   * @returns {Word[]}
   */
  toWords(call, values) {
    return call.parameters.flatMap((parameter, index) => {
      const codec = this.codecs.of(parameter.type);
      const at = this.memory.allocate(Math.max(codec.size, 4));
      const lacking = parameter.isOptional ? parameter.usual ?? undefined : null;
      writePart(parameter.name, codec, at, values[index] === undefined ? lacking : values[index]);
      const { view } = this.memory;
      if (this.table.types[parameter.type].kind === 'list') return [view.getUint32(at, true), view.getUint32(at + 4, true)];
      if (codec.letter === 'i') return view.getInt32(at, true);
      return codec.letter === 'j' ? view.getBigUint64(at, true) : codec.letter ? codec.read(at) : at;
    });
  }

  /**
   * @param {Call} call
   * @param {unknown[]} values
   * @param {(at: number) => unknown} readResult
   */
  invoke(call, values, readResult) {
    const outer = { current: this.current, thrown: this.thrown };
    Object.assign(this, { current: { call, values }, thrown: [] });
    try {
      return this.memory.within(() => {
        const words = [...(call.isMethod ? [] : [this.table.revision]), ...this.toWords(call, values)];
        const result = call.result ? this.memory.allocate(this.codecs.of(call.result).size) : 0;
        const status = this.module[`_${call.symbol}`](...words, result);
        if (this.thrown.length > 0) throw this.thrown[0];
        if (status === 0) return call.result ? readResult(result) : undefined;
        throw new NpcError(this.table.types.ErrorCode.members[status - 1].name,
          this.memory.textAt(this.module._npc_error_message() >>> 0));
      });
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      throw new TypeError(`${call.owner ? `${call.owner}.` : ''}${call.name}: ${error.path} ${error.message}`);
    } finally {
      Object.assign(this, outer);
    }
  }

  /**
   * @param {Call} call
   * @param {object} lender
   * @param {number} handle
   */
  borrow(call, lender, handle) {
    const loans = this.referents.get(lender)?.loans;
    if (handle !== 0 && !loans?.has(handle)) loans?.set(handle, this.wrap(call.result, handle, { isOwned: false, lender }));
    return loans?.get(handle) ?? null;
  }

  /** @param {Type} type */
  addClass(type) {
    const binding = this;
    const create = this.table.functions.find(call => call.owner === type.name && call.name === 'create');
    this.exports[type.name] = Object.defineProperty(class {
      /** @param {unknown[]} values */
      constructor(...values) {
        if (!create) throw new TypeError(`A ${type.name} comes from one of npc's functions, and has no constructor`);
        binding.invoke(create, values, at => (
          binding.wrap(type.name, binding.codecs.of('size').read(at), { isOwned: true, object: this })));
      }

      destroy() {
        if (binding.collector.unregister(this)) binding.destroyer(type.name, binding.referents.get(this)?.handle ?? 0)();
      }
    }, 'name', { value: type.name });
  }

  /** @param {Call} call */
  addCall(call) {
    const binding = this;
    const owner = call.owner ? this.exports[call.owner] : this.exports;
    const home = call.isMethod ? owner.prototype : owner;
    /** @this {object} @param {unknown[]} values */
    home[call.name] = function invoke(...values) {
      return binding.invoke(call, call.isMethod ? [this, ...values] : values, at => (
        call.lends ? binding.borrow(call, this, binding.codecs.of('size').read(at)) : binding.codecs.of(call.result).read(at)));
    };
    if (call.result === 'AgentList') {
      const readColumns = columnsOf(this.memory, this.codecs.of('Agent'));
      /** @this {object} @param {string[]} fields @param {unknown[]} values */
      home[`${call.name}AsColumns`] = function invoke(fields, ...values) {
        return binding.invoke(call, [this, ...values], at => readColumns(this, fields, at));
      };
    }
    if (call.name === 'onAny') {
      const words = this.table.types.Event.members.map(member => member.name);
      /** @this {any} @param {string} type @param {Function} listener */
      home.on = function on(type, listener) {
        if (!words.includes(type)) throw new TypeError(`on: no event is called ${type}; there are ${words.join(', ')}`);
        if (typeof listener !== 'function') throw new TypeError('on: the listener is not a function');
        return this.onAny((/** @type {any[]} */ ...given) => given.at(-1).type === type && listener(...given.reverse()));
      };
    }
  }
}

/**
 * @param {Module} module
 * @param {Table} table
 */
export function bind(module, table) {
  const binding = new Binding(module, table);
  for (const type of Object.values(table.types)) if (type.kind === 'handle') binding.addClass(type);
  for (const call of table.functions) if (call.name !== 'create') binding.addCall(call);
  return binding.exports;
}
