import { formatCount } from '../../../core/format.js';
import type { Bars, Summary } from '../../report/catalog/types.js';
import { addressOf } from './address.js';
import { changeDetector, el, empty, redraw } from './dom.js';
import { groupLine } from './finding-lines.js';
import { countOf } from './findings.js';
import { scoreText, titled } from './pieces.js';
import type { Source, View } from './source.js';

function chart(heading: string, bars: Bars, toneOf: (label: string) => string = () => ''): HTMLElement {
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
  const body = rows.length > 0 ? el('table', { class: 'chart' }, el('tbody', {}, ...rows)) : empty('Nothing to show.');
  return el('section', { class: 'card' }, el('h2', {}, heading), body);
}

const toneOf = (status: string): string => (status.startsWith('2') ? '' : status.startsWith('3') ? 'caution' : 'fault');

/** Each leads to the list that it counts. */
function figures(summary: Summary): HTMLElement {
  const { outcomes, pictures } = summary;
  const ofOutcome = (outcome: string): [number, string] => [outcomes[outcome]!, addressOf('urls', { outcome })];
  const all: Record<string, [count: number, address: string]> = {
    Pages: [pictures.pages.total, addressOf('pages')],
    Domains: [pictures.domains.total, addressOf('domains')],
    ...(outcomes.file ? { Files: ofOutcome('file') } : {}),
    Redirects: ofOutcome('redirect'),
    Failed: ofOutcome('failed'),
    Skipped: ofOutcome('skipped'),
    Errors: [countOf(summary, true), addressOf('findings', { severity: 'error' })],
    Warnings: [countOf(summary, false), addressOf('findings', { severity: 'warning' })],
  };
  const figure = ([name, [count, href]]: [string, [number, string]]): HTMLElement =>
    el('li', {}, el('a', { class: 'card', href }, el('span', {}, name), ' ', el('strong', {}, formatCount(count))));
  return el('ul', { class: 'figures' }, ...Object.entries(all).map(figure));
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
  const best = pages.items.map(({ url, title, score }) =>
    el('li', {}, titled(url, title), el('span', { class: 'number' }, scoreText(score, summary.formats.pages))),
  );
  return [
    todo.length > 0 && section('What to mend first', 'findings', 'All findings', el('ul', {}, ...todo)),
    best.length > 0 && section('Best pages', 'pages', 'All pages', el('ul', { class: 'card rows' }, ...best)),
  ];
}

export function overview(): View {
  const [counts, best] = [el('div'), el('div')];
  const hasChanged = changeDetector();
  let shown: Source;
  return {
    element: el('div', {}, counts, best),
    update(source) {
      if (!hasChanged((shown = source))) return;
      const { status, depth, latency } = source.summary.charts;
      const charts = [
        chart('URLs by status', status, toneOf),
        chart('Pages by depth', depth),
        chart('Pages by response time', latency),
      ];
      redraw(counts, figures(source.summary), el('div', { class: 'charts' }, ...charts));
      void bestOf(source)
        .catch((fault: Error) => [el('p', { class: 'error' }, fault.message)])
        .then((parts) => shown === source && redraw(best, ...parts));
    },
  };
}
