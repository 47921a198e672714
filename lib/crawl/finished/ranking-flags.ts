import type { RankOptions } from '../../core/options/options.js';

/** The options that make the scores something else than plain PageRank, as the command line has them. */
export function rankingFlags({ links, mergeDuplicates, teleport, weighted, reverse }: RankOptions): string {
  return [
    links === 'content' && '--links content',
    mergeDuplicates && '--merge-duplicates',
    teleport !== undefined && teleport !== 'none' && '--teleport',
    weighted && '--weighted',
    reverse && '--reverse',
  ]
    .filter(Boolean)
    .join(' ');
}
