// One answer cannot show that a site is having a bad day, but many together can. This needs no list of known pages.
import { listAt } from '../collections/lists.js';

const LEAST_LOSSES = 5;
const MOST_LOST_SHARE = 1 / 5;

/** Whether a site is likely to have lost that many of its pages at once. */
export function isPlausibleLoss(lost: number, pages: number): boolean {
  return lost < LEAST_LOSSES || lost <= pages * MOST_LOST_SHARE;
}

/** What a page was and is, in two ways: by its bytes, and by its title and links, which a clock in the page leaves alone. */
export interface Transition {
  before: Looks;
  after: Looks;
}

export interface Looks {
  hash: string;
  outline: string;
}

/** Groups the items that have an equal key and did not all have one before. */
export function mergedBy<T>(items: readonly T[], before: (item: T) => string, after: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) if (before(item) !== after(item)) listAt(groups, after(item)).push(item);
  return [...groups.values()].filter((group) => group.some((item) => before(item) !== before(group[0]!)));
}

/** The groups of pages that differed and have turned into one and the same content, the largest first. They may overlap. */
export function mergedPages<T extends Transition>(pages: readonly T[]): T[][] {
  const groups = (['hash', 'outline'] as const).flatMap((way) =>
    mergedBy(
      pages.filter(({ after }) => after[way] !== ''),
      ({ before }) => before[way],
      ({ after }) => after[way],
    ),
  );
  return groups.sort((a, b) => b.length - a.length);
}
