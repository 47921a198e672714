import type { ElementContent } from 'hast';
import { toMdast } from 'hast-util-to-mdast';
import type { Nodes } from 'mdast';
import { gfmStrikethroughToMarkdown } from 'mdast-util-gfm-strikethrough';
import { gfmTableToMarkdown } from 'mdast-util-gfm-table';
import { type Options, toMarkdown } from 'mdast-util-to-markdown';
import { mainContent } from './main-content.js';
import { type Absolute, tidied } from './tidy.js';
import { bodyOf, text, textOf } from './tree.js';

const STYLE: Options = {
  bullet: '-',
  rule: '-',
  resourceLink: true,
  // Padding would make each row as wide as the widest.
  extensions: [gfmTableToMarkdown({ tablePipeAlign: false }), gfmStrikethroughToMarkdown()],
};
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;

const WRAPPERS = new Set(['body', 'main', 'article', 'section', 'div']);

/** Cuts content where one block ends and the next begins. The conversion copies what it is given, and a page can be large. */
function* piecesOf(nodes: ElementContent[]): Generator<ElementContent[]> {
  let piece: ElementContent[] = [];
  for (const node of nodes) {
    if (node.type !== 'element' || !WRAPPERS.has(node.tagName)) {
      piece.push(node);
      continue;
    }
    yield piece;
    piece = [];
    yield* piecesOf(node.children);
  }
  yield piece;
}

/** A line break at the edge of a block only makes room, and would come out as a stray backslash. */
function withoutSpacing<Node extends Nodes>(node: Node): Node {
  if (!('children' in node)) return node;
  const children: Nodes[] = node.children;
  if (node.type === 'paragraph') {
    while (children.at(-1)?.type === 'break') children.pop();
    children.splice(
      0,
      children.findIndex(({ type }) => type !== 'break'),
    );
  }
  children.forEach(withoutSpacing);
  return Object.assign(node, { children: children.filter((it) => it.type !== 'paragraph' || it.children.length > 0) });
}

/** Before the text is escaped, since one of them can hide a tag or a heading's sign from that. */
function withoutControls<Node extends Nodes>(node: Node): Node {
  if ('value' in node) node.value = node.value.replace(CONTROLS, '');
  if ('alt' in node) node.alt &&= node.alt.replace(CONTROLS, '');
  if ('children' in node) node.children.forEach(withoutControls);
  return node;
}

function converted(children: ElementContent[]): string {
  return toMarkdown(withoutSpacing(withoutControls(toMdast({ type: 'root', children }))), STYLE).trim();
}

/** The main content of a page as GitHub Flavored Markdown. */
export function markdownOf(html: string, absolute: Absolute): string {
  const blocks: string[] = [];
  for (const children of piecesOf(tidied(mainContent(html, bodyOf(html)), absolute, []))) {
    if (children.every((node) => node.type === 'text' && node.value.trim() === '')) continue;
    blocks.push(converted(children));
  }
  return blocks.filter(Boolean).join('\n\n') || converted([text(textOf(bodyOf(html, true)))]);
}
