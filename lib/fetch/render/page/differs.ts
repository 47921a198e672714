import type { InPage } from '../in-page.js';
import { textLengthOf, wholeTree } from './snapshot.js';

/** Less new text than both is taken for the labels of buttons and the like. */
const NEW_TEXT_LENGTH = 100;
const NEW_TEXT_SHARE = 0.2;

function linksOf(root: Element, url: string): string {
  const base = URL.parse(root.querySelector('base[href]')?.getAttribute('href') ?? '', url)?.href ?? url;
  const targets = [...root.querySelectorAll('a[href], area[href]')]
    .filter((link) => !link.closest('noscript'))
    .map((link) => URL.parse(link.getAttribute('href')!, base)?.href.replace(/#(?![/!].).*/, '') ?? '')
    .filter((target) => target.startsWith('http') && target !== url);
  return [...new Set(targets)].sort().join(' ');
}

export const differsFrom: InPage['differsFrom'] = (html, loadedAs) => {
  const sent = new DOMParser().parseFromString(html, 'text/html');
  const [before, after] = [sent.documentElement, wholeTree()];
  if (sent.title !== document.title || linksOf(before, loadedAs) !== linksOf(after, loadedAs)) return true;
  const [had, has] = [textLengthOf(before), textLengthOf(after)];
  return has - had > (had < NEW_TEXT_LENGTH ? had * NEW_TEXT_SHARE : Math.max(NEW_TEXT_LENGTH, had * NEW_TEXT_SHARE));
};
