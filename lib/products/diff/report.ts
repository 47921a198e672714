import { readFileSync } from 'node:fs';
import { libFile } from '../../core/files/package-files.js';
import { counted, formatCount, rankInWords, dateInWords } from '../../core/format.js';
import { sha256 } from '../../core/hashes.js';
import { escapedXml } from '../../core/markup.js';
import { withoutControls } from '../../core/printable.js';
import { hostOf } from '../../core/url/names.js';
import { readable } from '../report/catalog/matching.js';
import { type ChangeRow, type Comparison, flowInWords } from './comparison.js';
import type { Change } from './options.js';
import type { Pairing } from './pairing.js';
import type { Proposal } from './proposals.js';
import type { Side } from './side.js';

/** Of each change. Stdout has them all. */
export const ROWS_SHOWN = 200;

/** In the order of the page, the gravest first. */
const SECTIONS: Record<Change, [heading: string, meaning: string, before: string, after: string]> = {
  gone: [
    'Gone',
    'Visitors and search engines no longer find these pages. Redirect each to its new address.',
    '',
    'Now',
  ],
  'bad-move': [
    'Badly moved',
    'A redirect should be permanent, take one step, and end at the same content.',
    '',
    'Redirect',
  ],
  indexable: ['Indexable or not', 'Search engines may now list these pages, or no longer.', 'Before', 'Now'],
  canonical: ['Other canonical URL', 'These pages name another address as their own.', 'Before', 'Now'],
  content: ['Other content', 'The main text has changed.', 'Before', 'Now'],
  title: ['Other title', 'Search results will show the new title.', 'Before', 'Now'],
  rank: ['Other rank', 'The site links to these pages much more, or much less.', 'Before', 'Now'],
  moved: ['Moved', 'These redirect as they should.', '', 'Now at'],
  new: ['New', 'No old page leads to these.', '', ''],
};

const ENDINGS: Partial<Record<string, string>> = {
  404: 'not found (404)',
  410: 'removed (410)',
  'soft-404': 'a "not found" page with status 200',
};

/** Markup is made only here, and every value is escaped unless it came from here. */
class Html {
  readonly markup: string;

  constructor(strings: TemplateStringsArray, values: (string | Html | Html[])[]) {
    const written = (value: string | Html): string =>
      typeof value === 'string' ? escapedXml(withoutControls(value)) : value.markup;
    this.markup = strings.reduce((all, text, at) => all + [values[at - 1]!].flat().map(written).join('') + text);
  }
}

const html = (strings: TemplateStringsArray, ...values: (string | Html | Html[])[]): Html => new Html(strings, values);

function nameOf({ crawl }: Side): string {
  return `${hostOf(crawl.seedTargets[0] ?? 'http://nothing/')} on ${dateInWords(crawl.run?.fetchedAt)}`;
}

export interface Compared {
  pairing: Pairing;
  comparison: Comparison;
  /** The first of each change. */
  rows: Map<Change, ChangeRow[]>;
  proposals: Proposal[] | undefined;
  caveats: string[];
}

function section(change: Change, { pairing: { before, after, map }, comparison, rows, proposals }: Compared): Html {
  const [heading, meaning, ...labels] = SECTIONS[change];
  const [count, shown] = [comparison.counts[change], rows.get(change)!];
  const proposed = new Map(proposals?.map(({ old, now }) => [map.apply(before.urlOf(old)), now]));
  const inWords = (value: string, side: Side): string =>
    change === 'rank'
      ? rankInWords(Number(value), side.count)
      : change === 'indexable'
        ? value === 'true'
          ? 'yes'
          : 'no'
        : (change === 'gone' && ENDINGS[value]) || readable(value) || 'none';
  const line = ([url, , was, is, score]: ChangeRow): Html => {
    const values = [inWords(was, before), inWords(is, after)].flatMap((text, at) =>
      labels[at] ? html`<p><span class="note">${labels[at]}:</span> ${text}</p>` : [],
    );
    const now = change === 'gone' || change === 'bad-move' ? proposed.get(url) : undefined;
    const proposal =
      now === undefined
        ? []
        : html`<p><span class="note">Proposed:</span> ${now < 0 ? 'no new page fits' : readable(after.urlOf(now))}</p>`;
    return html`<li><div><span class="url">${readable(url)}</span>${values}${proposal}</div><span class="note rank" title="${score}">${rankInWords(Number(score), (change === 'new' ? after : before).count)}</span></li>`;
  };
  const rest =
    count > shown.length
      ? html`<p class="note">These are the ${formatCount(shown.length)} with the most rank. The command's output has all.</p>`
      : [];
  return html`<section id="${change}"><h2>${heading} (${formatCount(count)})</h2><p class="note">${meaning}</p><ul class="card rows changes">${shown.map(line)}</ul>${rest}</section>`;
}

/** The comparison as one page without scripts. */
export function comparisonPage(compared: Compared): string {
  const {
    pairing: { before, after },
    comparison: { counts, flow },
    proposals,
    caveats,
  } = compared;
  const changes = (Object.keys(SECTIONS) as Change[]).filter((change) => counts[change] > 0);
  const paired = proposals?.filter(({ now }) => now >= 0).length ?? 0;
  const body = html`<header><h1>What changed on the site</h1><p class="note">${nameOf(before)}, compared with ${nameOf(after)}</p></header><main>
${caveats.map((text) => html`<p class="notice">Warning: ${text}.</p>`)}
<section class="card lead"><p>The site had ${counted(before.count, 'page')}, and now has ${formatCount(after.count)}. ${changes.length === 0 ? 'Nothing has changed.' : flowInWords(flow)}</p>
${proposals?.length ? html`<p>For ${formatCount(paired)} of the ${counted(proposals.length, 'page')} without a good redirect, one is proposed.</p>` : []}
<p class="note">Rank is how much the site's own links lead to a page. Search engines weigh pages in a like way.</p></section>
<ul class="figures">${changes.map((change) => html`<li><a class="card" href="#${change}"><span>${SECTIONS[change][0]}</span> <strong>${formatCount(counts[change])}</strong></a></li>`)}</ul>
${changes.map((change) => section(change, compared))}</main>`;
  const style = readFileSync(libFile('products/ui/page.css'), 'utf8');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${sha256(style).toString('base64')}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>crawlrank: what changed</title>
<style>${style}</style>
<body>${body.markup}
</html>
`;
}
