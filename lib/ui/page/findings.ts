import type { Finding, FindingKind, Reference } from '../../audit/report-data.js';
import { count, el, empty, leftOut, pageLink, percent, redraw, type View } from './dom.js';

const HEADINGS: Record<FindingKind, string> = {
  broken: 'Broken links',
  chains: 'Redirect chains',
  missingTitles: 'Missing titles',
  repeatedTitles: 'Repeated titles',
  identical: 'Identical pages',
  sitemapOnly: 'Pages that only a sitemap names',
};

export function referenceLine({ url, text }: Reference): HTMLElement {
  return el('li', {}, pageLink(url), text !== '' && el('q', {}, text));
}

function findingLine({ url, note, stake, related }: Finding): HTMLElement {
  const more =
    related.total > related.items.length &&
    el('li', { class: 'note' }, `and ${count(related.total - related.items.length)} more`);
  const list =
    related.total > 0 &&
    el(
      'ul',
      { class: 'references' },
      url !== null && el('li', { class: 'note' }, 'Linked from'),
      ...related.items.map(referenceLine),
      more,
    );
  const what = el('div', {}, url !== null && pageLink(url), el('div', { class: 'title' }, note), list);
  return el('li', { class: 'finding' }, what, el('span', { class: 'number', title: 'Rank at stake' }, percent(stake)));
}

export function findings(): View {
  const element = el('div');
  const isOpen = new Map<FindingKind, boolean>();
  return {
    element,
    update(data) {
      const kinds = Object.keys(HEADINGS) as FindingKind[];
      const stakeOf = (kind: FindingKind): number =>
        data.findings[kind].items.reduce((sum, { stake }) => sum + stake, 0);
      const found = kinds.filter((kind) => data.findings[kind].total > 0).sort((a, b) => stakeOf(b) - stakeOf(a));
      const sections = found.map((kind) => {
        const list = data.findings[kind];
        const stake = el('span', { class: 'number' }, percent(stakeOf(kind)));
        const summary = el(
          'summary',
          {},
          el('h2', {}, HEADINGS[kind]),
          el('span', { class: 'badge' }, count(list.total)),
          stake,
        );
        const section = el(
          'details',
          { class: 'card' },
          summary,
          el('ul', {}, ...list.items.map(findingLine)),
          el('p', { class: 'note' }, leftOut(list, 'findings')),
        );
        section.open = isOpen.get(kind) ?? list.total <= 10;
        summary.addEventListener('click', () => isOpen.set(kind, !section.open));
        return section;
      });
      const clean = kinds.filter((kind) => !found.includes(kind)).map((kind) => HEADINGS[kind].toLowerCase());
      redraw(
        element,
        found.length > 0 && el('p', { class: 'note' }, 'Ordered by the share of all rank that is at stake.'),
        ...sections,
        clean.length > 0 && empty(`None found: ${clean.join(', ')}.`),
      );
    },
  };
}
