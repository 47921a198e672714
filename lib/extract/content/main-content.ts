// Finds what a reader came for. A block goes only on good evidence: a lost paragraph is worse than a kept menu.
import type { Tree } from '../parse/tree-builder.js';
import { eraseAroundArticle, SENTENCE_LENGTH } from './article.js';
import { isCodeBlock } from './code-blocks.js';
import { attribute, type Element, erase, find, findAll, holds, isElement, linkShareOf, named } from './elements.js';
import { eraseTemplate, isMain } from './template.js';

const CONTENT_ID = /^(?:main|content|main-?content|page-?content|content-?wrapper)$/i;
const FRAME = /(?:^|\s)(?:site-?|page-?)?(?:footer|header|masthead|sidebar)(?:\s|$)/i;
/** They write reference pages, some of which have no code. */
const MANUAL_GENERATOR =
  /docutils|sphinx|docbook|javadoc|mkdocs|vitepress|vuepress|docusaurus|starlight|rustdoc|doxygen|antora|asciidoctor|makeinfo|texi2/i;
const INDEX_LINK_SHARE = 0.6;

function longest(elements: Element[]): Element | undefined {
  return elements.reduce<Element | undefined>((best, it) => (it.length > (best?.length ?? 0) ? it : best), undefined);
}

/** Without markup for the content: what stands before the first heading and is nearly all links is a menu. */
function eraseLeadingMenus(parent: Element, headline: Element): void {
  for (const child of parent.children.filter(isElement)) {
    if (holds(child, headline)) return child === headline ? undefined : eraseLeadingMenus(child, headline);
    if (child.name === 'p' && child.length - child.linked > SENTENCE_LENGTH) return;
    if (linkShareOf(child) > INDEX_LINK_SHARE) erase(child);
  }
}

/** A header or a footer that is one by its name, and by its place at the edge of the page. */
function eraseFrame(body: Element, headline: Element | undefined): void {
  let before = 0;
  function visit(parent: Element): void {
    for (const child of parent.children.filter(isElement)) {
      const start = before;
      const isAtEdge = start < body.length / 10 || start + child.length > body.length * 0.9;
      const isNamed = child.hasBlock && FRAME.test(`${child.classes} ${attribute(child, 'id') ?? ''}`);
      const isFrame =
        isNamed &&
        isAtEdge &&
        child.length < body.length / 2 &&
        !(headline && holds(child, headline)) &&
        !find(child, (it) => /title/.test(it.classes) && it.linked < it.length);
      before = start;
      if (!isFrame && child.hasBlock) visit(child);
      before = start + child.length;
      if (isFrame) erase(child);
    }
  }
  visit(body);
}

/** The part of a page without `main` that its markup sets apart, if that has the page's heading or most of its text. */
function markedPart(body: Element): Element | undefined {
  const headlines = findAll(body, named('h1'));
  const part =
    longest(findAll(body, named('article'))) ?? find(body, (it) => CONTENT_ID.test(attribute(it, 'id') ?? ''));
  const hasHeadline = part && headlines.length === 1 && holds(part, headlines[0]!) && part.length > body.length / 5;
  return part && (hasHeadline || part.length > body.length * 0.6) ? part : undefined;
}

/** The page calls itself an article, for search engines or for social sites. */
function isPost({ meta, types, body }: Tree): boolean {
  if (types.includes('Product')) return false;
  const saysSo =
    types.some((type) => /(?<!Tech)Article|Posting/.test(type)) ||
    /article|blog/i.test(meta.get('og:type') ?? '') ||
    meta.has('article:published_time');
  return saysSo || !!find(body, (it) => it.hasBlock && attribute(it, 'itemprop') === 'articleBody');
}

/** A manual, a data sheet or an index has no article with other things around it. */
function isReference(tree: Tree, root: Element): boolean {
  if (MANUAL_GENERATOR.test(tree.meta.get('generator') ?? '')) return true;
  if (!isPost(tree) && find(root, (it) => it.length > 0 && (it.name === 'code' || isCodeBlock(it)))) return true;
  if (isMain(root) && linkShareOf(root) > INDEX_LINK_SHARE && !isPost(tree)) return true;
  const data = findAll(
    root,
    (it) => it.name === 'dl' || (it.name === 'table' && !!find(it, named('th')) && !find(it, named('table'))),
  );
  return data.reduce((sum, it) => sum + it.length, 0) > root.length / 4;
}

export interface MainContent {
  root: Element;
  isMarked: boolean;
}

/** The tree has to be measured. This erases parts of it, and returns what holds the rest. */
export function mainContent(tree: Tree): MainContent {
  const { body } = tree;
  const main = longest(findAll(body, isMain));
  eraseTemplate(main ?? body);
  const marked = main ?? markedPart(body);
  const root = marked ?? body;
  if (!marked) {
    const headline = find(body, named('h1'));
    eraseFrame(body, headline);
    if (headline) eraseLeadingMenus(body, headline);
  }
  if (!isReference(tree, root)) eraseAroundArticle(root, marked !== undefined, isPost(tree));
  return { root, isMarked: marked !== undefined };
}
