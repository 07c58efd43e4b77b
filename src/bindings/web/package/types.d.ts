// The table that the generator writes, and the module that Emscripten writes.

export interface Member { name: string; type: string; usual: unknown; isOptional: boolean }
export interface Type {
  name: string;
  kind: string;
  element: string;
  count: number;
  isByValue: boolean;
  members: Member[];
}
export interface Call {
  owner: string;
  name: string;
  symbol: string;
  isMethod: boolean;
  lends: boolean;
  parameters: Member[];
  result: string;
}
export interface Table { revision: number; types: Record<string, Type>; functions: Call[] }

export type Word = number | bigint;
export type Module = Record<`_${string}`, (...words: Word[]) => number> & {
  HEAPU8: Uint8Array;
  addFunction(body: (...words: any[]) => unknown, signature: string): number;
};

/** How a type lies in the module's memory. */
export interface Codec {
  size: number;
  align: number;
  read(at: number): any;
  /** The memory is zeroed. `undefined` stands for the type's default. */
  write(at: number, value: any): void;
  /** For a type that a function takes as one word: that word's letter in a signature. */
  letter?: 'i' | 'j' | 'f' | 'd';
  /** Of a record. */
  fields?: { member: Member; codec: Codec; offset: number }[];
}
