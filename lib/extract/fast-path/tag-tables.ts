import { listAt } from '../../core/collections/lists.js';
import { ANY_TAG, type Fact, type TagFilter } from '../facts/fact.js';
import { LINK_TAGS } from '../parse/links.js';
import { wordsPattern } from '../parse/subscriptions.js';
import { ATTRIBUTE, NAME_END, RAW_TEXT_ELEMENTS, SHAPES, SPACE, TAG_END } from './skim-patterns.js';

/** Elements that change how the rest of a page is read. */
const STRUCTURAL = [...RAW_TEXT_ELEMENTS, 'template', '/template', 'plaintext', 'svg', 'math'];
const IN_ICONS = new RegExp(`^(?:svg|desc|${SHAPES})$`, 'i');

/** What the fast path may pass over. It follows from the tags that the links and facts declare, and from nothing else. */
export interface TagTables {
  /** The scanner stops at these. */
  notable: string[];
  /** Matches a run of notable tags, in forms that match no filter, with the text between them. */
  idleRun: RegExp;
  /** No fact needs to hear a plain `a`, so the scanner may note its href and go on. */
  skipsAnchors: boolean;
  skipsIcons: boolean;
  /**
   * There if a fact needs what the scanner would leap over: text, or an attribute of any tag. The scanner then goes tag by tag.
   * Without a scanner this takes its place, and matches a run of text and of tags that no fact reads. No `<` or `>` stands inside its tags.
   */
  plainRun: RegExp | null;
  /** There if the scanner has to read attributes. It then reports ids and plain links, and stops at a tag that may match one of these. */
  attributeFilters: { tag: string; name: string; word: string }[] | null;
}

/** A filtered attribute has to be quoted, and to hold none of the words and no reference that could spell one. */
function mayMatch(filters: TagFilter[]): string {
  const patterns = filters
    .flatMap((filter) => Object.entries(filter))
    .map(
      ([name, words]) => wordsPattern([name]) + (words === true ? '' : `(?!="(?![^"]*(?:&|${wordsPattern(words)})))`),
    );
  return patterns.join('|') || '(?!)';
}

function idleTag(name: string, filters: TagFilter[]): string {
  return `${name}(?:(?!${SPACE}+(?:${mayMatch(filters)}))${ATTRIBUTE}){0,16}${SPACE}*/?>`;
}

function plainRun(notable: string[], anyTagFilters: TagFilter[]): RegExp {
  const attribute = `${SPACE}+(?!${mayMatch(anyTagFilters)})[\\w:@.-]+(?:="[^"<>]*"|='[^'<>]*'|=[^\\t\\n\\f\\r "'<>]+)?`;
  const tag = `<(?!(?:${notable.join('|')}|a)${NAME_END})/?[a-z][a-z\\d-]*(?:${attribute}){0,32}${SPACE}*/?>`;
  return new RegExp(`(?:[^<\\0]+|${tag}){1,256}`, 'iy');
}

function declaredIn(lists: Fact<unknown>['tags'][]): Map<string, (true | TagFilter)[]> {
  const declared = new Map<string, (true | TagFilter)[]>();
  for (const tags of [LINK_TAGS, ...lists])
    for (const [name, filter] of Object.entries(tags)) listAt(declared, name).push(filter);
  return declared;
}

/** A row for each word, which is empty where any value matches. */
function rowsOf(tag: string, filter: true | TagFilter): NonNullable<TagTables['attributeFilters']> {
  return Object.entries(filter === true ? {} : filter).flatMap(([name, words]) =>
    (words === true ? [''] : words).map((word) => ({ tag, name, word })),
  );
}

export function tagTables(facts: readonly Fact<unknown>[]): TagTables {
  const declared = declaredIn(facts.map((fact) => fact.tags));
  const unscanned = declaredIn(facts.map((fact) => fact.unscannedTags ?? fact.tags));
  const anyTagFilters = (declared.get(ANY_TAG) ?? []) as TagFilter[];
  const readsAttributes = declared.delete(ANY_TAG) || facts.some((fact) => fact.unscannedTags);
  const needsAll = readsAttributes || facts.some((fact) => fact.readsText);
  const idleTags = [...declared].flatMap(([name, filters]) =>
    filters.includes(true) || name === 'a' || STRUCTURAL.includes(name) ? [] : idleTag(name, filters as TagFilter[]),
  );
  if (!declared.has('script')) idleTags.push(`script${TAG_END}[^<]*</script>`);
  // The tokeniser reads `image` as `img`.
  const notable = [...STRUCTURAL, ...declared.keys(), ...(declared.has('img') ? ['image'] : [])];
  if (readsAttributes) notable.push('a', '/a');
  return {
    notable,
    idleRun: new RegExp(`(?:<(?:${idleTags.join('|') || '(?!)'})[^<]*){1,256}`, 'iy'),
    skipsAnchors: readsAttributes ? !unscanned.get('a')?.includes(true) : !declared.has('a'),
    skipsIcons: !needsAll && ![...declared.keys()].some((name) => IN_ICONS.test(name.replace('/', ''))),
    plainRun: needsAll ? plainRun(notable, anyTagFilters) : null,
    attributeFilters: readsAttributes
      ? [ANY_TAG, 'a'].flatMap((tag) => unscanned.get(tag)?.flatMap((filter) => rowsOf(tag, filter)) ?? [])
      : null,
  };
}
