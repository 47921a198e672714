import { formatCount } from '../../../core/format.js';
import type { Bars, Summary, CheckItem } from '../../report/catalog/types.js';
import { addressOf } from './address.js';
import { changeDetector, el, redraw, note } from './dom.js';
import { groupLine } from './finding-lines.js';
import { countOf } from './findings.js';
import { titled, rankText } from './pieces.js';
import type { Source, View } from './source.js';

const RANK_MEANING = "Rank is how much the site's own links lead to a page. Search engines weigh pages in a like way.";

function chart(heading: string, bars: Bars, toneOf: (label: string) => string = () => ''): HTMLElement | false {
  if (bars.length === 0) return false;
  const most = Math.max(...bars.map(([, value]) => value));
  const rows = bars.map(([label, value]) => {
    const bar = el('div', { class: `bar ${toneOf(label)}` });
    bar.style.width = value === 0 ? '0' : `max(${(100 * value) / most}%, 2px)`;
    return el(
      'tr',
      {},
      el('th', { scope: 'row' }, label),
      el('td', { class: 'track' }, bar),
      el('td', { class: 'number' }, formatCount(value)),
    );
  });
  return el(
    'section',
    { class: 'card' },
    el('h2', {}, heading),
    el('table', { class: 'chart' }, el('tbody', {}, ...rows)),
  );
}

const toneOf = (status: string): string => (status.startsWith('2') ? '' : status.startsWith('3') ? 'caution' : 'fault');

/** Each leads to the list that it counts. */
function figures(summary: Summary): HTMLElement {
  const { outcomes, pictures } = summary;
  const ofOutcome = (outcome: string): [number, string] => [outcomes[outcome]!, addressOf('urls', { outcome })];
  const all: Record<string, [count: number, address: string]> = {
    Pages: [pictures.pages.total, addressOf('pages')],
    ...(summary.crawledDomains > 1 && { Domains: [pictures.domains.total, addressOf('domains')] }),
    ...(outcomes.file ? { Files: ofOutcome('file') } : {}),
    Redirects: ofOutcome('redirect'),
    Failed: ofOutcome('failed'),
    Skipped: ofOutcome('skipped'),
    Errors: [countOf(summary, 'error'), addressOf('findings', { severity: 'error' })],
    Warnings: [countOf(summary, 'warning'), addressOf('findings', { severity: 'warning' })],
    Notices: [countOf(summary, 'notice'), addressOf('findings', { severity: 'notice' })],
  };
  const figure = ([name, [count, href]]: [string, [number, string]]): HTMLElement =>
    el('li', {}, el('a', { class: 'card', href }, el('span', {}, name), ' ', el('strong', {}, formatCount(count))));
  return el('ul', { class: 'figures' }, ...Object.entries(all).map(figure));
}

/** Each kind that was found, with its count and what to do about it. */
function kinds({ checks }: Summary): HTMLElement | false {
  const line = ({ kind, severity, heading, advice, count }: CheckItem): HTMLElement =>
    el(
      'li',
      {},
      el(
        'div',
        {},
        el('span', { class: `severity is-${severity}` }, severity),
        ' ',
        el('a', { href: addressOf('findings', { kind }) }, heading),
        note(advice),
      ),
      el('span', { class: 'number' }, formatCount(count)),
    );
  const lines = checks.filter(({ count }) => count > 0).map(line);
  return (
    lines.length > 0 &&
    el(
      'section',
      {},
      el('div', { class: 'toolbar' }, el('h2', {}, 'What was found')),
      el('ul', { class: 'card kinds' }, ...lines),
    )
  );
}

function section(heading: string, view: string, label: string, list: HTMLElement): HTMLElement {
  return el(
    'section',
    {},
    el('div', { class: 'toolbar' }, el('h2', {}, heading), el('a', { href: addressOf(view) }, label)),
    list,
  );
}

async function bestOf(source: Source): Promise<(HTMLElement | false)[]> {
  const { summary } = source;
  const [groups, pages] = await Promise.all([
    source.list('groups', { count: '3' }),
    source.list('pages', { count: '5' }),
  ]);
  const todo = groups.items.map((it) => groupLine(it, summary, addressOf('findings', { group: it.key })));
  const best = pages.items.map(({ url, title, score }) => el('li', {}, titled(url, title), rankText(score, summary)));
  return [
    todo.length > 0 && section('What to mend first', 'findings', 'All findings', el('ul', {}, ...todo)),
    best.length > 0 &&
      section(
        'Best pages',
        'pages',
        'All pages',
        el('div', {}, note(RANK_MEANING), el('ul', { class: 'card rows' }, ...best)),
      ),
  ];
}

export function overview(): View {
  const [counts, best, drawn] = [el('div'), el('div'), el('div', { class: 'charts' })];
  const hasChanged = changeDetector();
  let shown: Source;
  return {
    element: el('div', {}, counts, best, drawn),
    update(source) {
      if (!hasChanged((shown = source))) return;
      const { summary } = source;
      const { indexing, status, depth, latency } = summary.charts;
      const charts = [
        chart('Pages for search engines', indexing, (label) => (label === 'Can be listed' ? '' : 'caution')),
        chart('URLs by status', status, toneOf),
        chart('Pages by clicks from the start', depth),
        chart('Pages by response time', latency),
      ];
      const lead = el('section', { class: 'card lead' }, ...summary.lead.map((text) => el('p', {}, text)));
      redraw(counts, lead, figures(summary), kinds(summary));
      redraw(drawn, ...charts);
      void bestOf(source)
        .catch((fault: Error) => [el('p', { class: 'error' }, fault.message)])
        .then((parts) => shown === source && redraw(best, ...parts));
    },
  };
}
