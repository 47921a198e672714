// A folder outlives the run that filled it. This decides whether a page that an earlier run wrote there is really gone.
import { counted, formatCount } from '../../core/format.js';
import { evidenceOf, isPermanentRedirect } from '../../core/http/evidence.js';
import { isPlausibleLoss, mergedBy } from '../../core/http/plausibility.js';
import { InputError } from '../../core/input-error.js';
import { withoutQuery } from '../../core/url/names.js';
import { failsCheck } from '../../crawl/finished/shortfall.js';
import type { Row } from '../../store/store.js';
import type { Site } from './site.js';

/** A run would have removed or replaced implausibly much, so it has left those files as they were. */
export class OutputHeld extends InputError {
  override readonly exitStatus = 3;
}

export interface Earlier {
  /** How many pages of these seeds the folder holds. */
  count: number;
  /** Those of them that are no page of this crawl. */
  missing: readonly string[];
  /** How many of the others have turned into one and the same content. */
  merged?: number;
}

export interface Judged {
  gone: Set<string>;
  /** Why the crawl may lack pages that the site has, or null. Then none counts as gone. */
  whyPartial: string | null;
}

function isCutByLimit(site: Site): boolean {
  return site.waiting > 0 || site.unfetched.some(([, verdict]) => verdict === 'unchecked');
}

function whyPartial(site: Site, unseen: number): string | null {
  const { run = {} } = site.crawl;
  if (run.wasStopped) return 'it was stopped';
  if (failsCheck(site.shortfall) || site.shortfall?.rateLimited) return 'it is incomplete';
  // A recrawl has traced its stored pages, whatever else a limit keeps out.
  if (!run.isRecrawl && isCutByLimit(site)) return 'a limit cut it short';
  return run.missedSitemaps && unseen > 0 ? 'a sitemap could not be read' : null;
}

/** The rows that redirect to a URL which others of them redirect to as well. */
function sharingTargets(site: Site, rows: Row[]): Row[] {
  const endOf = ({ url, status }: Row): string => {
    const end = site.targetOf(url).hops.at(-1) ?? url;
    return isPermanentRedirect(status) ? end : withoutQuery(end);
  };
  return mergedBy(rows, ({ url }) => url, endOf).flat();
}

/** Throws `OutputHeld` where a recrawl would be held. `what` names the files. */
export async function judgeMissing(site: Site, { count, missing, merged = 0 }: Earlier, what: string): Promise<Judged> {
  const { state, options, run = {} } = site.crawl;
  const rowOf = new Map(site.rows.map((row) => [row.url, row]));
  const rows = missing.flatMap((url) => rowOf.get(url) ?? []);
  const unlinked = new Set(await state?.unlinkedAmong(missing));
  // A folder on disk has no bad days, and a recrawl has judged its losses already.
  const isBelieved = options.acceptLosses || run.isRecrawl || site.folders.all.length > 0;
  const unseen = missing.filter((url) => !rowOf.has(url) && !unlinked.has(url));
  const sharing = isBelieved
    ? []
    : sharingTargets(
        site,
        rows.filter(({ outcome }) => outcome === 'redirect'),
      );
  const unanswered = run.isRecrawl
    ? []
    : [
        ...rows.filter((row) => evidenceOf(row) === 'none'),
        ...sharing.filter((row) => !isPermanentRedirect(row.status)),
      ];
  const partial =
    whyPartial(site, unseen.length) ??
    (unanswered.length > 0 ? `${unanswered[0]!.url} gave neither its page nor a sign that it is gone` : null);

  // A partial run removes nothing, but it may still replace pages.
  const lost = merged + (partial ? 0 : unseen.length + sharing.length);
  if (!isBelieved && !isPlausibleLoss(lost, count)) {
    const cause =
      merged > 1 ? `${counted(merged, 'page')} now show one and the same content` : 'the site no longer leads to them';
    throw new OutputHeld(
      `${what}: left as it was, since ${formatCount(lost)} of its ${counted(count, 'page')} would be lost: ${cause}, as in maintenance. If the loss is real, run again with --accept-losses`,
    );
  }
  const waiting = new Set(run.isRecrawl && isCutByLimit(site) ? unseen : []);
  return { gone: new Set(partial ? [] : missing.filter((url) => !waiting.has(url))), whyPartial: partial };
}

export function foreignFile(path: string): InputError {
  return new InputError(
    `${path}: crawlrank did not write it; move it, choose another --out, or replace it with --overwrite`,
  );
}
