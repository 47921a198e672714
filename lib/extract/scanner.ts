import { readFileSync } from 'node:fs';
import { libFile } from '../package-files.js';
import { NOTABLE_ELEMENTS } from './skim-patterns.js';

/** The functions of `wasm/`. */
interface Wasm {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  scan(from: number, end: number, stops: number, spans: number): number;
  nextSpan(): number;
  lookUp(span: number, contexts: number, count: number, table: number, slotBits: number, slotBytes: number): number;
}

// Node's types leave it out.
declare const WebAssembly: {
  validate(code: Buffer): boolean;
  Module: new (code: Buffer) => object;
  Instance: new (module: object) => { exports: Wasm };
};

const SLOT_BITS = 15;
const SLOT_BYTES = 128;
export const SLOT_COUNT = 2 ** SLOT_BITS;
export const CONTEXT_COUNT = 18;

// The memory, in order. After the page come its end mark, and then two addresses for each href that was noted.
const STOPS = 0;
const CONTEXTS = 32 ** 3;
const TABLE = CONTEXTS + 1024;
const PAGE = TABLE + SLOT_COUNT * SLOT_BYTES;
const END_MARK = '<>"'.padEnd(32, '\0');
const SPAN_BYTES = 8;
const WASM_PAGE_BYTES = 2 ** 16;

const STOP_AT_START_TAG = 1;
const STOP_AT_END_TAG = 2;

/** Runs over the plain markup of one page at a time, 16 bytes a step, and notes its hrefs without making strings. */
export class Scanner {
  readonly #wasm: Wasm;
  #memory = Buffer.alloc(0);
  #view = new DataView(new ArrayBuffer(0));
  #end = PAGE;
  #spans = PAGE;
  #nextSpan = PAGE;

  /** Null on a processor too old for WebAssembly's vector instructions. */
  static create(): Scanner | null {
    const code = readFileSync(libFile('extract/scanner.wasm'));
    return WebAssembly.validate(code) ? new Scanner(code) : null;
  }

  private constructor(code: Buffer) {
    this.#wasm = new WebAssembly.Instance(new WebAssembly.Module(code)).exports;
    this.#reserve(PAGE);
    for (const name of NOTABLE_ELEMENTS) {
      const index = [0, 1, 2].reduce((sum, at) => sum * 32 + (name.charCodeAt(at) & 31), 0);
      this.#memory[STOPS + index]! |= STOP_AT_START_TAG | (name === 'template' ? STOP_AT_END_TAG : 0);
    }
  }

  get hrefCount(): number {
    return (this.#nextSpan - this.#spans) / SPAN_BYTES;
  }

  load(page: Buffer): void {
    this.#end = PAGE + page.length;
    this.#spans = this.#nextSpan = this.#end + END_MARK.length;
    // An `a` with an href is longer than its span.
    this.#reserve(this.#spans + page.length);
    this.#memory.set(page, PAGE);
    this.#memory.write(END_MARK, this.#end, 'latin1');
  }

  /** The position of the next `<` that needs a closer look, or of the page's end. */
  skip(from: number, notesHrefs: boolean): number {
    const stop = this.#wasm.scan(PAGE + from, this.#end, STOPS, notesHrefs ? this.#nextSpan : 0);
    if (notesHrefs) this.#nextSpan = this.#wasm.nextSpan();
    return stop - PAGE;
  }

  href(index: number): string {
    const span = this.#spans + index * SPAN_BYTES;
    const [start, end] = [this.#view.getUint32(span, true), this.#view.getUint32(span + 4, true)];
    const written = this.#memory.toString('latin1', start, end);
    return written.includes('&') ? written.replaceAll('&amp;', '&') : written;
  }

  /** `folders` are the origin, the base's folder, and those above it. The last stands for any that are left out. */
  setContexts(wholeBase: number, folders: readonly number[]): void {
    this.#view.setUint32(CONTEXTS, wholeBase, true);
    for (let at = 1; at < CONTEXT_COUNT; at++) {
      this.#view.setUint32(CONTEXTS + at * 4, folders[at - 1] ?? folders.at(-1)!, true);
    }
  }

  forgetHrefs(): void {
    this.#memory.fill(0, TABLE, PAGE);
  }

  /** See `wasm/memo.ts`. */
  lookUp(index: number): number {
    return this.#wasm.lookUp(this.#spans + index * SPAN_BYTES, CONTEXTS, CONTEXT_COUNT, TABLE, SLOT_BITS, SLOT_BYTES);
  }

  #reserve(bytes: number): void {
    if (bytes <= this.#memory.length) return;
    const { memory } = this.#wasm;
    memory.grow(Math.ceil((bytes - this.#memory.length) / WASM_PAGE_BYTES));
    this.#memory = Buffer.from(memory.buffer);
    this.#view = new DataView(memory.buffer);
  }
}
