import type { InPage } from '../in-page.js';

/** A copy in a document that runs no scripts. What an open shadow root holds comes before the children of its host. */
function flattened(node: Node, inert: Document): Node {
  const copy = inert.importNode(node, false);
  for (const child of [...((node as Element).shadowRoot?.childNodes ?? []), ...node.childNodes])
    copy.appendChild(flattened(child, inert));
  return copy;
}

/** The document's root element, with what its open shadow roots hold. */
export function wholeTree(): Element {
  const root = document.documentElement ?? document.createElement('html');
  const hasShadows = Array.prototype.some.call(root.querySelectorAll('*'), (it: Element) => it.shadowRoot !== null);
  return hasShadows ? (flattened(root, document.implementation.createHTMLDocument()) as Element) : root;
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
  return { html: html.length > maxLength ? null : html, url: location.href };
};
