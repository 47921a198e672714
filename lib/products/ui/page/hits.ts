import { changed, go, param } from './address.js';
import { button, type Child, changeDetector, el, empty, note, redraw } from './dom.js';
import { titled } from './pieces.js';
import type { Answer, Source, View } from './source.js';

const HITS_AT_FIRST = 30;

/** It is shown only while the index is behind. */
export const indexWarning = el('p', { class: 'notice', hidden: '' });

function answerLines(answers: Answer[]): Child[] {
  const lines = answers.map(({ url, title, headings, text }) =>
    el('li', {}, titled(url, headings.join(' › ') || title), el('p', { class: 'note answer' }, text)),
  );
  return lines.length > 0
    ? [el('h3', {}, 'Sections that may answer it'), el('ol', { class: 'answers' }, ...lines), el('h3', {}, 'Pages')]
    : [];
}

async function hitsOf(q: string, limit: number, source: Source): Promise<Child[]> {
  // One more than is shown tells whether there are more.
  const hits = (await source.server?.search(q, limit + 1)) ?? [];
  const lines = hits.slice(0, limit).map(({ url, title, snippet }) => el('li', {}, titled(url, title), note(snippet)));
  const more = button('More hits', () => go(changed({ hits: String(limit * 2) }), true), { class: 'more' });
  // A question has words that no page needs to have. An index from before there were sections answers none.
  const isQuestion = /[?？]$/.test(q) || (hits.length === 0 && q.includes(' '));
  const answers = isQuestion ? await source.server!.ask(q).catch((fault: Error) => fault.message) : [];
  return [
    ...(typeof answers === 'string' ? [note(answers)] : answerLines(answers)),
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
