import { slices } from '../../core/collections/lists.js';
import { storedAmong, withoutReread } from '../../core/facts/names.js';
import { counted } from '../../core/format.js';
import { NOT_REVISITED } from '../../core/http/evidence.js';
import { Meter } from '../../core/meter.js';
import { type AnyOptions, warn, warningOnce } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { type FinishedCrawl, pageRanksOf, finishedState } from '../../crawl/finished/finished-crawl.js';
import type { PageConsumer } from '../../crawl/pipeline.js';
import type { Ranking } from '../../graph/ranking.js';
import { rankShare } from '../../store/revisit-intervals.js';
import { changesOf, type PageChange } from '../../store/sql/changes.js';
import {
  beginRecrawl,
  dropDueResources,
  endRecrawl,
  forgetValidators,
  revisitsLeft,
  type ShareOf,
  urlsWithDetail,
} from '../../store/sql/recrawl.js';
import { markIndexStale } from '../../store/sql/search-index.js';
import { commitStaged } from '../../store/sql/staged.js';
import type { StateStore } from '../../store/sql/state-store.js';
import { ChangeFeed, type ChangeReader } from './change-feed.js';
import { completeDigests } from './digests.js';
import { judgedRevisits, type Ran, type Runner } from './revisits.js';
import { commitStagedFiles, dropStagedFiles, stagingFolder } from './staged-files.js';

type RoundOptions = AnyOptions & { all?: boolean; acceptLosses?: boolean };

/** What the command and the library each do in their own way. */
export interface Round<Options, Result> {
  /** From the ranks of the round before, if they are at hand. */
  shareOf?: ShareOf;
  reader?: ChangeReader;
  meter?: Meter;
  /** Runs the stages on the state. Without `consume`, nobody reads their pages. */
  run(options: Options, consume?: PageConsumer): Promise<Ran>;
  /** The changes are forgotten only once this has returned. */
  report(found: { changes: PageChange[]; crawl: FinishedCrawl; pages: number }): Promise<Result>;
}

export function sharesBy({ graph: { names }, scores }: Ranking): ShareOf {
  const shares = new Map<string, number>();
  scores.forEach(
    (score, node) => score * names.length > 1 && shares.set(names.at(node), rankShare(score * names.length)),
  );
  return (url) => shares.get(url) ?? 1;
}

/** The one place where a recrawl is put together. The library's `recrawl` and the command run this. It may throw `RecrawlHeld`. */
export async function recrawlRound<Options extends RoundOptions, Result>(
  store: StateStore,
  given: Options,
  round: Round<Options, Result>,
): Promise<Result> {
  // Each run of the stages would repeat the warnings of the one before.
  const options = { ...given, onWarning: warningOnce(given) };
  const { sql } = store;
  const { reader, meter = new Meter() } = round;
  const comparesContent = options.compare === 'content';
  const undigested = comparesContent ? await completeDigests(store, options) : [];
  const shareOf = round.shareOf ?? sharesBy(await pageRanksOf(store, { ...options, measure: [], onWarning() {} }));
  await beginRecrawl(store, options.all ? Infinity : Date.now(), shareOf);
  await forgetValidators(store, undigested);

  const feed = reader && new ChangeFeed(store, options, reader);
  let changes: PageChange[];
  let ran: Pick<Ran, 'pages' | 'wasStopped'>;
  let isDelivered: boolean;
  try {
    if (feed) await catchUp(store, feed, options, reader);
    // Whether anything still leads to a page is known only at the end, so a reader of changes alone gets them then.
    const consume = reader?.wantsAll ? feed!.pass : undefined;
    const keep = consume ? options.keep : withoutReread(listOf(options.keep));
    ran = await runJudged(store, { ...options, keep }, (ofRun, isRead) =>
      round.run(ofRun, isRead ? consume : undefined),
    );
    changes = await changesOf(sql, comparesContent);
    if (changes.length > 0) await markIndexStale(sql);
    isDelivered = ((await feed?.deliver(changes)) ?? true) && !reader?.hasLeft?.();
  } finally {
    await feed?.close();
  }
  options.signal?.throwIfAborted();
  if (!ran.wasStopped) await dropDueResources(store);

  const crawl = await meter.time('rank', () => finishedState(store, options));
  const result = await round.report({
    changes,
    crawl: { ...crawl, run: { ...crawl.run, wasStopped: ran.wasStopped, isRecrawl: true } },
    pages: ran.pages,
  });
  // What nothing leads to is dropped only after a whole round that found something.
  if (!ran.wasStopped && crawl.pageRanks.order.length > 0 && isDelivered) await endRecrawl(store);
  return result;
}

