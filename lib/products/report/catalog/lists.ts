import { details } from './details.js';
import { findingList, groupList } from './findings.js';
import { chain, linksIn, linksOut } from './links.js';
import { suggestionList } from './suggestions.js';
import { domainList, otherList, pageList, seedList } from './tables.js';
import { treeList } from './tree.js';

/** All that a view can ask of a catalog. */
export const LISTS = {
  pages: pageList,
  seeds: seedList,
  domains: domainList,
  others: otherList,
  tree: treeList,
  groups: groupList,
  findings: findingList,
  suggestions: suggestionList,
  details,
  chain,
  linksIn,
  linksOut,
};

export type ListName = keyof typeof LISTS;
export type ItemOf<Name extends ListName> = Awaited<ReturnType<(typeof LISTS)[Name]>>['items'][number];
