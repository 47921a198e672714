/** Takes what a file says. `line` is where it says it. */
export interface EdgeSink {
  addEdge(source: string, target: string, line: number, weight?: number): void;
  /** The nodes from 1 to `count`, whether or not they have edges. */
  addNumberedNodes(count: number, line: number): void;
  /** `what` ends in its verb, as in "column 3 was". */
  noteUnused(what: string): void;
  warn(message: string): void;
}

/** Reads one kind of edge list, a line at a time. */
export interface EdgeFormat {
  read(line: string, number: number): void;
  end(): void;
}
