import { selectAll } from 'css-select';
import { parse } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { listAt } from '../../core/collections/lists.js';
import { oneLine } from '../../core/facts/label.js';
import type { Extraction } from '../../core/options/extraction.js';

type Node = Htmlparser2TreeAdapterMap['node'];
type Element = Htmlparser2TreeAdapterMap['element'];

const INLINE =
  /^(?:a|abbr|b|bdi|bdo|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|q|s|samp|small|span|strong|sub|sup|time|tt|u|var|wbr)$/;
const UNSEEN = /^(?:script|style|noscript|template)$/;
/** Matches may lie inside each other, so their texts can be far longer than the page. */
const MAX_CHARACTERS = 2 ** 24;

/** Blocks are kept apart. A script that is the match itself gives its code, as for JSON-LD. */
function textOf(match: Element): string {
  let text = '';
  const pending: (Node | string)[] = match.children.toReversed();
  for (let node; (node = pending.pop()); ) {
    if (typeof node === 'string') text += node;
    else if (adapter.isTextNode(node)) text += node.data;
    else if (adapter.isElementNode(node) && !UNSEEN.test(node.name)) {
      const edge = INLINE.test(node.name) ? [] : [' '];
      for (const next of [...edge, ...node.children.toReversed(), ...edge]) pending.push(next);
    }
  }
  return text;
}

export interface Scraped {
  extracted: Record<string, string[]>;
  /** Several values of one name are joined. */
  items: Record<string, string>[];
}

/** By name, the text or the attribute of each match, in document order. A match without the attribute gives nothing. */
export function scrape(html: string, queries: readonly Extraction[], item?: string): Scraped {
  const document = parse(html, { treeAdapter: adapter });
  let characters = 0;
  function valuesIn(root: Node): [name: string, values: string[]][] {
    const values = new Map<string, string[]>();
    for (const { name, selector, attribute } of queries) {
      const list = listAt(values, name);
      for (const match of selector === ':scope' && root !== document
        ? [root as Element]
        : selectAll<Node, Element>(selector, root)) {
        const value = attribute ? (match.attribs[attribute] ?? match.attribs[attribute.toLowerCase()]) : textOf(match);
        if ((characters += value?.length ?? 0) > MAX_CHARACTERS)
          throw new RangeError('--extract matches over 16 million characters');
        if (value !== undefined) list.push(oneLine(value));
      }
    }
    return [...values];
  }
  const items = (item === undefined ? [] : selectAll<Node, Element>(item, document)).map((match) =>
    Object.fromEntries(valuesIn(match).map(([name, values]) => [name, values.join(' | ')])),
  );
  return { extracted: Object.fromEntries(valuesIn(document)), items };
}
