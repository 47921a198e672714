import type { Bars, PageItem } from '../../audit/report-data.js';
import { count, el, empty, pageLink, percent, redraw, type View } from './dom.js';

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
      el('td', { class: 'number' }, count(value)),
    );
  });
  const body =
    rows.length > 0 ? el('table', { class: 'chart' }, el('tbody', {}, ...rows)) : empty('Nothing to show yet.');
  return el('section', { class: 'card' }, el('h2', {}, heading), body);
}

function bestLine([url, title, , , , score]: PageItem): HTMLElement {
  const page = el('div', {}, el('div', { class: 'title' }, title), pageLink(url));
  return el('li', { class: 'finding' }, page, el('span', { class: 'number' }, percent(score)));
}

export function overview(): View {
  const element = el('div');
  return {
    element,
    update({ outcomes, domains, findings, charts, pages }) {
      const figures = Object.entries({
        Pages: outcomes.ok,
        Domains: domains.total,
        Redirects: outcomes.redirect,
        'Broken targets': findings.broken!.total,
        Skipped: outcomes.skipped,
      });
      const tone = (status: string): string =>
        status.startsWith('2') ? '' : status.startsWith('3') ? 'caution' : 'fault';
      redraw(
        element,
        el(
          'dl',
          { class: 'figures' },
          ...figures.map(([name, value = 0]) =>
            el('div', { class: 'card' }, el('dt', {}, name), el('dd', {}, count(value))),
          ),
        ),
        el(
          'div',
          { class: 'charts' },
          chart('URLs by status', charts.status, tone),
          chart('Pages by depth', charts.depth),
          chart('Pages by response time', charts.latency),
        ),
        pages.total > 0 &&
          el(
            'section',
            { class: 'card' },
            el('h2', {}, 'Best pages'),
            el('ul', {}, ...pages.items.slice(0, 5).map(bestLine)),
          ),
      );
    },
  };
}
