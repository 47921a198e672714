import { join } from 'node:path';
import { writePieces } from '../../core/files/atomic-file.js';
import { textIfPresent } from '../../core/files/files.js';
import { REDIRECTS_FILE } from '../../core/hosting/redirects-file.js';
import { originOf, targetOf } from '../../core/url/names.js';
import { resolveLink } from '../../core/url/resolve-link.js';
import { mapped, writeTable } from '../../sinks/table.js';
import type { Pairing } from './pairing.js';
import { type Proposal, proposalsFor } from './proposals.js';

const HEADING = '# Proposed by crawlrank diff. A later run keeps these lines, unless their targets are gone.';

/** Whether there is a `_redirects` that is the user's own. */
export function hasForeignRedirects(out: string): boolean {
  return !(textIfPresent(join(out, REDIRECTS_FILE))?.includes(HEADING) ?? true);
}

/** A rule's path takes `*` and `:name` for placeholders. */
const literal = (path: string): string => path.replace(/\*|:(?=[a-z])/gi, (mark) => (mark === '*' ? '%2A' : '%3A'));

/** As Netlify has it. A query stands as pairs after the path, and has to be forced, since the path alone may be a page. */
function ruleFor(old: string, now: string): [source: string, line: string] {
  const [path = '', query] = targetOf(old).split(/\?(.+)/s);
  const source = [
    literal(path),
    ...(query?.split('&').map((pair) => (pair.includes('=') ? pair : `${pair}=`)) ?? []),
  ].join(' ');
  const target = originOf(old) === originOf(now) ? literal(targetOf(now)) : originOf(now) + literal(targetOf(now));
  // Both hosts of a move may serve the one file, and the rule must not send the new URL to itself.
  const from = targetOf(old) === targetOf(now) ? originOf(old) + source : source;
  return [from, `${from} ${target} ${query ? '301!' : '301'}`];
}

/** Once a rule is in place its page is no longer lost, so the next run would not propose it again. */
function keptLines(path: string, proposed: Map<string, string>, { after }: Pairing): string[] {
  const lines = (textIfPresent(path) ?? '')
    .split(/\r\n?|\n/)
    .filter((line) => line.trim() !== '' && !line.includes(HEADING));
  return lines.filter((line) => {
    const [, source = '', target = ''] = /^\s*(\S+(?:\s+[^\s/]*=\S*)*)\s+(\S+)/.exec(line) ?? [];
    const key = source.replace(/\s+/g, ' ');
    if (!proposed.has(key)) return true;
    return after.pageAt(resolveLink(target, after.crawl.seedTargets[0]) ?? '') >= 0 && proposed.delete(key);
  });
}

/** Writes `redirects.csv` and `_redirects`. With `overwrite`, the latter starts afresh. */
export async function writeRedirects(
  pairing: Pairing,
  out: string,
  overwrite: boolean,
): Promise<{ paths: string[]; proposals: Proposal[] }> {
  const { before, after, map } = pairing;
  const proposals = await proposalsFor(pairing);
  const urlsOf = ({ old, now }: Proposal): [string, string] => [
    map.apply(before.urlOf(old)),
    now < 0 ? '' : after.urlOf(now),
  ];
  const batches = mapped(proposals, (proposal) => {
    const [old, now] = urlsOf(proposal);
    return {
      old,
      new: now,
      confidence: now && proposal.confidence.toFixed(2),
      pagerank: before.crawl.pageRanks.printed(proposal.old),
    };
  });
  const [table, rules] = [join(out, 'redirects.csv'), join(out, REDIRECTS_FILE)];
  await writeTable({ columns: ['old', 'new', 'confidence', 'pagerank'], batches }, table);
  const pairs = proposals.filter(({ now }) => now >= 0).map(urlsOf);
  // The first rule that fits applies, so those with a query go before those without.
  const proposed = new Map(
    pairs.sort(([a], [b]) => Number(b.includes('?')) - Number(a.includes('?'))).map((pair) => ruleFor(...pair)),
  );
  const kept = overwrite ? [] : keptLines(rules, proposed, pairing);
  await writePieces(rules, [`${[HEADING, ...kept, ...proposed.values()].join('\n')}\n`]);
  return { paths: [table, rules], proposals };
}
