import { DEFAULTS } from '../../core/options/options.js';
import type { BenchOptions } from './measure.js';
import type { Bottleneck } from './waits.js';

/** What limits the crawl, and what to change. */
export function adviceOn(
  bottleneck: Bottleneck,
  { delayMs, hostConcurrency = DEFAULTS.hostConcurrency }: BenchOptions,
): string {
  return {
    server: `The crawl waits for the server's answers; if the server is yours, raise --host-concurrency from ${hostConcurrency}, and for many hosts --concurrency.`,
    politeness: delayMs
      ? 'The crawl waits out its own --delay; lower that if the site allows it, or crawl more hosts at once.'
      : 'The crawl waits between requests, for Crawl-delay, for Retry-After or to try a failed URL again; crawl more hosts at once, or lower --retries if URLs fail.',
    fetch:
      'The main thread is busy with requests and links, so this process goes no faster; several workers can share a crawl on PostgreSQL.',
    extract:
      'The crawl waits for the parsers; leave out the outputs and fields that you do not need, such as Markdown, or give it more cores and --threads.',
    store:
      'The state is the part of the work that you can change; crawl without --state if you need no resume, or put it on a faster disk or a nearer server.',
    stage: 'The crawl waits for your stage; let it work on several pages at once, or move its work to other threads.',
  }[bottleneck];
}
