import { LRUCache } from 'lru-cache';
import { HOST_TROUBLE, ROBOTS_UNREAD } from '../../core/http/evidence.js';
import { parseHeaderLine, productToken } from '../../core/http/header-line.js';
import { type Answer, bareAnswer, causeOf, gatheringInto, type Subrequest } from '../../core/http/messages.js';
import { type CrawlOptions, sparingWarner } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { withoutControls } from '../../core/printable.js';
import { originOf, targetOf } from '../../core/url/names.js';
import {
  compileRules,
  forbiddingRule,
  MAX_ROBOTS_BYTES,
  NO_RULES,
  parseRobots,
  type Robots,
  type RobotsRule,
} from './rules.js';

const HOUR_MS = 3_600_000;
const RULES_LAST_MS = 12 * HOUR_MS;
const FAILURE_LASTS_MS = HOUR_MS;
const MAX_CRAWL_DELAY_MS = 60_000;
const CACHE_BYTES = 64 * 2 ** 20;
const COMPILED_RULES = 100_000;
/** About what an entry costs in memory beyond its text. */
const OVERHEAD_BYTES = 512;

export interface Verdict {
  robots: Robots;
  /** The answer for every URL of an origin that is closed as a whole. */
  refusal: Answer | null;
}

export interface RobotsHooks {
  request(url: string, subrequest: Subrequest): void;
  mayFollow(url: string): boolean;
  /** A bot wall stood before a file, so it may name sitemaps that nobody has heard of. */
  unseen(): void;
  /** The origin's verdict has arrived. */
  decided(origin: string, verdict: Verdict): void;
}

/** Knows what each origin's robots.txt allows, and asks for the file when it does not. */
export class RobotsCache {
  readonly #verdicts = new LRUCache<string, Verdict & { expiresAt: number }>({ maxSize: CACHE_BYTES });
  readonly #compiled = new LRUCache<string, RobotsRule[]>({ maxSize: COMPILED_RULES });
  readonly #pending = new Set<string>();
  readonly #agent: string;
  readonly #options: CrawlOptions;
  readonly #hooks: RobotsHooks;
  readonly #warn: (subject: string, message: string) => void;

  constructor(options: CrawlOptions, hooks: RobotsHooks) {
    const headers = new Map(listOf(options.header).map((line) => parseHeaderLine(line)!));
    this.#agent = productToken(headers.get('user-agent') ?? options.userAgent ?? 'crawlrank');
    this.#options = options;
    this.#hooks = hooks;
    this.#warn = sparingWarner(options);
  }

  /** Undefined until `decided` is called. */
  verdictOn(origin: string): Verdict | undefined {
    const verdict = this.#verdicts.get(origin);
    // The wall clock also runs while the machine sleeps.
    if (verdict && verdict.expiresAt > Date.now()) return verdict;
    if (!this.#pending.has(origin)) this.#request(origin);
    return undefined;
  }

  /** The answer for a URL that its origin's verdict keeps out. */
  refusalOf(url: string, { robots, refusal }: Verdict): Answer | null {
    if (refusal) return { ...refusal };
    if (robots.rules === '') return null;
    let rules = this.#compiled.get(originOf(url));
    if (!rules) this.#compiled.set(originOf(url), (rules = compileRules(robots)), { size: rules.length + 1 });
    const rule = forbiddingRule(rules, targetOf(url));
    return (
      rule && refusedBy(`line ${rule.line}: Disallow: ${withoutControls(Buffer.from(rule.text, 'latin1').toString())}`)
    );
  }

  #request(origin: string): void {
    this.#pending.add(origin);
    const chunks: Buffer[] = [];
    this.#hooks.request(`${origin}/robots.txt`, {
      purpose: 'robots',
      maxBytes: MAX_ROBOTS_BYTES,
      mayFollow: (target) => this.#hooks.mayFollow(target),
      cancel: () => this.#pending.delete(origin),
      open: gatheringInto(chunks),
      finish: (url, answer) => {
        const robots = answer.outcome === 'ok' ? parseRobots(Buffer.concat(chunks), this.#agent) : NO_RULES;
        this.#pending.delete(origin);
        const refusal = refusalAfter(answer, originOf(url) === origin);
        if (refusal?.reason === 'robots' && !refusal.fault?.isUnreached && !this.#options.ignoreRobots) {
          this.#warn(origin, `skipped: its robots.txt cannot be read (${causeOf(answer)})`);
        }
        if (answer.reason === 'bot-challenge') this.#hooks.unseen();
        this.#decide(origin, robots, refusal);
        // Most sites send robots.txt to their https or www twin, where the crawl goes next.
        const isTwin = originOf(url) !== origin && targetOf(url) === '/robots.txt' && answer.outcome === 'ok';
        if (isTwin && !this.#verdicts.get(originOf(url))) this.#decide(originOf(url), robots, null);
      },
    });
  }

  #decide(origin: string, robots: Robots, failure: Answer | null): void {
    let verdict: Verdict = { robots, refusal: failure };
    if (this.#options.ignoreRobots) {
      verdict = { robots: { ...NO_RULES, sitemaps: robots.sitemaps }, refusal: null };
    } else if (robots.crawlDelayMs > Math.max(MAX_CRAWL_DELAY_MS, this.#options.delayMs ?? 0)) {
      const asked = `robots.txt asks for ${robots.crawlDelayMs / 1000}s between requests`;
      this.#warn(origin, `skipped: ${asked}, and the limit is ${MAX_CRAWL_DELAY_MS / 1000}s or --delay`);
      verdict = { robots: NO_RULES, refusal: refusedBy(`Crawl-delay: ${robots.crawlDelayMs / 1000}`) };
    }
    const weight = OVERHEAD_BYTES + robots.rules.length + robots.sitemaps.join().length;
    this.#compiled.delete(origin);
    const expiresAt = Date.now() + (failure ? FAILURE_LASTS_MS : RULES_LAST_MS);
    this.#verdicts.set(origin, { ...verdict, expiresAt }, { size: weight });
    this.#hooks.decided(origin, verdict);
  }
}

/** By RFC 9309, a file that is unavailable allows everything, and one that is unreachable nothing. */
function refusalAfter(answer: Answer, isOwnOrigin: boolean): Answer | null {
  const { outcome, status, reason, fault } = answer;
  if (outcome === 'ok' || outcome === 'redirect' || reason === 'bad-redirect') return null;
  const goesByStatus = reason === 'http-status' || (reason === 'bot-challenge' && status !== null);
  if (goesByStatus && status! < 500 && status !== 429 && status !== 408) return null;
  const refusal = HOST_TROUBLE.has(reason!)
    ? bareAnswer(outcome, reason)
    : refusedBy(`${ROBOTS_UNREAD}: ${causeOf(answer)}`);
  return {
    ...refusal,
    fault: {
      isRetryable: true,
      isUnreached: isOwnOrigin && fault?.isUnreached,
      lacksIntermediate: fault?.lacksIntermediate,
      isUnknownName: fault?.isUnknownName,
    },
  };
}

function refusedBy(detail: string): Answer {
  return { ...bareAnswer('skipped', 'robots'), detail };
}
