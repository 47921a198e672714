import { selectAll } from 'css-select';
import { parse } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';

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

/** For each query, the text or the attribute of each match, in document order. A match without the attribute gives nothing. */
export function selectIn(html: string, queries: readonly { selector: string; attribute?: string }[]): string[][] {
  const document = parse(html, { treeAdapter: adapter });
  let characters = 0;
  return queries.map(({ selector, attribute }) =>
    selectAll<Node, Element>(selector, document).flatMap((match) => {
      const value = attribute ? (match.attribs[attribute] ?? match.attribs[attribute.toLowerCase()]) : textOf(match);
      if ((characters += value?.length ?? 0) > MAX_CHARACTERS)
        throw new RangeError('--extract matches over 16 million characters');
      return value ?? [];
    }),
  );
}
