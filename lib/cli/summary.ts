import { counted, formatCount, formatDuration } from '../core/format.js';
import { causeOf } from '../core/http/messages.js';
import { codeOf, wordsFor } from '../core/http/reasons.js';
import { Folders } from '../core/url/folder.js';
import { crawledDomains, type FinishedCrawl } from '../crawl/finished/finished-crawl.js';
import type { BrokenLink } from '../crawl/finished/link-targets.js';
import type { Tally } from '../crawl/finished/stats.js';
import type { Ranking } from '../graph/ranking.js';
import type { IndexFigures } from '../products/search/build-index.js';
import type { Settings } from './flags.js';
import { movedDomainHints, parameterHints, templateHint } from './hints.js';
import type { Fields } from './json-log.js';

const BEST_SHOWN = 10;
const ACTIONS_NOTE =
  'An action is a link that may change the site, such as "edit". --follow-actions requests those too.';

export interface RunFigures {
  pages: number;
  elapsedMs: number;
  isImport: boolean;
}

function best(heading: string, ranking: Ranking): string[] {
  const nodes = [...ranking.order.subarray(0, BEST_SHOWN)].filter((node) => ranking.hasRank(node));
  return ['', heading, ...nodes.map((node) => `  ${ranking.printed(node)}  ${ranking.graph.names.at(node)}`)];
}

/** The reason codes with their counts, most frequent first. */
function reasonsOf(reasons: ReadonlyMap<string, number>): string {
  const sorted = [...reasons].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  return sorted.map(([reason, count]) => `${formatCount(count)} ${reason}`).join(', ');
}

/** Such as `1 failed (1 http-status)`. */
function withReasons({ outcomes, reasonsBy }: Tally, outcome: 'failed' | 'skipped' | 'checked'): string {
  const reasons = reasonsBy[outcome];
  return `${formatCount(outcomes[outcome])} ${outcome}${reasons ? ` (${reasonsOf(reasons)})` : ''}`;
}

export async function summary(
  crawl: FinishedCrawl,
  tally: Tally,
  waiting: number,
  settings: Settings,
  run?: RunFigures,
): Promise<string[]> {
  const { ok, redirect, checked, file } = tally.outcomes;
  const group = settings.groupBy ?? 'domain';
  const crawled = crawledDomains(crawl);
  const others = [
    counted(redirect, 'redirect'),
    withReasons(tally, 'failed'),
    withReasons(tally, 'skipped'),
    ...(checked > 0 ? [withReasons(tally, 'checked')] : []),
  ];
  const total = `${counted(ok, 'page')} on ${counted(crawled, group)}${file ? ` and ${counted(file, 'file')}` : ''}`;
  const took = run ? `in ${formatDuration(run.elapsedMs)}` : '';
  const fetched = run ? ` This run ${run.isImport ? 'imported' : 'fetched'} ${formatCount(run.pages)} ${took}.` : '';
  const lines = [
    run && !settings.state
      ? `${run.isImport ? 'Imported' : 'Crawled'} ${total} ${took}.`
      : `The crawl holds ${total}.${fetched}`,
    `${others.join(', ')}.`,
    ...(waiting > 0 ? [`${counted(waiting, 'URL')} still queued.`] : []),
    ...(tally.reasons.has('action') ? [ACTIONS_NOTE] : []),
    ...(await parameterHints(crawl)),
  ];
  if (ok === 0) return lines;
  if (crawled > 1)
    return [
      ...lines,
      ...movedDomainHints(crawl),
      ...best(`Best ${group}s of ${formatCount(crawl.visits.length)}:`, crawl.domainRanks),
    ];
  const hint = `Only one ${group} was crawled. To rank ${group}s against each other, use --scope all --max-pages N.`;
  const isAudit = settings.audit || settings.checkLinks || settings.failOnBroken;
  return [
    ...lines,
    ...best('Best pages:', crawl.pageRanks),
    ...(isAudit ? [] : ['', ...templateHint(crawl), ...(run?.isImport || settings.scope === 'all' ? [] : [hint])]),
  ];
}

export function summaryFields({ outcomes, reasons }: Tally, queued: number, run?: RunFigures): Fields {
  const ofRun = run && { pages: run.pages, elapsedMs: Math.round(run.elapsedMs) };
  return { event: 'summary', outcomes, reasons: Object.fromEntries(reasons), queued, ...ofRun };
}

export async function whyNoPage({ store, visits, options }: FinishedCrawl, tally: Tally): Promise<string> {
  if (visits.length === 0) return 'no seeds: give a URL as an argument, or a list with --seeds FILE or on stdin';
  for await (const rows of store.otherRows()) {
    const row = rows.find(({ reason }) => reason !== null) ?? rows[0];
    if (!row) continue;
    const folder = row.status === 404 && new Folders(options).at(row.url);
    if (folder)
      return `no page was crawled: none was found in ${folder.path}; name the folder that the site was built into`;
    const count = [...tally.reasons.values()].reduce((sum, more) => sum + more, 0);
    const [what, todo] = wordsFor(codeOf(row));
    const first = `${row.url}: ${codeOf(row).startsWith('robots ') ? row.detail!.replace(/^.*: /, '') : causeOf(row)}${todo && ` (${what}). ${todo}`}`;
    return count > 1
      ? `no page was crawled (${reasonsOf(tally.reasons)}); for example ${first}`
      : `no page was crawled; ${first}`;
  }
  return 'no page was crawled: the crawl was stopped before the first answer';
}

export function indexLine({ pages, updated, removed }: IndexFigures, elapsedMs: number): string {
  const changes = `${formatCount(updated)} updated, ${formatCount(removed)} removed`;
  return `The search index holds ${counted(pages, 'page')}: ${changes} in ${formatDuration(elapsedMs)}.`;
}

export function brokenLines(links: readonly BrokenLink[], file: string | null): [string, ...string[]] {
  const firsts = links.filter(({ target }, at) => target !== links[at - 1]?.target);
  const lines = firsts.slice(0, BEST_SHOWN).map(({ target, source, status, reason }) => {
    const cause = causeOf({ outcome: 'failed', status, reason, redirectTo: null });
    return `  ${target}: ${cause}${source && `, linked from ${source}`}`;
  });
  return [`${counted(firsts.length, 'broken target')}; ${file ?? '--write broken'} lists every source`, ...lines];
}
