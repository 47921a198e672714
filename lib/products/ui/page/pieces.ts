// How a URL, a share and a reason look, wherever they are shown.
import { rankInWords } from '../../../core/format.js';
import { wordsFor } from '../../../core/http/reasons.js';
import { withoutAnchor } from '../../../core/url/names.js';
import { printedScore, type ScoreFormat } from '../../../graph/score-format.js';
import { readable } from '../../report/catalog/matching.js';
import type { Summary } from '../../report/catalog/types.js';
import { changed, go, type Params } from './address.js';
import { type Child, el } from './dom.js';

/** The drawer's part of the address. */
export const NO_DRAWER: Params = {
  url: '',
  search: '',
  seeds: '',
  hits: '',
  path: '',
  found: '',
  add: '',
  in: '',
  out: '',
};

export const detailsAddress = (url: string): string => changed({ ...NO_DRAWER, url });

export const isWeb = (url: string): boolean => /^https?:\/\//.test(url);

export function outsideLink(url: string, label = readable(url)): HTMLElement {
  return isWeb(url)
    ? el('a', { href: url, target: '_blank', rel: 'noopener noreferrer', class: 'url' }, label)
    : el('span', { class: 'url' }, label);
}

/** A click shows the details. With a modifier key it opens the URL itself. */
export function pageLink(url: string): HTMLElement {
  const link = outsideLink(url);
  link.addEventListener('click', (event) => {
    if (!isWeb(url) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(detailsAddress(withoutAnchor(url)));
  });
  return link;
}

export function titled(url: string, title: string, ...more: Child[]): HTMLElement {
  return el('div', {}, el('div', { class: 'title' }, title, ...more), pageLink(url));
}

export const scoreText = (score: number, format: ScoreFormat): string =>
  score < 0 ? 'none' : printedScore(score, format);

/** For a reader who does not know PageRank. The exact score shows under the pointer. */
export function rankText(score: number, { formats, pictures }: Summary): HTMLElement {
  return el(
    'span',
    { class: 'rank', title: scoreText(score, formats.pages) },
    score < 0 ? 'none' : rankInWords(score, pictures.pages.total),
  );
}

export function percent(share: number): string {
  if (share > 0 && share < 0.0001) return '<0.01%';
  return `${Number((Math.min(share, 1) * 100).toFixed(share < 0.01 ? 2 : 1))}%`;
}

export const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}`;

/** What happened, with its code. A `cause` may say more than the code does. */
export function happened(code: string, cause = wordsFor(code)[0]): HTMLElement {
  const words = code.startsWith('http-status') ? cause.replace(/status \d+$/, wordsFor(code)[0]) : cause;
  return el(
    'p',
    { class: 'cause' },
    sentence(readable(words)),
    code !== '' && ' ',
    code !== '' && el('code', {}, code),
  );
}

export function advice(text: string): HTMLElement | false {
  return text !== '' && el('p', { class: 'note advice' }, text);
}
