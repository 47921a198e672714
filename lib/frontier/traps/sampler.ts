import { smallHash } from '../../core/hashes.js';
import { type Answer, lengthOf } from '../../core/http/messages.js';
import { targetOf } from '../../core/url/names.js';

/**
 * A host is looked at only while its suspects outnumber its other pages by this many. A trap has no end, so that comes in
 * time, and neither a long list of small sites nor a large site with a few suspects pays for it.
 */
const FREE_SUSPECTS = 50;
const PLACES = 2 ** 18;
const ALIKE_IN_A_ROW = 4;
const ALIKE_SHARE = 0.02;
/** A sketch is slow. This many bytes a second take about a hundredth of a core. */
const BYTES_A_SECOND = 64 * 1024;
const MOST_SAVED_BYTES = 4 * 2 ** 20;

/** Picks the pages that may belong to a trap, by what is known before they are read. Hosts that share a hash are only looked at sooner. */
export class Sampler {
  readonly #suspects = new Uint8Array(PLACES);
  readonly #lastLengths = new Uint32Array(PLACES);
  readonly #alikeCounts = new Uint8Array(PLACES);
  readonly #isPublic = new Uint8Array(PLACES);
  #savedBytes = 0;
  #savedAt = performance.now();

  /** A suspect has a query or a number in its URL, or is about as long as the host's last few pages. */
  isSuspect(host: string, url: string, { headers, parts }: Answer): boolean {
    const place = smallHash(host) & (PLACES - 1);
    const [length, last] = [lengthOf(parts) + 1, this.#lastLengths[place]!];
    if (last === 0)
      this.#isPublic[place] = Number(!headers['x-robots-tag'] && !parts?.some((it) => it.includes('noindex')));
    const alike =
      Math.abs(length - last) <= last * ALIKE_SHARE ? Math.min(this.#alikeCounts[place]! + 1, ALIKE_IN_A_ROW) : 0;
    this.#lastLengths[place] = length;
    this.#alikeCounts[place] = alike;
    const isSuspect = alike === ALIKE_IN_A_ROW || /\?|[/=_-]\d+(?:[/._-]|$)/.test(targetOf(url));
    const lead = Math.min(Math.max(this.#suspects[place]! + (isSuspect ? 1 : -1), 0), 255);
    return (this.#suspects[place] = lead) > FREE_SUSPECTS && isSuspect;
  }

  /** Whether the host's first page may be indexed. */
  isPublic(host: string): boolean {
    return this.#isPublic[smallHash(host) & (PLACES - 1)] === 1;
  }

  /** Takes the cost of a sketch from a budget that grows with time, so that a fast crawl samples few pages and a slow one many. */
  canAfford(bytes: number): boolean {
    const now = performance.now();
    this.#savedBytes = Math.min(this.#savedBytes + ((now - this.#savedAt) * BYTES_A_SECOND) / 1000, MOST_SAVED_BYTES);
    this.#savedAt = now;
    if (bytes > this.#savedBytes) return false;
    this.#savedBytes -= bytes;
    return true;
  }
}
