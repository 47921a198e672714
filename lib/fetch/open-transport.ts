import { acceptsAny } from '../core/http/accepted.js';
import type { CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import { withCookies } from './cookies/cookies.js';
import { type Network, network } from './network/network.js';
import { withCache } from './transports/cache.js';
import { withFolder } from './transports/folder.js';
import { withHeaders } from './transports/headers.js';
import { withHook } from './transports/hook.js';
import { withSaving } from './transports/saving.js';
import type { Wrapper } from './transports/wrapper.js';
import { withWarc } from './warc/warc.js';

/** In an import the archive gives every answer, so nothing reaches the network. */
const withArchive: Wrapper = (next, _options, { archive }) =>
  archive ? async (request) => ({ ...(await archive.answer(request)), source: 'archive' }) : next;

/** A request brings the frontier's `accept`, which a state may have given it. One without takes the fetcher's. */
const withAccept: Wrapper = (next, { accept }) => {
  if (!acceptsAny(accept)) return next;
  return (request) => next(acceptsAny(request.accept) ? request : { ...request, accept });
};

/** From the outermost to the one before the network. */
const WRAPPERS: Wrapper[] = [
  withArchive,
  withAccept,
  withSaving,
  withCache,
  withHeaders,
  withCookies,
  withHook,
  withWarc,
  withFolder,
];

/** The network behind every wrapper that the options call for. */
export function openTransport(options: CrawlOptions, context: RunContext = {}): Network {
  const { send, concurrency, close } = network(options, context.meter);
  const closers = [close];
  const run = { ...context, onClose: (closer: () => void) => closers.push(closer) };
  return {
    send: WRAPPERS.reduceRight((next, wrap) => wrap(next, options, run), send),
    concurrency,
    close: () => closers.forEach((closer) => closer()),
  };
}
