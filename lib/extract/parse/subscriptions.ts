import { listAt } from '../../core/collections/lists.js';
import { ANY_TAG, type Fact, type Tag, type TagFilter } from '../facts/fact.js';

/** A fact, by its place in the list, and whether it wants a tag of the name that it declared. */
interface Subscription {
  place: number;
  wants: (tag: Tag) => boolean;
}

export function wordsPattern(words: readonly string[]): string {
  return words.map((word) => word.replace(/\W/g, '\\$&')).join('|');
}

function testOf(filter: true | TagFilter): Subscription['wants'] {
  if (filter === true) return () => true;
  const patterns = Object.entries(filter).map(([name, words]) => ({
    name,
    pattern: words === true ? null : new RegExp(wordsPattern(words), 'i'),
  }));
  return (tag) => {
    for (const { name, pattern } of patterns) {
      const value = tag.attribute(name);
      if (value !== undefined && (pattern === null || pattern.test(value))) return true;
    }
    return false;
  };
}

/** Which of a list of facts hears which tags. */
export class Subscriptions {
  readonly facts: readonly Fact<unknown>[];
  readonly readsLines: boolean;
  readonly #byName = new Map<string, Subscription[]>();
  readonly #toAny: Subscription[];
  readonly #ofEndTags = new Map<string, number>();

  constructor(facts: readonly Fact<unknown>[]) {
    this.facts = facts;
    this.readsLines = facts.some((fact) => fact.readsLines);
    for (const [place, { tags }] of facts.entries())
      for (const [name, filter] of Object.entries(tags))
        listAt(this.#byName, name).push({ place, wants: testOf(filter) });
    this.#toAny = this.#byName.get(ANY_TAG) ?? [];
    for (const [name, list] of this.#byName)
      if (/^\w/.test(name)) list.push(...this.#toAny);
      else
        this.#ofEndTags.set(
          name.slice(1),
          name === ANY_TAG ? 0 : list.reduce((bits, { place }) => bits | (1 << place), 0),
        );
  }

  /** A bit for each fact that declared the tag. */
  ofStartTag(tag: Tag): number {
    let bits = 0;
    for (const { place, wants } of this.#byName.get(tag.name) ?? this.#toAny) if (wants(tag)) bits |= 1 << place;
    return bits;
  }

  ofEndTag(name: string): number {
    return this.#ofEndTags.get(name) ?? 0;
  }
}
