// A page as a hast tree, and the few things that are asked of one.
import type { Element, ElementContent, Nodes, Root } from 'hast';
import { fromParse5 } from 'hast-util-from-parse5';
import { type DefaultTreeAdapterTypes as Parsed, parse } from 'parse5';

/** Everything that reads a tree recurses. Browsers stop nesting at about twice this. */
const MAX_DEPTH = 200;
const NO_TEXT = new Set('#comment head script style template noscript iframe'.split(' '));
/** Their text is that of controls and drawings, or for browsers that lack them. */
const EMBEDDED = new Set('svg canvas object embed video audio select datalist textarea input'.split(' '));

/** Drops what shows no text, and puts in place of an element that lies too deep all the text in it. */
function simplify(root: Parsed.ParentNode, keepsEmbedded: boolean): void {
  const pending: [Parsed.ParentNode, depth: number][] = [[root, 0]];
  const isShown = ({ nodeName }: Parsed.ChildNode): boolean =>
    !NO_TEXT.has(nodeName) && (keepsEmbedded || !EMBEDDED.has(nodeName));
  for (let next; (next = pending.pop()); ) {
    const [node, depth] = next;
    node.childNodes = node.childNodes.filter(isShown);
    if (depth < MAX_DEPTH) {
      for (const child of node.childNodes) if ('childNodes' in child) pending.push([child, depth + 1]);
      continue;
    }
    const inside = node.childNodes.reverse();
    node.childNodes = [];
    for (let child; (child = inside.pop()); )
      if ('childNodes' in child) for (const it of child.childNodes.filter(isShown).reverse()) inside.push(it);
      else node.childNodes.push(child);
  }
}

/** The body of a page, as a browser would build it. */
export function bodyOf(html: string, keepsEmbedded = false): Element {
  const document = parse(html);
  simplify(document, keepsEmbedded);
  const root = fromParse5(document) as Root;
  return find(root, ({ tagName }) => tagName === 'body') ?? element('body', []);
}

export function element(tagName: string, children: ElementContent[]): Element {
  return { type: 'element', tagName, properties: {}, children };
}

export function text(value: string): ElementContent {
  return { type: 'text', value };
}

/** The first element below the node that passes. */
export function find(node: Root | Element, test: (element: Element) => boolean): Element | undefined {
  for (const child of node.children) {
    const found = child.type === 'element' ? (test(child) ? child : find(child, test)) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** The elements below the node that pass, less those inside another such. */
export function findAll(node: Element, test: (element: Element) => boolean, found: Element[] = []): Element[] {
  for (const child of node.children) {
    if (child.type !== 'element') continue;
    if (test(child)) found.push(child);
    else findAll(child, test, found);
  }
  return found;
}

export function named(...names: string[]): (element: Element) => boolean {
  return ({ tagName }) => names.includes(tagName);
}

export function classesOf({ properties: { className } }: Element): string {
  return Array.isArray(className) ? className.join(' ') : '';
}

export function roleOf({ properties: { role } }: Element): string {
  return String(role ?? '').toLowerCase();
}

export function textOf(node: Nodes): string {
  return node.type === 'text' ? node.value : 'children' in node ? node.children.map(textOf).join('') : '';
}

export function lettersOf(node: Nodes): string {
  return textOf(node).replace(/\s+/g, '');
}

/** Without white space, which depends on how the markup was indented. */
export function lengthOf(node: Nodes): number {
  if (node.type === 'text') return node.value.replace(/\s+/g, '').length;
  return 'children' in node ? node.children.reduce((sum, child) => sum + lengthOf(child), 0) : 0;
}

/** How much of its text is that of links. */
export function linkShareOf(node: Element): number {
  return findAll(node, named('a')).reduce((sum, link) => sum + lengthOf(link), 0) / (lengthOf(node) || 1);
}
