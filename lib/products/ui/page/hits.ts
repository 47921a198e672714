import { changed, go, param } from './address.js';
import { button, type Child, changeDetector, el, empty, note, redraw } from './dom.js';
import { titled } from './pieces.js';
import type { Source, View } from './source.js';

const HITS_AT_FIRST = 30;

/** It is shown only while the index is behind. */
export const indexWarning = el('p', { class: 'notice', hidden: '' });

async function hitsOf(q: string, limit: number, source: Source): Promise<Child[]> {
  // One more than is shown tells whether there are more.
  const hits = (await source.server?.search(q, limit + 1)) ?? [];
  const lines = hits.slice(0, limit).map(({ url, title, snippet }) => el('li', {}, titled(url, title), note(snippet)));
  const more = button('More hits', () => go(changed({ hits: String(limit * 2) }), true), { class: 'more' });
  return [
    hits.length > 0 ? el('ol', { class: 'hits' }, ...lines) : empty('No page holds every word.'),
    hits.length > limit && more,
  ];
}

/** The pages that hold the words in the address. */
export function hits(): View {
  const [heading, list] = [el('h2'), el('div')];
  const hasChanged = changeDetector();
  const limitOf = (): number => Math.max(Number.parseInt(param('hits'), 10) || 0, HITS_AT_FIRST);
  return {
    element: el('div', {}, heading, indexWarning, list),
    update(source) {
      const [q, limit] = [param('search'), limitOf()];
      if (!hasChanged(source, q, limit)) return;
      heading.textContent = `Search: ${q}`;
      void hitsOf(q, limit, source)
        .catch((fault: Error) => [el('p', { class: 'error' }, fault.message)])
        .then((parts) => q === param('search') && limit === limitOf() && redraw(list, ...parts));
    },
  };
}
