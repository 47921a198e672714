import type { Element } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { Readability } from '@mozilla/readability';
import { requireNow } from '../../core/files/package-files.js';
import { isMain, withoutTemplate } from './template.js';
import { element, find, findAll, lengthOf, lettersOf, linkShareOf, named, bodyOf } from './tree.js';

/** What Readability takes for the article in an element. Null if it finds none. */
function articleIn(root: Element): Element | null {
  // Reference pages never need it.
  const { parseHTML } = requireNow('linkedom') as typeof import('linkedom');
  const { document } = parseHTML(
    `<!doctype html><html><head></head><body><div>${toHtml(root.children)}</div></body></html>`,
  ) as unknown as { document: never };
  const html = new Readability(document, { keepClasses: true }).parse()?.content;
  return html ? bodyOf(html) : null;
}

const CONTENT_ID = /^(?:main|content|main-?content|page-?content|content-?wrapper)$/i;
/** They write reference pages, some of which have no code. */
const MANUAL_GENERATOR =
  /<meta\s[^<>]{0,200}\b(?:docutils|sphinx|docbook|javadoc|mkdocs|vitepress|vuepress|docusaurus|starlight|rustdoc|doxygen|antora|asciidoctor|makeinfo|texi2)/i;
const HEAD_LENGTH = 20_000;
const INDEX_LINK_SHARE = 0.6;
/** Less than this is no article. */
const ARTICLE_LENGTH = 400;

function longest(elements: Element[]): Element | undefined {
  const lengths = elements.map(lengthOf);
  return elements[lengths.indexOf(lengths.reduce((a, b) => Math.max(a, b), 1))];
}

/** Without any such markup, what stands before the first heading and is nearly all links is a menu. */
function withoutLeadingMenus(root: Element): Element {
  const at = root.children.findIndex(
    (child) => child.type === 'element' && (child.tagName === 'h1' || find(child, named('h1'))),
  );
  const children = root.children.flatMap((child, place) => {
    if (child.type !== 'element' || place > at) return child;
    return place === at ? withoutLeadingMenus(child) : linkShareOf(child) > 0.6 || child.tagName === 'a' ? [] : child;
  });
  return { ...root, children };
}

/** The part that the page itself marks as its content. */
function markedContent(body: Element): Element {
  const main = longest(findAll(body, isMain));
  const whole = withoutTemplate(main ?? body);
  if (main) return whole;
  const marked =
    longest(findAll(whole, named('article'))) ??
    find(whole, ({ properties }) => CONTENT_ID.test(String(properties.id ?? '')));
  const holdsHeading = marked && find(marked, named('h1')) && findAll(whole, named('h1')).length === 1;
  return marked && (holdsHeading || lengthOf(marked) > lengthOf(whole) * 0.6) ? marked : withoutLeadingMenus(whole);
}

const isCode = (it: Element): boolean => named('pre', 'code')(it) && lengthOf(it) > 0;

/** Readability is made for prose. It drops code, tables and lists, and whole sections of a manual. */
function isReference(html: string, content: Element): boolean {
  if (MANUAL_GENERATOR.test(html.slice(0, HEAD_LENGTH)) || find(content, isCode)) return true;
  if (isMain(content) && linkShareOf(content) > INDEX_LINK_SHARE) return true;
  const data = findAll(
    content,
    (it) => it.tagName === 'dl' || (it.tagName === 'table' && !!find(it, named('th')) && !find(it, named('table'))),
  );
  return data.reduce((sum, it) => sum + lengthOf(it), 0) > lengthOf(content) / 4;
}

/** What a reader came for, without the site's menus, footers and notices. It has text if the page has any. */
export function mainContent(html: string, body: Element): Element {
  const content = markedContent(body);
  const length = lengthOf(content);
  if (length === 0) return [withoutTemplate(body)].find(lengthOf) ?? body;
  if (length < ARTICLE_LENGTH || isReference(html, content)) return content;
  const article = articleIn(content);
  if (!article || lengthOf(article) < ARTICLE_LENGTH) return content;
  // Readability leaves the headline out, or makes a subheading of it.
  const headline = find(content, named('h1'));
  if (!headline) return article;
  const repeated = find(article, (it) => it.tagName === 'h2' && lettersOf(it) === lettersOf(headline));
  if (repeated) repeated.children = [];
  return element('div', [headline, article]);
}
