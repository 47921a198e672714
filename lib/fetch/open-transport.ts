import type { CrawlOptions } from '../options/options.js';
import { type Network, network } from './network/network.js';
import { WRAPPERS } from './transports/list.js';

/** The network behind every wrapper that the options call for. */
export function openTransport(options: CrawlOptions): Network {
  const { send, concurrency, close } = network(options);
  const closers = [close];
  return {
    send: WRAPPERS.reduceRight((next, wrap) => wrap(next, options, (closer) => closers.push(closer)), send),
    concurrency,
    close: () => closers.forEach((closer) => closer()),
  };
}
