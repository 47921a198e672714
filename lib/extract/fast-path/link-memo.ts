import { LRUCache } from 'lru-cache';
import { detached } from '../../core/collections/memory.js';
import { folderOf, parentFolder } from '../../core/url/names.js';
import { CONTEXT_COUNT, type Scanner, SLOT_COUNT } from './scanner.js';

const MAX_FOLDER_CHARACTERS = 2 ** 19;
/** This bounds the folders above a base. */
const MAX_BASE_LENGTH = 512;

/** Knows what the hrefs that the scanner noted stood for on earlier pages. The pages of a site repeat their links. */
export class LinkMemo {
  readonly #scanner: Scanner;
  readonly #idBySlot = new Int32Array(SLOT_COUNT);
  /** For a folder, the contexts of its origin, of itself and of the folders above it. */
  readonly #folders = new LRUCache<string, number[]>({ maxSize: MAX_FOLDER_CHARACTERS });
  #lastContext = 0;
  #generation = 0;

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
  }

  /**
   * For the page just scanned. `idOf` then has to be asked for each href in turn, or `forget` be called. `base` is null
   * unless it is in the form that `resolveLink` gives, and `generation` is the dictionary's.
   */
  lookUp(base: string | null, generation: number): void {
    if (generation !== this.#generation) this.forget();
    this.#generation = generation;
    const isPlain = base !== null && base.length <= MAX_BASE_LENGTH;
    this.#scanner.lookUpHrefs(this.#newContext(), isPlain ? this.#contextsOf(folderOf(base)) : [0]);
  }

  idOf(index: number, identify: (href: string) => number): number {
    const found = this.#scanner.finding(index);
    if (found < 0) return identify(this.#scanner.href(index));
    if (found & 1) this.#idBySlot[found >> 1] = identify(this.#scanner.href(index));
    return this.#idBySlot[found >> 1]!;
  }

  forget(): void {
    this.#scanner.forgetHrefs();
  }

  #contextsOf(folder: string): number[] {
    let contexts = this.#folders.get(folder);
    if (contexts) return contexts;
    const own = this.#newContext();
    const parent = parentFolder(folder);
    if (parent === folder) contexts = [own, own];
    else contexts = this.#contextsOf(parent).toSpliced(1, 0, own).slice(0, CONTEXT_COUNT);
    this.#folders.set(detached(folder), contexts, { size: folder.length });
    return contexts;
  }

  /** Never 0. The numbers come round after 2^32 pages and folders, by when no slot still holds the old ones. */
  #newContext(): number {
    return (this.#lastContext = (this.#lastContext % 0xffffffff) + 1);
  }
}