/** Sees to the changes that an unfinished recrawl has left, and to the pages that lack what the reader asks for. */
async function catchUp(
  store: StateStore,
  feed: ChangeFeed,
  options: AnyOptions,
  { wantsAll }: ChangeReader,
): Promise<void> {
  const changes = await changesOf(store.sql, options.compare === 'content');
  const left = changes.filter(({ change, isRead }) => change !== 'gone' && !isRead);
  const lacking = new Set(await feed.fields.lacking(left.map(({ url }) => url)));
  await forgetValidators(store, [...lacking]);
  await store.queueRevisits(left.flatMap(({ id, url }) => (lacking.has(id) ? [{ id, url, isRedirect: false }] : [])));
  if (!wantsAll) {
    await feed.deliver(left.filter(({ id }) => !lacking.has(id)));
    return;
  }
  // The stores themselves ask for a whole page where its body should be kept and is not.
  if (storedAmong(feed.fields.names).every((name) => store.storedFacts.includes(name))) return;
  for (const urls of slices(await store.pageUrls())) await forgetValidators(store, await feed.fields.lacking(urls));
}

/** First the revisits, then the verdict on them, and then what they have newly linked. Throws if the round is held. */
async function runJudged<Options extends RoundOptions>(
  store: StateStore,
  options: Options,
  runStages: (options: Options, isRead: boolean) => Promise<Ran>,
): Promise<Pick<Ran, 'pages' | 'wasStopped'>> {
  const { save, maxPages, maxPagesPerDomain } = options;
  const start = performance.now();
  const total = { pages: 0, wasStopped: false };
  async function run(changed: Partial<RoundOptions>, isRead = true): Promise<Ran> {
    const maxTimeMs = options.maxTimeMs && Math.max(options.maxTimeMs - (performance.now() - start), 1);
    const ran = await runStages({ ...options, maxTimeMs, ...changed }, isRead);
    total.pages += ran.pages;
    total.wasStopped ||= ran.wasStopped;
    return ran;
  }
  const unjudged = { save: save && stagingFolder(save) };
  const raised = (limit: number | undefined, spare: number): number | undefined => limit && limit + spare;
  const runner: Runner = {
    // A revisit adds no page, so the budgets bind only the new URLs that follow.
    revisit: () => run({ ...unjudged, maxPages: undefined, maxPagesPerDomain: undefined }),
    tryLinks: (spare) =>
      run({ ...unjudged, maxPages: raised(maxPages, spare), maxPagesPerDomain: raised(maxPagesPerDomain, spare) }),
  };

  if (save) await dropStagedFiles(save);
  const verdict = await judgedRevisits(store, runner, options);
  const left = await revisitsLeft(store);
  store.phase = 'follow-up';
  if (verdict.is === 'plausible') {
    await commitStaged(store.sql, verdict.doubted, verdict.hasReadSitemaps);
    if (save) await commitStagedFiles(save, await urlsWithDetail(store.sql, NOT_REVISITED));
    await run({});
  } else {
    if (save) await dropStagedFiles(save);
    // A run that is stopped from the start only traces the crawl again, which takes back what the staged answers queued.
    await run({ stopSignal: AbortSignal.abort(), checkLinks: false }, false);
  }
  if (verdict.is === 'held') throw verdict.error;
  const putOff = verdict.is === 'put off' ? '; what it saw looks like a bad day, so nothing was replaced' : '';
  if (left > 0 || putOff)
    warn(options, `the recrawl was cut short with ${counted(left, 'URL')} not revisited${putOff}`);
  return total;
}
