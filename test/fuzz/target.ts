import type { Random } from './random.js';

/** One parser. Inputs are bytes, held as Latin-1 text. */
export interface Target {
  name: string;
  /** Pieces that mean something to it, for mutations to insert. */
  tokens: string[];
  /** No caller gives it more. */
  maxBytes?: number;
  /** A realistic input. It may assert what the parser makes of it, since it knows what it wrote. */
  generate(random: Random): string | Promise<string>;
  /** Has to end in linear time, and to throw nothing but a refusal that it catches itself. */
  read(input: string, random: Random): unknown;
  /** Throws if the parser differs from its authority. */
  compare?(input: string, random: Random): unknown;
  /** The part of `read` that a dependency does, where a deadline and not our code has to bound it. */
  readByDependency?(input: string): unknown;
}

export const bytesOf = (input: string): Buffer => Buffer.from(input, 'latin1');
export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** The input as a network or a pipe might cut it. */
export function chunksOf(input: string, random: Random): Buffer[] {
  const size = input.length > 4096 ? 16_384 : random.pick([1, 7, 64, 4096]);
  return Array.from({ length: Math.ceil(input.length / size) }, (_, at) =>
    bytesOf(input.slice(at * size, (at + 1) * size)),
  );
}
