import { LRUCache } from 'lru-cache';
import { detached } from '../../core/collections/memory.js';
import { hostOf } from '../../core/url/names.js';
import { linkResolver } from '../../core/url/resolve-link.js';
import { traitsOf } from './traits.js';

/** So many pages of a site have to stay as they came before any is left unrendered. */
const FEWEST_SAMPLES = 3;
/** A larger page is slow to render, and is a sample only for a trait that is new. */
const MAX_CONFIRMING_BYTES = 64 * 1024;
/** After so many in a row, a new trait no longer calls for a sample. Some sites give every page its own. */
const MOST_SAMPLES = 20;
const MAX_SITES = 5000;
const MAX_TRAITS = 500;

interface Site {
  /** For each trait of a sample, whether it goes with pages that scripts change. */
  traits: Map<string, boolean>;
  unchanged: number;
  /** Samples are taken one at a time, since one may answer for the pages behind it. */
  sampling: Promise<unknown> | null;
}

/** Learns which pages need a browser. Pages with the same scripts, and the same empty places for them to fill, behave alike. */
export class Sampling {
  readonly #sites = new LRUCache<string, Site>({ max: MAX_SITES });

  /**
   * Renders the page if that may change it, and gives null otherwise. A sample that stays as it was gives null too, so
   * that no result depends on which pages were the samples.
   */
  async renderIfNeeded<T extends { isChanged: boolean }>(
    url: string,
    body: Buffer,
    render: (isSample: boolean) => Promise<T>,
  ): Promise<T | null> {
    const traits = traitsOf(body, linkResolver(url));
    if (traits.length === 0) return null;
    if (url.includes('#')) return render(false);
    const site = this.#siteOf(url);
    for (;;) {
      if (traits.some((trait) => site.traits.get(trait))) return render(false);
      const isConfirmed = site.unchanged >= FEWEST_SAMPLES || body.length > MAX_CONFIRMING_BYTES;
      const isKnown = isConfirmed && traits.every((trait) => site.traits.has(trait));
      if (isKnown || (site.unchanged >= MOST_SAMPLES && body.includes('<a '))) return null;
      if (!site.sampling) break;
      await site.sampling;
    }
    const sample = render(true).then((rendering) => {
      learn(site, traits, rendering.isChanged);
      return rendering.isChanged ? rendering : null;
    });
    site.sampling = sample.catch(() => {}).then(() => (site.sampling = null));
    return sample;
  }

  #siteOf(url: string): Site {
    const site = this.#sites.get(hostOf(url)) ?? { traits: new Map(), unchanged: 0, sampling: null };
    this.#sites.set(hostOf(url), site);
    return site;
  }
}

/** A change is put down to the traits that no earlier sample has cleared, or else to all. */
function learn(site: Site, traits: string[], isChanged: boolean): void {
  const unknown = traits.filter((trait) => !site.traits.has(trait));
  for (const trait of isChanged && unknown.length === 0 ? traits : unknown)
    if (site.traits.size < MAX_TRAITS || site.traits.has(trait)) site.traits.set(detached(trait), isChanged);
  if (!isChanged) site.unchanged++;
}
