import { readFileSync } from 'node:fs';
import { copyInto } from '../../core/collections/memory.js';
import { libFile } from '../../core/files/package-files.js';
import { BLOCKS } from '../parse/page-reader.js';
import { decodeReferences, textOfRun, decodeUtf8, NEEDS_DECODING } from './decode.js';
import type { TagTables } from './tag-tables.js';

/** The functions of `wasm/`. */
interface Wasm {
  memory: { buffer: ArrayBuffer; grow(pages: number): void };
  beginPage(spans: number): void;
  scan(from: number, end: number, kinds: number, notes: number): number;
  scanText(
    from: number,
    end: number,
    kinds: number,
    notes: number,
    blocks: number,
    to: number,
    sights: boolean,
  ): number;
  beginSightings(filters: number, from: number, end: number): void;
  nextSighting(): number;
  textEnd(): number;
  addBlock(name: number, blocks: number): void;
  nextSpan(): number;
  lookUpAll(spans: number, end: number, contexts: number, table: number): void;
}

// Node's types leave it out.
declare const WebAssembly: {
  validate(code: Buffer): boolean;
  Module: new (code: Buffer) => object;
  Instance: new (module: object) => { exports: Wasm };
};

export const SLOT_COUNT = 1 << 15;
const SLOT_BYTES = 128;
export const CONTEXT_COUNT = 18;

// The memory, in order. After the page come its end mark, a span for each href that was noted, and its text.
// It grows with the largest page, and is kept.
const KINDS = 0;
const CONTEXTS = 1 << 15;
const BLOCK_NAMES = CONTEXTS + 1024;
const FILTERS = BLOCK_NAMES + 8 * 2 ** 9;
const SIGHTINGS = FILTERS + 4096;
const TABLE = SIGHTINGS + 2 ** 17;
const PAGE = TABLE + SLOT_COUNT * SLOT_BYTES;
/** What the searches stop at, and room for reading 64 bytes at a time. */
const END_MARK = Buffer.from(`<>"'`.padEnd(72, '\0'));
const SPAN_BYTES = 20;
const SIGHTING_BYTES = 20;
const WASM_PAGE_BYTES = 1 << 16;

/** What the scanner notes of an `a`. For `nothing` it stops there. */
export type Notes = keyof typeof NOTES;
const NOTES = { nothing: 0, hrefs: 1, anchors: 2 };

const WORTH_A_LOOK = 1;
const NOTABLE = 2;

/** The place in the table of kinds for what follows a `<`. Case does not count. */
function kindPlace(start: string): number {
  return KINDS + [0, 1, 2].reduce((sum, at) => sum * 32 + (start.charCodeAt(at) & 31), 0);
}

const copiedText = (copy: string): string => decodeReferences(copy, 'text').replaceAll('\0', '');

/** Runs over the plain markup of one page at a time, 16 bytes a step, and notes its hrefs without making strings. */
export class Scanner {
  readonly #wasm: Wasm;
  #memory = Buffer.alloc(0);
  #view = new DataView(new ArrayBuffer(0));
  #end = PAGE;
  #spans = PAGE;
  #text = PAGE;
  #tables: TagTables | undefined;

  /** Null on a processor too old for WebAssembly's vector instructions. */
  static create(): Scanner | null {
    const code = readFileSync(libFile('extract/scanner.wasm'));
    return WebAssembly.validate(code) ? new Scanner(code) : null;
  }

  private constructor(code: Buffer) {
    this.#wasm = new WebAssembly.Instance(new WebAssembly.Module(code)).exports;
    this.#reserve(PAGE + WASM_PAGE_BYTES);
    for (const name of BLOCKS) {
      this.#memory.write(`${name}>`, PAGE);
      this.#wasm.addBlock(PAGE, BLOCK_NAMES);
    }
  }

