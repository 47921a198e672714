// The few things that are asked of a page's tree.
import { BLOCKS } from '../parse/page-reader.js';
import type { Element, Node } from '../parse/tree-builder.js';

export { type Element, element, type Node } from '../parse/tree-builder.js';

export type Test = (element: Element) => boolean;

export const isElement = (node: Node | undefined): node is Element => typeof node === 'object';

export const attribute = (element: Element, name: string): string | undefined => element.tag?.attribute(name);

export const roleOf = (element: Element): string => attribute(element, 'role')?.toLowerCase() ?? '';

export function named(...names: string[]): Test {
  return ({ name }) => names.includes(name);
}

export const isHeading: Test = ({ name }) => name.length === 2 && name[0] === 'h' && name[1]! <= '6';

/** Matches a list of class names that has one of these words, alone or as a part of a name. */
export function wordsPattern(words: string): RegExp {
  return new RegExp(`(?:^|[\\s_-])(?:${words})(?:$|[\\s_-])`, 'i');
}

/** The first element below that passes. */
export function find(root: Element, test: Test): Element | undefined {
  for (const child of root.children) {
    const found = isElement(child) ? (test(child) ? child : find(child, test)) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** The elements below that pass, less those inside another such. */
export function findAll(root: Element, test: Test, found: Element[] = []): Element[] {
  for (const child of root.children) {
    if (!isElement(child)) continue;
    if (test(child)) found.push(child);
    else findAll(child, test, found);
  }
  return found;
}

/** The element itself, or the nearest around it that passes. */
export function closest(element: Element | null, test: Test): Element | null {
  return element === null || test(element) ? element : closest(element.parent, test);
}

export const holds = (outer: Element, inner: Element): boolean => closest(inner, (it) => it === outer) !== null;

export function textOf(node: Node): string {
  if (!isElement(node)) return node;
  let text = '';
  for (const child of node.children) text += textOf(child);
  return text;
}

/** It stays in its place, as an element that shows nothing. That costs no search among its siblings. */
export function erase(element: Element): void {
  element.erased ??= { ...element };
  for (let outer = element.parent; outer; outer = outer.parent) {
    outer.length -= element.length;
    outer.linked = Math.min(outer.linked - element.linked, outer.length);
  }
  element.name = 'span';
  element.tag = null;
  element.classes = '';
  element.children = [];
  element.length = element.linked = 0;
  element.hasBlock = false;
}

/** Takes back every `erase` in it. */
export function restored(element: Element): Element {
  const whole = element.erased ?? element;
  return { ...whole, children: whole.children.map((node) => (isElement(node) ? restored(node) : node)) };
}

/** About how many letters it has. Chinese and Japanese say as much in one character as others do in three. */
export function lengthOfText(text: string): number {
  const core = text.trim();
  if (core === '') return 0;
  const code = core.charCodeAt(core.length >> 1);
  return code >= 0x2e80 && code < 0xd800 ? 3 * core.length : core.length - Math.floor(core.length / 6);
}

/** Sets the figures and the parent of each element. `erase` keeps them true. */
export function measure(element: Element): Element {
  let length = 0;
  let linked = 0;
  let hasBlock = element.name !== 'span' && element.name !== 'br' && BLOCKS.has(element.name);
  for (const child of element.children) {
    if (!isElement(child)) {
      length += lengthOfText(child);
      continue;
    }
    measure(child).parent = element;
    length += child.length;
    linked += child.linked;
    hasBlock ||= child.hasBlock;
  }
  element.length = length;
  element.linked = element.name === 'a' && attribute(element, 'href') !== undefined ? length : linked;
  element.hasBlock = hasBlock;
  return element;
}

export const linkShareOf = ({ length, linked }: Element): number => linked / (length || 1);
