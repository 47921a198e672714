import type { FindingItem, PageLink } from '../../audit/report-data.js';
import { count, el, empty, leftOut, pageLink, percent, redraw, type View } from './dom.js';

export function referenceLine({ url, text }: PageLink): HTMLElement {
  return el('li', {}, pageLink(url), text !== '' && el('q', {}, text));
}

function findingLine({ url, note, stake, related }: FindingItem): HTMLElement {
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
  const isOpen = new Map<string, boolean>();
  return {
    element,
    update(data) {
      const found = data.checks
        .filter((check) => check.count > 0)
        .sort((a, b) => +b.isError - +a.isError || b.stake - a.stake);
      const sections = found.map(({ key, kind, heading, isError, count: total, stake }) => {
        const list = data.findings[key]!;
        const summary = el(
          'summary',
          { title: `${kind}, ${isError ? 'an error' : 'a warning'}` },
          el('h2', {}, heading),
          el('span', { class: 'badge' }, count(total)),
          el('span', { class: 'number' }, percent(stake)),
        );
        const section = el(
          'details',
          { class: 'card' },
          summary,
          el('ul', {}, ...list.items.map(findingLine)),
          el('p', { class: 'note' }, leftOut(list, 'findings')),
        );
        section.open = isOpen.get(key) ?? list.total <= 10;
        summary.addEventListener('click', () => isOpen.set(key, !section.open));
        return section;
      });
      const without = (lacks: string | null): string =>
        data.checks.flatMap((check) => (check.count === 0 && check.lacks === lacks ? check.kind : [])).join(', ');
      const lacking = new Set(data.checks.flatMap(({ lacks }) => lacks ?? []));
      redraw(
        element,
        found.length > 0 && el('p', { class: 'note' }, 'Errors first, then by the share of all rank that is at stake.'),
        ...sections,
        without(null) !== '' && empty(`None found: ${without(null)}.`),
        ...Array.from(lacking, (lacks) => empty(`Not checked without ${lacks}: ${without(lacks)}.`)),
      );
    },
  };
}
