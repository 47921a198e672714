import { type Duplex, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { assetChecks } from './audit/asset-checks.js';
import { linkChecks } from './audit/link-checks.js';
import { extractor } from './extract/extract-links.js';
import { fetcher } from './fetch/fetch-pages.js';
import { openTransport } from './fetch/open-transport.js';
import { FleetWorker } from './fleet/fleet-worker.js';
import { actionRows } from './frontier/actions.js';
import { archiveSeeds } from './frontier/archive-seeds.js';
import { FrontierStream, type Setup } from './frontier/frontier-stream.js';
import type { PartFactory } from './frontier/part.js';
import type { Seeds } from './frontier/seed-feed.js';
import { unlinkedFiles } from './frontier/unlinked-files.js';
import type { Monitor } from './monitoring/monitor.js';
import { type CrawlOptions, isRendering, warn } from './options/options.js';
import { listOf } from './options/rules.js';
import { requireNow } from './package-files.js';
import type { Page } from './records.js';
import { renderer } from './render/renderer.js';
import type { CrawlStore } from './store/coordinator.js';
import type { Opened } from './store/stored-options.js';

/** A store with the parts that the options call for. */
export function setupOf({ store, options }: Opened<CrawlStore, CrawlOptions>, monitor?: Monitor): Setup {
  const { fleet } = store;
  const parts: PartFactory[] = fleet ? [(scheduler) => new FleetWorker(fleet, scheduler)] : [];
  if (listOf(options.folders).length > 0) parts.push(unlinkedFiles);
  const { archive } = options;
  if (archive) parts.push(archiveSeeds(archive, store));
  parts.push(actionRows(store));
  // In a fleet the checks are only listed here. Each worker then claims some.
  if (options.checkLinks && !options.offline)
    parts.push(linkChecks(() => fleet?.queueChecks().then(() => []) ?? store.unchecked()));
  if (options.audit) parts.push(assetChecks(store));
  if (monitor) parts.push(monitor.part(store));
  return { store, options, parts };
}

/** Takes a page. The crawl waits for a promise. False means that the page was lost, so a resume emits it again. */
export type PageConsumer = (page: Page) => boolean | Promise<boolean>;

export interface Pipeline {
  frontier: FrontierStream;
  /** Settles when every socket, thread and file has been closed. */
  done: Promise<void>;
  abort: () => void;
}

/** The one place where the stages are joined. The library's `crawl` and every command that crawls run this. */
export function assemble(
  seeds: Seeds,
  options: CrawlOptions,
  open: () => Setup | Promise<Setup>,
  consume: PageConsumer,
): Pipeline {
  // A proxy variable or a missing browser can make these throw, and by then no file or thread should be open.
  const fetching = fetcher(options, true);
  // A state may turn out to be one that renders.
  const mayRender = options.render === undefined ? options.state !== undefined : isRendering(options);
  if (!mayRender && options.renderWait) warn(options, '--render-wait has no effect without --render');
  const rendering = mayRender ? [renderer(options, true, openTransport)] : [];
  const frontier = new FrontierStream(seeds, options, open(), true);
  const extracting = extractor(options, true);
  const sink = new Writable({
    objectMode: true,
    // With room for more, the sink would let the crawl end, and close its state, before they were read.
    highWaterMark: options.hasNoReader ? 16 : 1,
    write(page: Page, _encoding, written) {
      const finish = (wasRead: boolean): void => {
        if (wasRead) frontier.noteRead(page);
        written();
      };
      const result = consume(page);
      if (typeof result === 'boolean') finish(result);
      else result.then(finish, written);
    },
  });
  // It loads only now, while the parser threads start.
  const { chainUnchecked } = requireNow('stream-chain') as typeof import('stream-chain');
  const streams = chainUnchecked([frontier, fetching, ...rendering, extracting, sink], { skipEvents: true })
    .streams as Duplex[];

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
  return { frontier, done, abort };
}
