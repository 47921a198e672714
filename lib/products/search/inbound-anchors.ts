import { listAt, slices } from '../../core/collections/lists.js';
import type { LinkStore } from '../../graph/link-store.js';
import type { StateReader } from '../../store/sql/reader.js';
import type { IndexWriter } from '../../store/sql/search-index.js';
import { folded } from './terms.js';

/** A term that no query can hold, which keeps a phrase from running across two anchors. */
const BETWEEN_ANCHORS = ' ¶ ';
/** Menus repeat their anchors on every page. This many are remembered, to write most of them once. */
const REMEMBERED = 200_000;

/** The anchor texts of the links between pages, folded, each with its target's id in the graph. */
export async function* inboundAnchors(state: StateReader, graph: LinkStore): AsyncGenerator<[number, string][]> {
  const rows = graph.rows();
  const written = new Set<string>();
  for (const sources of slices([...graph.pageIds.view()])) {
    const texts = await state.anchorTexts(sources.map((source) => graph.urls[source]!));
    const anchors: [number, string][] = [];
    for (const [place, source] of sources.entries()) {
      for (const [at, id] of rows.next().value![1].entries()) {
        const target = graph.redirectTargets[id]!;
        const text = texts[place]![at];
        if (!text || target === source || !graph.isPage(target) || written.has(`${target} ${text}`)) continue;
        written.add(`${target} ${text}`);
        anchors.push([target, folded(text)]);
      }
    }
    if (written.size > REMEMBERED) written.clear();
    yield anchors;
  }
}

/** For each of these pages, the anchors that the writer has listed, as one text. */
export async function joinedAnchors(writer: IndexWriter, pages: readonly number[]): Promise<string[]> {
  const anchors = new Map<number, string[]>();
  for (const [page, anchor] of await writer.anchorsOf(pages)) listAt(anchors, page).push(anchor);
  return pages.map((page) => listAt(anchors, page).sort().join(BETWEEN_ANCHORS));
}
