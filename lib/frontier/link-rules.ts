import { inspect } from 'node:util';
import { InputError } from '../core/input-error.js';
import { DEFAULTS, type CrawlOptions } from '../core/options/options.js';
import type { Archive } from '../core/options/run-context.js';
import { listOf } from '../core/options/rules.js';
import type { Link } from '../core/records.js';
import type { Rules } from '../store/store.js';
import type { Scope } from './scope.js';

function compile(patterns: CrawlOptions['include']): RegExp[] {
  // With `g` or `y` a pattern would remember where its last match ended.
  return listOf(patterns).map((pattern) =>
    typeof pattern === 'string' ? new RegExp(pattern) : new RegExp(pattern, pattern.flags.replace(/[gy]/g, '')),
  );
}

/** Returns the function that says why the options keep a URL out unless it is a seed, in the words that `why` prints. */
export function exclusions(options: CrawlOptions): (url: string) => string | null {
  const exclude = compile(options.exclude);
  return (url) => {
    const match = exclude.find((pattern) => pattern.test(url));
    if (match) return `it matches --exclude ${shownPattern(match)}`;
    return null;
  };
}

/** Returns the function that says whether `include` lets a URL in. */
export function inclusions(options: CrawlOptions): (url: string) => boolean {
  const include = compile(options.include);
  return (url) => include.length === 0 || include.some((pattern) => pattern.test(url));
}

export function shownPattern(pattern: string | RegExp): string {
  return new RegExp(pattern).source.replaceAll('\\/', '/');
}

/** Decides which links are followed. */
export function linkRules(scope: Scope, options: CrawlOptions, archive?: Archive): Rules {
  const isIncluded = inclusions(options);
  const whyExcluded = exclusions(options);

  function isRefused(link: Link): boolean {
    if (!options.follow) return false;
    const verdict: unknown = options.follow(link);
    if (verdict instanceof Promise) throw new InputError('follow: expected true or false; got a promise');
    return !verdict;
  }

  function priorityOf(link: Link): number {
    const priority: unknown = options.priority!(link);
    if (Number.isNaN(priority) || typeof priority !== 'number')
      throw new InputError(
        `priority: expected a number; got ${priority instanceof Promise ? 'a promise' : inspect(priority)}`,
      );
    // A database takes no infinity.
    return Math.min(Math.max(priority, -Number.MAX_VALUE), Number.MAX_VALUE);
  }

  return {
    order: options.priority ? priorityOf : options.order === 'rank' ? 'cash' : undefined,
    maxDepth: options.maxDepth ?? Infinity,
    maxRedirects: options.maxRedirects ?? DEFAULTS.maxRedirects,
    maxPagesPerDomain: options.maxPagesPerDomain,
    usesSitemaps: options.sitemaps ?? false,
    followsActions: options.followActions,
    followsTraps: options.followTraps,
    isInScope: (url) => scope.has(url),
    scopeKey: (url) => scope.keyOf(url),
    judge(link, isSeedRedirect) {
      if (whyExcluded(link.url)) return 'excluded';
      if (isSeedRedirect) return 'admitted';
      if (!isIncluded(link.url)) return 'unlisted';
      if (isRefused(link)) return 'refused';
      return scope.has(link.url) || archive?.has(link.url) ? 'admitted' : 'outside';
    },
  };
}
