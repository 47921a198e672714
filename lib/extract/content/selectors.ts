// Matches the selectors of `--content` and `--drop` in a page's tree.
import { type Options, selectAll } from 'css-select';
import { attribute, type Element, isElement, type Node, textOf } from './elements.js';

const adapter: Options<Node, Element>['adapter'] = {
  isTag: isElement,
  getAttributeValue: attribute,
  getChildren: (node) => (isElement(node) ? node.children : []),
  getName: ({ name }) => name,
  getParent: ({ parent }) => parent,
  getSiblings: (node) => (isElement(node) && node.parent ? node.parent.children : [node]),
  getText: textOf,
  hasAttrib: (element, name) => attribute(element, name) !== undefined,
  removeSubsets: (nodes) => nodes,
};

export function matches(body: Element, selector: string): Element[] {
  return selectAll<Node, Element>(selector, [body], { adapter });
}
