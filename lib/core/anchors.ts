// A page's anchors travel from the parser to the store as one string, since a link's own strings cost more than its URL.
import type { Link } from './records.js';

type Anchor = Required<Pick<Link, 'text' | 'rel'>>;

type PackedAnchor = string | [text: string, rel: string];

/** The texts and `rel` values of a page's links, in their order, as the column `anchors` holds them. */
export function packAnchors(anchors: readonly Partial<Anchor>[]): string {
  return JSON.stringify(anchors.map(({ text = '', rel = '' }): PackedAnchor => (rel === '' ? text : [text, rel])));
}

const textOf = (anchor: PackedAnchor): string => (typeof anchor === 'string' ? anchor : anchor[0]);
const relOf = (anchor: PackedAnchor): string => (typeof anchor === 'string' ? '' : anchor[1]);

export function unpackAnchors(packed: string): Anchor[] {
  return (JSON.parse(packed) as PackedAnchor[]).map((anchor) => ({ text: textOf(anchor), rel: relOf(anchor) }));
}

/** Links with their anchors. `urlAt` gives the target at each place. */
export function anchoredLinks(packed: string, urlAt: (place: number) => string): Required<Link>[] {
  return (JSON.parse(packed) as PackedAnchor[]).map((anchor, at) => ({
    url: urlAt(at),
    text: textOf(anchor),
    rel: relOf(anchor),
  }));
}

/** The links of several pages, in a form that is cheap to send to a thread. */
export interface PackedLinks {
  urls: Map<number, string>;
  /** Each page's targets, as keys of `urls`, and its packed anchors if it has any. */
  pages: [targets: number[], anchors: string | null][];
}

export function unpackLinks(urls: PackedLinks['urls'], [targets, anchors]: PackedLinks['pages'][number]): Link[] {
  return anchors
    ? anchoredLinks(anchors, (at) => urls.get(targets[at]!)!)
    : targets.map((target) => ({ url: urls.get(target)! }));
}
