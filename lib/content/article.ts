import { Readability } from '@mozilla/readability';
import type { Element } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { requireNow } from '../package-files.js';
import { bodyOf } from './tree.js';

/** What Readability takes for the article in an element. Null if it finds none. */
export function articleIn(root: Element): Element | null {
  // Reference pages never need it.
  const { parseHTML } = requireNow('linkedom') as typeof import('linkedom');
  const { document } = parseHTML(
    `<!doctype html><html><head></head><body><div>${toHtml(root.children)}</div></body></html>`,
  ) as unknown as { document: never };
  const html = new Readability(document, { keepClasses: true }).parse()?.content;
  return html ? bodyOf(html) : null;
}
