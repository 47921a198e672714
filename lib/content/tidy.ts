// Rewrites content into the forms that Markdown has.
import type { Element, ElementContent } from 'hast';
import { codeOf, isLineNumbers, languageOf } from './code-blocks.js';
import { element, find, findAll, named, roleOf, textOf } from './tree.js';

/** The absolute URL for an href, or null for one that is of no use to a reader. */
export type Absolute = (href: string) => string | null;

const TABLE_PARTS = new Set('table caption thead tbody tfoot tr td th'.split(' '));
const INLINE = new Set('a b strong i em code tt kbd samp var s del strike img span sub sup'.split(' '));
const CODE = new Set(['code', 'tt', 'kbd', 'samp']);
/** Spans are filled with empty cells, so a few bytes could ask for millions. */
const MAX_SPAN = 50;

const text = (value: string): ElementContent => ({ type: 'text', value });

/** A table of data has rows and columns of text. Any other only places its cells on the screen. */
function isLayout(table: Element): boolean {
  if (/presentation|none/.test(roleOf(table)) || find(table, isLineNumbers)) return true;
  if (find(table, named('th')) && !find(table, named('h1', 'h2'))) return false;
  const rows = findAll(table, named('tr'));
  return (
    !!find(table, named('table', 'pre', 'h1', 'h2', 'h3')) || rows.every((row) => findAll(row, named('td')).length < 2)
  );
}

/** A cell holds one line. */
function inlined(node: ElementContent): ElementContent[] {
  if (node.type !== 'element') return [node];
  if (node.tagName === 'pre')
    return codeOf(node)
      .split('\n')
      .flatMap((line) => [text(' '), element('code', [text(line)]), text(' ')]);
  const children = node.children.flatMap(inlined);
  return INLINE.has(node.tagName) ? [{ ...node, children }] : [text(' '), ...children, text(' ')];
}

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

function table(node: Element, inside: (parent: Element) => ElementContent[]): ElementContent[] {
  const isData = !isLayout(node);
  function part(it: ElementContent): ElementContent[] {
    if (it.type !== 'element' || it.tagName === 'colgroup' || isLineNumbers(it)) return [];
    if (it.tagName === 'caption') return [];
    const isCell = it.tagName === 'td' || it.tagName === 'th';
    if (!TABLE_PARTS.has(it.tagName)) return [];
    const children = isCell ? inside(it) : it.children.flatMap(part);
    if (!isData) return [element('div', children)];
    const [colSpan, rowSpan] = [it.properties.colSpan, it.properties.rowSpan].map((span) =>
      Math.min(Number(span) || 1, MAX_SPAN),
    );
    return [
      isCell
        ? { ...element(it.tagName, children.flatMap(inlined)), properties: { colSpan, rowSpan } }
        : element(it.tagName, children),
    ];
  }
  const captions = node.children.filter((it) => it.type === 'element' && it.tagName === 'caption') as Element[];
  return [...captions.map((it) => element('p', inside(it))), ...part(node)];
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
  if (CODE.has(tagName)) return inlineCode(node, absolute);
  if (tagName === 'table') return table(node, inside);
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
  if (/^h\d$/.test(tagName) && textOf(node).trim() === '') return children;
  // A span would only make the conversion slower.
  return tagName === 'span' ? children : [{ ...node, tagName: tagName === 'var' ? 'em' : tagName, children }];
}
