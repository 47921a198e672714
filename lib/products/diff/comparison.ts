import { CHANGES, type Change } from './options.js';
import { type Difference, keepsOldCanonical, pageChanges } from './page-changes.js';
import type { Pairing, Fate } from './pairing.js';
import type { Version, Side } from './side.js';

const BATCH_PAGES = 256;
const NOT_REQUESTED = 'not requested';

export const COLUMNS = ['url', 'change', 'before', 'after', 'pagerank'];
export type ChangeRow = [url: string, ...Difference, pagerank: string];

/** A page of the old crawl, or one that only the new crawl has. */
interface Subject {
  isNew: boolean;
  page: number;
}

/** Merges the two rankings, so that the rows come in their order and none has to be kept. */
function* byRank(pairing: Pairing): Generator<Subject> {
  const [old, now] = [pairing.before.crawl.pageRanks, pairing.after.crawl.pageRanks];
  const oldPages = old.order.filter((page) => pairing.before.isCompared(page));
  let at = 0;
  for (const page of now.order) {
    if (!pairing.isNew(page)) continue;
    const score = Number(now.printed(page));
    while (at < oldPages.length && Number(old.printed(oldPages[at]!)) >= score)
      yield { isNew: false, page: oldPages[at++]! };
    yield { isNew: true, page };
  }
  while (at < oldPages.length) yield { isNew: false, page: oldPages[at++]! };
}

/** What the new crawl has in the place of a page that is gone. */
function endingOf(start: string, { url, result, isOther }: Fate): string {
  const isStatus = result && result.status !== null && result.status >= 400;
  const ending = isOther
    ? 'soft-404'
    : result
      ? String(isStatus ? result.status : (result.reason ?? result.outcome))
      : NOT_REQUESTED;
  return url === start ? ending : `redirects to ${url}: ${ending}`;
}

function moveOf(start: string, { url, hops, temporary, isOther }: Fate): Difference[] {
  const faults = [
    temporary && `temporary (${temporary})`,
    hops > 1 && `${hops} hops`,
    isOther && 'other content',
  ].filter(Boolean);
  if (faults.length > 0) return [['bad-move', start, `${faults.join(', ')}: ${url}`]];
  return hops > 0 ? [['moved', start, url]] : [];
}

/** Shares of the old crawl's rank. `shaky` arrives, but by a temporary redirect or several. */
export type RankFlow = Record<'stays' | 'moves' | 'shaky' | 'misled' | 'gone' | 'unknown', number>;

/** The changes between two crawls. The counts are whole once `batches` has been read. */
export class Comparison {
  readonly counts = Object.fromEntries(CHANGES.map((change) => [change, 0])) as Record<Change, number>;
  readonly flow: RankFlow = { stays: 0, moves: 0, shaky: 0, misled: 0, gone: 0, unknown: 0 };
  /** Pages that count as gone only because nothing led the new crawl to them, and bad moves that end at other content. */
  unrequested = 0;
  misled = 0;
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
    const edits = await this.#edits(oldPages.filter((page) => pairing.livesOn(page)));
    const urls = subjects.map(({ isNew, page }) => (isNew ? after : before).urlOf(page));
    const statusesIn = async ({ crawl }: Side, isNew: boolean): Promise<Map<string, number | null>> => {
      const wanted = urls.filter(
        (_, at) => subjects[at]!.isNew === isNew && (isNew || pairing.isLost(subjects[at]!.page)),
      );
      return new Map((await crawl.store.rows(wanted)).map(({ url, status }) => [url, status]));
    };
    const [lost, added] = [await statusesIn(before, false), await statusesIn(after, true)];

    const rows = subjects.flatMap(({ isNew, page }, at): ChangeRow[] => {
      if (isNew) return [[urls[at]!, 'new', '', String(added.get(urls[at]!)), after.crawl.pageRanks.printed(page)]];
      const url = map.apply(urls[at]!);
      const changes = [...this.#fateOf(page, url, String(lost.get(urls[at]!))), ...(edits.get(page) ?? [])];
      return changes.map((change) => [url, ...change, before.crawl.pageRanks.printed(page)]);
    });
    for (const [, change] of rows) this.counts[change]++;
    return rows;
  }

  /** It also counts where the page's rank goes. */
  #fateOf(page: number, url: string, oldStatus: string): Difference[] {
    const pairing = this.#pairing;
    const fate = pairing.fates.get(page);
    const isGone = pairing.isLost(page) && (!fate!.isOther || fate!.hops === 0);
    const changes: Difference[] = isGone ? [['gone', oldStatus, endingOf(url, fate!)]] : fate ? moveOf(url, fate) : [];
    const [change, , after] = changes[0] ?? [];
    const ofMove = fate?.isOther ? 'misled' : change === 'bad-move' ? 'shaky' : 'moves';
    const way = after?.endsWith(NOT_REQUESTED) ? 'unknown' : isGone ? 'gone' : change ? ofMove : 'stays';
    this.flow[way] += pairing.before.crawl.pageRanks.scores[page]!;
    this.unrequested += Number(way === 'unknown');
    this.misled += Number(way === 'misled');
    return changes;
  }

  async #edits(pages: readonly number[]): Promise<Map<number, Difference[]>> {
    const pairing = this.#pairing;
    const comparable = (version: Version): Version =>
      this.#withFacts ? version : { ...version, facts: undefined, fingerprint: '' };
    const old = (await pairing.before.versionsOf(pages)).map(comparable);
    const now = (await pairing.after.versionsOf(pages.map((page) => pairing.successorOf(page)))).map(comparable);
    this.oldCanonicals += now.filter((version) => keepsOldCanonical(version, pairing)).length;
    return new Map(pages.map((page, at) => [page, pageChanges(old[at]!, now[at]!, pairing)]));
  }
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** In a sentence or two. */
export function flowInWords(flow: RankFlow): string {
  const total = Object.values(flow).reduce((sum, share) => sum + share) || 1;
  const parts = (words: Partial<Record<keyof RankFlow, string>>): string =>
    Object.entries(words)
      .flatMap(([way, text]) =>
        flow[way as keyof RankFlow] > 0 ? `${percent(flow[way as keyof RankFlow] / total)} ${text}` : [],
      )
      .join(', ');
  const ways = parts({
    stays: 'at the same URL',
    moves: 'by a good redirect',
    shaky: 'by a temporary redirect or several',
  });
  const losses = parts({ gone: 'on pages that are gone', misled: 'on pages that redirect to other content' });
  return [
    `${percent((flow.stays + flow.moves + flow.shaky) / total)} of the old rank arrives${flow.moves + flow.shaky > 0 ? ` (${ways})` : ''}.`,
    losses && `Lost: ${losses}.`,
    flow.unknown > 0 && `Not known: ${percent(flow.unknown / total)} on pages that were not requested.`,
  ]
    .filter(Boolean)
    .join(' ');
}
