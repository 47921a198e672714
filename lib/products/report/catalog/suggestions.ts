import { listAt } from '../../../core/collections/lists.js';
import { withoutAnchor } from '../../../core/url/names.js';
import { folded, matcher, readable } from './matching.js';
import { sliced } from './slice.js';
import type { Catalog, Query, Slice, SuggestionItem } from './types.js';

/** The links to add to or from a `url`, or those whose pages or words match `q`. With `by`, those of one target or source stand together. */
export async function suggestionList(catalog: Catalog, query: Query): Promise<Slice<SuggestionItem>> {
  const { items, total } = await catalog.suggestions();
  const { url, by } = query;
  const isMatch = matcher(query.q);
  const found = items.filter(
    ({ source, target, anchor }) =>
      (!url || source === url || withoutAnchor(target) === url) &&
      (!isMatch || [target, source].some((it) => isMatch(folded(`${readable(it)}\n${anchor}`)))),
  );
  const groups = new Map<string, SuggestionItem[]>();
  for (const item of found) {
    const key = by === 'target' || by === 'source' ? withoutAnchor(item[by]) : '';
    listAt(groups, key).push(item);
  }
  const missing = total > items.length && (url || isMatch) ? 'some' : total - items.length;
  return sliced([...groups.values()].flat(), query, missing, (item) => item);
}
