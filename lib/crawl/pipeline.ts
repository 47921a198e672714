import { type Duplex, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { requireNow } from '../core/files/package-files.js';
import { isRendering, warn, type CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import { listOf } from '../core/options/rules.js';
import type { Page } from '../core/records.js';
import { extractor } from '../extract/extract-links.js';
import { fetcher } from '../fetch/fetch-pages.js';
import { renderer } from '../fetch/render/renderer.js';
import { actionRows } from '../frontier/actions.js';
import { assetChecks } from '../frontier/checks/asset-checks.js';
import { linkChecks } from '../frontier/checks/link-checks.js';
import { FleetWorker } from '../frontier/fleet/fleet-worker.js';
import { FrontierStream, type Setup } from '../frontier/frontier-stream.js';
import type { PluginFactory } from '../frontier/plugin.js';
import { archiveSeeds } from '../frontier/seeds/archive-seeds.js';
import type { Seeds } from '../frontier/seeds/seed-feed.js';
import { unlinkedFiles } from '../frontier/seeds/unlinked-files.js';
import type { CrawlStore } from '../store/coordinator.js';
import type { Opened } from '../store/stored-options.js';
import type { Monitor } from './monitoring/monitor.js';

/** A store with the plugins that the options call for. */
export function setupOf(
  { store, options }: Opened<CrawlStore, CrawlOptions>,
  { archive, monitor }: RunContext & { monitor?: Monitor } = {},
): Setup {
  const { fleet } = store;
  const plugins: PluginFactory[] = fleet ? [(scheduler) => new FleetWorker(fleet, scheduler)] : [];
  if (listOf(options.folders).length > 0) plugins.push(unlinkedFiles);
  if (archive) plugins.push(archiveSeeds(archive, store));
  plugins.push(actionRows(store));
  // In a fleet the checks are only listed here. Each worker then claims some.
  if (options.checkLinks && !options.offline)
    plugins.push(linkChecks(() => fleet?.queueChecks().then(() => []) ?? store.unchecked()));
  if (options.audit) plugins.push(assetChecks(store));
  if (monitor) plugins.push(monitor.plugin(store));
  return { store, options, plugins };
}

/** Takes a page. The crawl waits for a promise. False means that the page was lost, so a resume emits it again. */
export type PageConsumer = (page: Page) => boolean | Promise<boolean>;

export interface Pipeline {
  frontier: FrontierStream;
  /** From the frontier to the sink. */
  streams: Duplex[];
  /** Settles when every socket, thread and file has been closed. */
  done: Promise<void>;
  abort: () => void;
}

/** What follows the extractor. */
export interface Tail {
  /** Each sees every page, and may change it. */
  steps?: ((page: Page) => void)[];
  consume: PageConsumer;
  /** Gets the pages last. */
  sink?: Writable;
}

/** The one place where the stages are joined. The library's `crawl` and every command that crawls run this. */
export function assemble(
  seeds: Seeds,
  options: CrawlOptions,
  context: RunContext,
  open: () => Setup | Promise<Setup>,
  { steps = [], consume, sink }: Tail,
): Pipeline {
  // A proxy variable or a missing browser can make these throw, and by then no file or thread should be open.
  const fetching = fetcher(options, context);
  // A state may turn out to be one that renders.
  const mayRender = options.render === undefined ? options.state !== undefined : isRendering(options);
  if (!mayRender && options.renderWait) warn(options, '--render-wait has no effect without --render');
  const rendering = mayRender ? [renderer(options, 'never')] : [];
  const frontier = new FrontierStream(seeds, options, context, open());
  const extracting = extractor(options, { ...context, reportsReading: true });
  // It loads only now, while the parser threads start.
  const { asStream, chainUnchecked, gen, none } = requireNow('stream-chain') as typeof import('stream-chain');
  function read(page: Page): unknown {
    const finish = (wasRead: boolean): Page | typeof none => {
      if (wasRead) frontier.noteRead(page);
      return sink ? page : none;
    };
    const result = consume(page);
    return typeof result === 'boolean' ? finish(result) : result.then(finish);
  }
  const functions = gen(...steps.map((step) => (page: Page) => (step(page), page)), read);
  // With room for more, the crawl could end, and close its state, before the last pages were read.
  const reading = asStream(functions, { writableHighWaterMark: context.hasNoReader ? 16 : 1 });
  const stages = [frontier, fetching, ...rendering, extracting, reading, sink ?? new Writable({ objectMode: true })];
  const streams = chainUnchecked(stages, { skipEvents: true }).streams as Duplex[];

  // A chain passes no error on to its members.
  const abort = (): void => streams.forEach((stream) => stream.destroy());
  const ends = streams.map((stream) => finished(stream));
  const done = Promise.all(ends).then(
    () => {},
    async (error: unknown) => {
      abort();
      await Promise.allSettled(ends);
      throw error;
    },
  );
  return { frontier, streams, done, abort };
}
