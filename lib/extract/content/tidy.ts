// Rewrites content into the forms that Markdown has.
import type { Element, ElementContent } from 'hast';
import { codeOf, isLanguageLabel, languageOf } from './code-blocks.js';
import { gridAsTable, table } from './tables.js';
import { element, find, findAll, named, text, textOf } from './tree.js';

/** The absolute URL for an href, or null for one that is of no use to a reader. */
export type Absolute = (href: string) => string | null;

const CODE = new Set(['code', 'tt', 'kbd', 'samp']);
/** Markdown has no markup inside code, so a link there goes around it, or is lost. */
function inlineCode(code: Element, absolute: Absolute): ElementContent[] {
  if (find(code, named('pre'))) return [{ ...code, tagName: 'div' }].flatMap((it) => tidied(it, absolute, []));
  const plain = element('code', [text(textOf(code))]);
  const links = findAll(code, named('a'));
  const href = links.length === 1 && textOf(links[0]!) === textOf(code) && links[0]!.properties.href;
  const url = typeof href === 'string' && absolute(href);
  return textOf(code).trim() === ''
    ? plain.children
    : [url ? { ...element('a', [plain]), properties: { href: url } } : plain];
}

/** Some generators wrap each section in a list item, which would indent a whole page. */
function isListOfSections(list: Element): boolean {
  const isSection = (item: ElementContent): boolean =>
    item.type !== 'element' || item.children.some((it) => it.type === 'element' && it.tagName === 'section');
  return list.tagName === 'ul' && list.children.every(isSection);
}

/** `around` are the two elements that the node lies in, the nearer first. */
export function tidied(node: ElementContent, absolute: Absolute, around: readonly Element[]): ElementContent[] {
  if (node.type !== 'element') return [node];
  const { tagName, properties } = node;
  const inside = (parent: Element): ElementContent[] => {
    const next = [parent, ...around.slice(0, 1)];
    return parent.children.flatMap((child) => tidied(child, absolute, next));
  };
  if (tagName === 'pre') {
    const [code, language] = [codeOf(node), languageOf(node, around)];
    const className = language ? [`language-${language}`] : [];
    return code === '' ? [] : [element('pre', [{ ...element('code', [text(code)]), properties: { className } }])];
  }
  if (isLanguageLabel(node, around[0])) return [];
  if (CODE.has(tagName)) return inlineCode(node, absolute);
  const rows = tagName === 'table' ? node : gridAsTable(node);
  if (rows) return table(rows, inside);
  if (tagName === 'math')
    return [element('code', [text(String(properties.alttext ?? textOf(find(node, named('annotation')) ?? node)))])];
  if (tagName === 'img') {
    const src = [properties.src, properties.dataSrc].map((it) => typeof it === 'string' && absolute(it)).find(Boolean);
    return src ? [{ ...node, properties: { src, alt: String(properties.alt ?? '').replace(/\s+/g, ' ') } }] : [];
  }
  const children = inside(node);
  if (tagName === 'a') {
    const href = typeof properties.href === 'string' && absolute(properties.href);
    const isShown = textOf(node).trim() !== '' || find(node, named('img'));
    return href && isShown ? [{ ...node, properties: { href }, children }] : children;
  }
  // Otherwise 2 to the 31st would read as 231.
  if (
    tagName === 'sup' &&
    /^[-−+]?\d+$|^\p{L}$/u.test(textOf(node).trim()) &&
    !find(node, named('a')) &&
    around[0]?.tagName !== 'a'
  )
    return [text('^'), ...children];
  // Those of tabs stand side by side.
  if (tagName === 'label') return [...children, text(' ')];
  if (isListOfSections(node))
    return children.map((item) => (item.type === 'element' ? element('div', item.children) : item));
  if (/^h\d$/.test(tagName) && textOf(node).trim() === '') return children;
  // A span would only make the conversion slower.
  return tagName === 'span' ? children : [{ ...node, tagName: tagName === 'var' ? 'em' : tagName, children }];
}
