import type { NameBatch } from '../storage/name-batch.js';
import type { PlainRows } from './plain-rows.js';

/** Takes what a file says. `line` is where it says it. */
export interface EdgeSink {
  addEdge(source: string, target: string, line: number, weight?: number): void;
  /** An edge for each two names, from one line each. */
  addEdges(names: NameBatch, weights: Float64Array, firstLine: number): void;
  /** The nodes from 1 to `count`, whether or not they have edges. */
  addNumberedNodes(count: number, line: number): void;
  /** From now on, each edge goes both ways. */
  setUndirected(): void;
  /** `what` ends in its verb, as in "column 3 was". */
  noteUnused(what: string): void;
  warn(message: string): void;
}

/** Reads one kind of edge list, a line at a time. */
export interface EdgeFormat {
  read(line: string, number: number): void;
  /** What may take rows from that line on, without their becoming strings. */
  plainRows?(number: number): PlainRows | null;
  end(): void;
}
