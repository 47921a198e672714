import type { Link } from '../../records.js';

type StoredAnchor = string | [text: string, rel: string];

/** The texts and `rel` values of a page's links, as the column `anchors` holds them. */
export function packAnchors(links: readonly Link[]): string {
  return JSON.stringify(links.map(({ text = '', rel = '' }): StoredAnchor => (rel === '' ? text : [text, rel])));
}

export function unpackAnchors(packed: string): { text: string; rel: string }[] {
  return (JSON.parse(packed) as StoredAnchor[]).map((anchor) =>
    typeof anchor === 'string' ? { text: anchor, rel: '' } : { text: anchor[0], rel: anchor[1] },
  );
}
