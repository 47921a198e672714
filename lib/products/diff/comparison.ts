import { type Landing, landingsIn } from './landings.js';
import { CHANGES, type Change } from './options.js';
import { type Difference, keepsOldCanonical, pageChanges, type Version } from './page-changes.js';
import type { Pairing } from './pairing.js';
import type { Side } from './side.js';

const BATCH_PAGES = 256;
const NOT_REQUESTED = 'not requested';

export const COLUMNS = ['url', 'change', 'before', 'after', 'pagerank'];
type ChangeRow = [url: string, ...Difference, pagerank: string];

/** A page of the old crawl, or one that only the new crawl has. */
interface Subject {
  isNew: boolean;
  page: number;
}

/** Merges the two rankings, so that the rows come in their order and none has to be kept. */
function* byRank(pairing: Pairing): Generator<Subject> {
  const [old, now] = [pairing.before.ranking, pairing.after.ranking];
  let at = 0;
  for (const page of now.order) {
    if (!pairing.isNew(page)) continue;
    const score = Number(now.printed(page));
    while (at < old.order.length && Number(old.printed(old.order[at]!)) >= score)
      yield { isNew: false, page: old.order[at++]! };
    yield { isNew: true, page };
  }
  while (at < old.order.length) yield { isNew: false, page: old.order[at++]! };
}

async function versionsOf(side: Side, pages: readonly number[], withFacts: boolean): Promise<Version[]> {
  const urls = pages.map((page) => side.urlOf(page));
  const figures = await side.store.figures(urls);
  const stored = withFacts ? await side.store.facts(urls) : [];
  return figures.map(({ title, hash }, at) => ({
    url: urls[at]!,
    title,
    hash,
    pagerank: side.ranking.printed(pages[at]!),
    facts: stored[at]?.facts,
    fingerprint: stored[at]?.fingerprint,
  }));
}

/** What the new crawl has in the place of a page that is gone. */
function fateOf(start: string, { url, row }: Landing): string {
  const isStatus = row && row.status !== null && row.status >= 400;
  const ending = row ? String(isStatus ? row.status : (row.reason ?? row.outcome)) : NOT_REQUESTED;
  return url === start ? ending : `redirects to ${url}: ${ending}`;
}

/** The changes between two crawls. The counts are whole once `batches` has been read. */
export class Comparison {
  readonly counts = Object.fromEntries(CHANGES.map((change) => [change, 0])) as Record<Change, number>;
  /** Pages that count as gone only because nothing led the new crawl to them. */
  unrequested = 0;
  /** Pages of the new crawl whose canonical URL is on a host that the map replaces. */
  oldCanonicals = 0;
  readonly #pairing: Pairing;
  readonly #withFacts: boolean;

  constructor(pairing: Pairing, withFacts: boolean) {
    this.#pairing = pairing;
    this.#withFacts = withFacts;
  }

  /** The rows, the most rank first. */
  async *batches(): AsyncGenerator<ChangeRow[]> {
    const subjects: Subject[] = [];
    for (const subject of byRank(this.#pairing))
      if (subjects.push(subject) === BATCH_PAGES) yield await this.#rowsOf(subjects.splice(0));
    yield await this.#rowsOf(subjects);
  }

  async #rowsOf(subjects: readonly Subject[]): Promise<ChangeRow[]> {
    const pairing = this.#pairing;
    const { before, after, map } = pairing;
    const oldPages = subjects.filter(({ isNew }) => !isNew).map(({ page }) => page);
    const losses = await this.#losses(oldPages.filter((page) => pairing.successorOf(page) < 0));
    const edits = await this.#edits(oldPages.filter((page) => pairing.livesOn(page)));
    const added = await after.rowsAt(subjects.filter(({ isNew }) => isNew).map(({ page }) => after.urlOf(page)));

    const rows = subjects.flatMap(({ isNew, page }): ChangeRow[] => {
      const url = isNew ? after.urlOf(page) : map.apply(before.urlOf(page));
      if (isNew) return [[url, 'new', '', String(added.get(url)!.status), after.ranking.printed(page)]];
      const move: Difference[] = pairing.hasMoved(page) ? [['moved', url, after.urlOf(pairing.successorOf(page))]] : [];
      const changes = [...move, ...(losses.get(page) ?? edits.get(page) ?? [])];
      return changes.map((change) => [url, ...change, before.ranking.printed(page)]);
    });
    for (const [, change] of rows) this.counts[change]++;
    return rows;
  }

  async #losses(pages: readonly number[]): Promise<Map<number, Difference[]>> {
    const { before, after, map } = this.#pairing;
    const rows = await before.store.rows(pages.map((page) => before.urlOf(page)));
    const urls = rows.map(({ url }) => map.apply(url));
    const fates = (await landingsIn(after, urls, map)).map((landing, at) => fateOf(urls[at]!, landing));
    this.unrequested += fates.filter((fate) => fate === NOT_REQUESTED).length;
    return new Map(pages.map((page, at) => [page, [['gone', String(rows[at]!.status), fates[at]!]]]));
  }

  async #edits(pages: readonly number[]): Promise<Map<number, Difference[]>> {
    const pairing = this.#pairing;
    const successors = pages.map((page) => pairing.successorOf(page));
    const old = await versionsOf(pairing.before, pages, this.#withFacts);
    const now = await versionsOf(pairing.after, successors, this.#withFacts);
    this.oldCanonicals += now.filter((version) => keepsOldCanonical(version, pairing)).length;
    return new Map(pages.map((page, at) => [page, pageChanges(old[at]!, now[at]!, pairing)]));
  }
}
