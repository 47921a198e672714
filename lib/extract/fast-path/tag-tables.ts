import { listAt } from '../../collections/list-at.js';
import type { Fact, TagFilter } from '../../facts/fact.js';
import { LINK_TAGS } from '../parse/links.js';
import { wordsPattern } from '../parse/page-reader.js';
import { ATTRIBUTE, RAW_TEXT_ELEMENTS, SHAPES, SPACE, TAG_END } from './skim-patterns.js';

/** Elements that change how the rest of a page is read. */
const STRUCTURAL = [...RAW_TEXT_ELEMENTS, 'template', '/template', 'plaintext', 'svg', 'math'];
const IN_ICONS = new RegExp(`^(?:svg|desc|${SHAPES})$`, 'i');

/** What the fast path may pass over. It follows from the tags that the links and facts declare, and from nothing else. */
export interface TagTables {
  /** The scanner stops at these. */
  notable: string[];
  /** Matches a run of notable tags, in forms that match no filter, with the text between them. */
  idleRun: RegExp;
  /** No fact reads an `a`, so the scanner may note its href and go on. */
  skipsAnchors: boolean;
  skipsIcons: boolean;
}

/** A filtered attribute has to be quoted, and to hold none of the words and no reference that could spell one. */
function idleTag(name: string, filters: TagFilter[]): string {
  const matching = filters
    .flatMap((filter) => Object.entries(filter))
    .map(([attribute, words]) => `${wordsPattern([attribute])}(?!="(?![^"]*(?:&|${wordsPattern(words)})))`);
  return `${name}(?:(?!${SPACE}+(?:${matching.join('|')}))${ATTRIBUTE}){0,16}${SPACE}*/?>`;
}

export function tagTables(facts: readonly Fact<unknown>[]): TagTables {
  const declared = new Map<string, (true | TagFilter)[]>();
  for (const tags of [LINK_TAGS, ...facts.map((fact) => fact.tags)])
    for (const [name, filter] of Object.entries(tags)) listAt(declared, name).push(filter);
  const idleTags = [...declared].flatMap(([name, filters]) =>
    filters.includes(true) || name === 'a' || STRUCTURAL.includes(name) ? [] : idleTag(name, filters as TagFilter[]),
  );
  if (!declared.has('script')) idleTags.push(`script${TAG_END}[^<]*</script>`);
  return {
    // The tokeniser reads `image` as `img`.
    notable: [...STRUCTURAL, ...declared.keys(), ...(declared.has('img') ? ['image'] : [])],
    idleRun: new RegExp(`(?:<(?:${idleTags.join('|') || '(?!)'})[^<]*){1,256}`, 'iy'),
    skipsAnchors: !declared.has('a'),
    skipsIcons: ![...declared.keys()].some((name) => IN_ICONS.test(name)),
  };
}
