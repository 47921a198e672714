import type { InPage } from '../in-page.js';

/** About a heading and a "Loading…". */
const MAX_SHELL_TEXT_LENGTH = 120;
const UNSEEN = 'script, style, noscript';

/** A form's fields hide its properties of the same name, so these are read from the prototypes. */
const childrenOf = (node: Node): Node[] => [...Reflect.get(Node.prototype, 'childNodes', node)];
const shadowOf = (node: Node): ShadowRoot | null =>
  node instanceof Element ? Reflect.get(Element.prototype, 'shadowRoot', node) : null;

/** In the order in which they are shown. What no slot takes comes last, since a closed tab or menu has links too. */
function shownIn(node: Node): Node[] {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const shadow = shadowOf(node);
  if (!shadow) return childrenOf(node);
  return [...childrenOf(shadow), ...childrenOf(node).filter((child) => !(child as Element).assignedSlot)];
}

/** A copy in a document that runs no scripts. */
function flattened(node: Node, inert: Document): Node {
  const copy = inert.importNode(node, false);
  // It holds its markup as text, which such a document would escape.
  if (node.nodeName === 'NOSCRIPT') (copy as Element).innerHTML = (node as Element).innerHTML;
  else for (const child of shownIn(node)) Node.prototype.appendChild.call(copy, flattened(child, inert));
  return copy;
}

/** The document's root element, with what its open shadow roots hold. */
export function wholeTree(): Element {
  const root = document.documentElement ?? document.createElement('html');
  const hasShadows = Array.prototype.some.call(root.querySelectorAll('*'), (it: Element) => shadowOf(it) !== null);
  return hasShadows ? (flattened(root, document.implementation.createHTMLDocument()) as Element) : root;
}

export function textLengthOf(root: Element): number {
  const lengthOf = (element: Element): number => element.textContent.replace(/\s+/g, '').length;
  return [...root.querySelectorAll(UNSEEN)].reduce((sum, element) => sum - lengthOf(element), lengthOf(root));
}

/** Writes each href so that it means the same in UTF-8, at the URL that was loaded. */
function settleLinks(root: Element, loadedAs: string): void {
  const isDocsify = [...document.scripts].some(({ src, text }) => /docsify/i.test(src) || text.includes('$docsify'));
  const hasMoved =
    location.href.split('#', 1)[0] !== loadedAs.split('#', 1)[0] && !document.querySelector('base[href]');
  const resolver = document.createElement('a');
  for (const link of root.querySelectorAll('a[href], area[href]')) {
    const written = link.getAttribute('href')!;
    // docsify names a heading in the query of a route, which would make a page of each heading.
    let href = isDocsify ? written.replace(/(#\/[^?#]*)\?id=([^&#]*)$/, '$1#$2') : written;
    if ((hasMoved && /^[^#/]/.test(href)) || (document.characterSet !== 'UTF-8' && /\?.*[^\0-\x7f]/.test(href))) {
      resolver.href = href;
      href = resolver.href;
    }
    if (href !== written) link.setAttribute('href', href);
  }
}

export const snapshot: InPage['snapshot'] = (loadedAs, maxLength) => {
  const root = wholeTree();
  settleLinks(root, loadedAs);
  const html = `<!DOCTYPE html>${root.outerHTML}`;
  const isMalformed = document.contentType !== 'text/html' && document.querySelector('parsererror') !== null;
  const isEmpty = root.querySelector('a[href]') === null && textLengthOf(root) < MAX_SHELL_TEXT_LENGTH;
  return { html: html.length > maxLength ? null : html, url: location.href, isMalformed, isEmpty };
};
