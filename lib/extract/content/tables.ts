import type { Element, ElementContent } from 'hast';
import { slices } from '../../core/collections/lists.js';
import { codeOf, isLineNumbers } from './code-blocks.js';
import { classesOf, element, find, findAll, named, roleOf, text } from './tree.js';

const TABLE_PARTS = new Set('table thead tbody tfoot tr td th'.split(' '));
const INLINE = new Set('a b strong i em code tt kbd samp var s del strike img span sub sup'.split(' '));
/** Spans are filled with empty cells, so a few bytes could ask for millions. */
const MAX_SPAN = 50;
const MAX_SPANNED_CELLS = 5000;

/** A table of data has rows and columns of text. Any other only places its cells on the screen. */
function isLayout(table: Element): boolean {
  if (/presentation|none/.test(roleOf(table)) || find(table, isLineNumbers)) return true;
  if (find(table, named('th')) && !find(table, named('h1', 'h2'))) return false;
  const rows = findAll(table, named('tr'));
  return (
    !!find(table, named('table', 'pre', 'ul', 'h1', 'h2', 'h3')) ||
    rows.every((row) => findAll(row, named('td')).length < 2)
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

/** `inside` gives the tidied content of a cell. */
export function table(node: Element, inside: (parent: Element) => ElementContent[]): ElementContent[] {
  const isData = !isLayout(node);
  let spare = MAX_SPANNED_CELLS;
  function part(it: ElementContent): ElementContent[] {
    if (it.type !== 'element' || !TABLE_PARTS.has(it.tagName) || isLineNumbers(it)) return [];
    const isCell = it.tagName === 'td' || it.tagName === 'th';
    const children = isCell ? inside(it) : it.children.flatMap(part);
    if (!isData) return [element('div', children)];
    const spans = [it.properties.colSpan, it.properties.rowSpan].map((span) =>
      Math.min(Math.max(Number(span) || 1, 1), MAX_SPAN),
    );
    const [colSpan, rowSpan] = (spare -= spans[0]! * spans[1]! - 1) < 0 ? [1, 1] : spans;
    return [
      isCell
        ? { ...element(it.tagName, children.flatMap(inlined)), properties: { colSpan, rowSpan } }
        : element(it.tagName, children),
    ];
  }
  const captions = node.children.filter((it) => it.type === 'element' && it.tagName === 'caption') as Element[];
  return [...captions.map((it) => element('p', inside(it))), ...part(node)];
}

/** A CSS grid that is named as a table, and starts with cells that are named as its header. Null for any other element. */
export function gridAsTable(grid: Element): Element | null {
  if (grid.tagName !== 'div' || !/(?<![a-z])table|Table/.test(classesOf(grid))) return null;
  const cells = grid.children.filter((child) => child.type === 'element');
  const columns = cells.findIndex((cell) => !/header/i.test(classesOf(cell)));
  if (columns < 2 || cells.length % columns !== 0) return null;
  const rows = [...slices(cells, columns)].map((row, at) =>
    element(
      'tr',
      row.map((cell) => element(at === 0 ? 'th' : 'td', cell.children)),
    ),
  );
  return element('table', rows);
}
