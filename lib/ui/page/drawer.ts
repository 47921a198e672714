import type { Explanation } from '../../audit/report-data.js';
import { ask } from './api.js';
import { button, el, empty, outsideLink, pageLink, percent } from './dom.js';
import { referenceLine } from './findings.js';

interface Hit {
  url: string;
  title: string;
  snippet: string;
}

function section(heading: string, lines: HTMLElement[], kind: 'ul' | 'ol' = 'ul'): HTMLElement[] {
  return lines.length > 0 ? [el('h3', {}, heading), el(kind, { class: 'references' }, ...lines)] : [];
}

function explanationParts({ url, title, verdict, chain, sources, linksIn, linksOut }: Explanation): HTMLElement[] {
  return [
    el('h2', {}, title || 'No title'),
    outsideLink(url),
    el('p', {}, verdict),
    ...section('Shortest chain from a seed', chain.map(referenceLine), 'ol'),
    ...section(
      'Its rank comes from',
      sources.map((source) =>
        el('li', {}, el('span', { class: 'share' }, percent(source.share)), pageLink(source.url)),
      ),
    ),
    ...section('Links in', linksIn.map(referenceLine)),
    ...section('Links out', linksOut.map(referenceLine)),
  ];
}

function hitParts(query: string, hits: Hit[]): HTMLElement[] {
  const lines = hits.map(({ url, title, snippet }) =>
    el(
      'li',
      { class: 'finding' },
      el('div', {}, el('div', { class: 'title' }, title), pageLink(url), el('p', { class: 'note' }, snippet)),
    ),
  );
  return [
    el('h2', {}, `Search: ${query}`),
    hits.length > 0 ? el('ul', {}, ...lines) : empty('No page holds every word.'),
  ];
}

/** The panel at the side, for a URL's details or the hits of a search. */
export function drawer(): { element: HTMLElement; explain: (url: string) => void; search: (query: string) => void } {
  const content = el('div', { 'aria-live': 'polite' });
  const close = button('Close', () => element.close());
  const element = el('dialog', { 'aria-label': 'Details' }, el('div', { class: 'sheet' }, close, content));
  element.addEventListener('click', (event) => event.target === element && element.close());
  let latest: Promise<HTMLElement[]>;

  function show(parts: Promise<HTMLElement[]>): void {
    latest = parts;
    content.replaceChildren(empty('Loading…'));
    if (!element.open) element.showModal();
    close.focus();
    void parts
      .catch((error: Error) => [el('p', { class: 'error' }, error.message)])
      .then((loaded) => parts === latest && content.replaceChildren(...loaded));
  }

  return {
    element,
    explain: (url) => show(ask<Explanation>(`why?url=${encodeURIComponent(url)}`).then(explanationParts)),
    search: (query) => show(ask<Hit[]>(`search?q=${encodeURIComponent(query)}`).then((hits) => hitParts(query, hits))),
  };
}