  get hrefCount(): number {
    return (this.#wasm.nextSpan() - this.#spans) / SPAN_BYTES;
  }

  load(page: Buffer, tables: TagTables): void {
    if (tables !== this.#tables) this.#stopAt((this.#tables = tables));
    this.#end = PAGE + page.length;
    this.#spans = this.#end + END_MARK.length;
    this.#text = this.#spans + Math.ceil(page.length / '<a href="">'.length) * SPAN_BYTES;
    this.#reserve(this.#text + page.length + 1);
    copyInto(this.#memory, PAGE, page);
    this.#memory.set(END_MARK, this.#end);
    this.#wasm.beginPage(this.#spans);
  }

  /** The position of the next `<` that needs a closer look, or of the page's end. */
  skip(from: number, notes: Notes): number {
    return this.#wasm.scan(PAGE + from, this.#end, KINDS, NOTES[notes]) - PAGE;
  }

  /** The same, but it may also stop before a text. `hear` gets the text on the way, with its white space collapsed. */
  read(from: number, notes: Notes, hear: (text: string) => void): number {
    const sights = this.#tables!.attributeFilters !== null;
    this.#wasm.beginSightings(FILTERS, SIGHTINGS, TABLE);
    const stop = this.#wasm.scanText(PAGE + from, this.#end, KINDS, NOTES[notes], BLOCK_NAMES, this.#text, sights);
    const end = this.#wasm.textEnd();
    if (end > this.#text) hear(copiedText(this.#memory.toString('utf8', this.#text, end)));
    return stop - PAGE;
  }

  /** Tells of the ids and the links that the last `read` passed. A value is given by its start and end in the page. */
  eachSighting(
    seeId: (start: number, end: number) => void,
    seeLink: (tag: number, start: number, end: number, text: string) => void,
  ): void {
    const [view, last] = [this.#view, this.#wasm.nextSighting()];
    let copy: string | undefined;
    for (let at = SIGHTINGS; at < last; at += SIGHTING_BYTES) {
      const tag = view.getUint32(at, true);
      const start = view.getUint32(at + 4, true) - PAGE;
      const end = view.getUint32(at + 8, true) - PAGE;
      if (tag === 0) {
        seeId(start, end);
        continue;
      }
      copy ??= this.#memory.toString('latin1', this.#text, this.#wasm.textEnd());
      const text = copy.slice(view.getUint32(at + 12, true) - this.#text, view.getUint32(at + 16, true) - this.#text);
      seeLink(tag - PAGE, start, end, NEEDS_DECODING.test(text) ? copiedText(decodeUtf8(text)) : text);
    }
  }

  /** The text of an anchor that was noted. */
  anchorText(index: number): string {
    const span = this.#spans + index * SPAN_BYTES;
    return textOfRun(
      this.#memory.toString('utf8', this.#view.getUint32(span + 12, true), this.#view.getUint32(span + 16, true)),
    );
  }

  href(index: number): string {
    const span = this.#spans + index * SPAN_BYTES;
    const [start, end] = [this.#view.getUint32(span, true), this.#view.getUint32(span + 4, true)];
    const written = this.#memory.toString('latin1', start, end);
    return written.includes('&') ? written.replaceAll('&amp;', '&') : written;
  }

  /** `folders` are the origin, the base's folder, and those above it up to the root, which repeats. A lone 0 means unknown. */
  lookUpHrefs(wholeBase: number, folders: readonly number[]): void {
    this.#view.setUint32(CONTEXTS, wholeBase, true);
    for (let at = 1; at < CONTEXT_COUNT; at++) {
      this.#view.setUint32(CONTEXTS + at * 4, folders[at - 1] ?? folders.at(-1)!, true);
    }
    this.#wasm.lookUpAll(this.#spans, this.#wasm.nextSpan(), CONTEXTS, TABLE);
  }

  forgetHrefs(): void {
    this.#memory.fill(0, TABLE, PAGE);
  }

  /** What `lookUpHrefs` found: see `wasm/memo.ts`. */
  finding(index: number): number {
    return this.#view.getInt32(this.#spans + index * SPAN_BYTES + 8, true);
  }

  #stopAt({ notable: names, attributeFilters }: TagTables): void {
    const sized = (text: string): string => String.fromCharCode(text.length) + text;
    const filters = attributeFilters?.map(
      ({ tag, name, word }) => sized(name) + (tag === 'a' ? '\x01' : '\0') + sized(word),
    );
    this.#memory.write(`${filters?.join('') ?? ''}\0`, FILTERS, 'latin1');
    // This covers `<!` too, which has the same low bits.
    this.#memory.fill(0, KINDS, CONTEXTS).fill(WORTH_A_LOOK, kindPlace('a'), kindPlace('b'));
    // A short name is followed by the end of a name, and then by anything.
    for (const start of names.flatMap((name) => Array.from('\t\n\f\r />', (end) => name + end)))
      this.#memory.fill(NOTABLE, kindPlace(start), kindPlace(start) + (start.length < 3 ? 32 : 1));
  }

  #reserve(bytes: number): void {
    if (bytes <= this.#memory.length) return;
    const { memory } = this.#wasm;
    memory.grow(Math.ceil((bytes - this.#memory.length) / WASM_PAGE_BYTES));
    this.#memory = Buffer.from(memory.buffer);
    this.#view = new DataView(memory.buffer);
  }
}
