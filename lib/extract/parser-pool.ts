import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { type CrawlOptions, listOf } from '../options.js';
import { libFile } from '../package-files.js';
import type { Link, Needs } from '../records.js';
import { batched } from '../stream/batched.js';
import { listAt } from '../stream/list-at.js';
import { lengthOf } from '../stream/split-body.js';
import { linkHints } from '../url/link-hints.js';
import type { PageContent, PageSource } from './read-page.js';
import { applySupplement } from './url-dictionary.js';
import type { Task, TaskResult } from './worker.js';

const SLAB_BYTES = 2 ** 21;
/** A second task waits at each thread, so that the thread does not idle while its answer travels. */
const TASKS_PER_THREAD = 2;
/** A task costs about as much as parsing three pages. */
const ENOUGH_PAGES = 32;

type Source = Omit<PageSource, 'body'> & { parts: Buffer[] };

export interface Parsed {
  content: PageContent;
  links: Link[];
}

export interface ParserPool {
  /** `needs` is the same for every page of a crawl. */
  read(source: Source, needs: Needs): Promise<Parsed>;
  close(): Promise<void>;
}

/** Reads pages on other threads. Bodies travel in batches, in slabs that are handed there and back. */
export function parserPool(options: CrawlOptions, onError: (error: Error) => void): ParserPool {
  // The main thread needs a core, and cannot feed more than a few parsers.
  const threads = options.threads ?? Math.min(Math.max(availableParallelism() - 1, 1), 4);
  const pool = new Tinypool({
    filename: libFile('worker.bundle.js').href,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: TASKS_PER_THREAD,
    // Waiting on atomics never lets the worker's next-tick queue run, and each parse5 stream leaves work there.
    useAtomics: false,
    // The flags of the user's process, such as `--input-type`, can be fatal to a worker.
    execArgv: [],
  });
  pool.on('error', onError);
  const slabs: ArrayBuffer[] = [];
  const urlsByThread = new Map<number, string[]>();
  let needs: Needs;

  async function readBatch(sources: Source[]): Promise<Parsed[]> {
    const size = sources.reduce((sum, { parts }) => sum + lengthOf(parts), 0);
    let slab = slabs.pop();
    if (!slab || slab.byteLength < size) slab = new ArrayBuffer(Math.max(size * 2, SLAB_BYTES));
    const bytes = new Uint8Array(slab);
    let offset = 0;
    const pages = sources.map(({ url, contentType, parts }) => {
      for (const part of parts) {
        bytes.set(part, offset);
        offset += part.length;
      }
      return { url, contentType, length: lengthOf(parts) };
    });
    const keep = [...listOf(options.keep), ...(needs.anchors ? (['anchors'] as const) : [])];
    const task: Task = {
      slab,
      pages,
      needs,
      options: { keep, obeyNofollow: options.obeyNofollow || needs.obeyNofollow },
    };
    const result = (await pool.run(task, { transferList: [slab] })) as TaskResult;
    slabs.push(result.slab);
    if (options.meter) options.meter.stageMs.extract += result.elapsedMs;
    const urls = listAt(urlsByThread, result.threadId);
    applySupplement(urls, result.supplement);
    return result.contents.map((content) => ({ content, links: linksOf(content, urls) }));
  }

  const read = batched(readBatch, {
    lanes: threads * TASKS_PER_THREAD,
    maxWeight: SLAB_BYTES,
    weigh: ({ parts }) => lengthOf(parts),
    defer: setImmediate,
    enough: ENOUGH_PAGES,
  });
  return {
    read(source, crawlNeeds) {
      needs = crawlNeeds;
      return read(source);
    },
    close: () => pool.destroy(),
  };
}

/** A loop, since `map` makes one kind of array before it is optimised and another after, and later stages pay for that. */
function linksOf({ urlIds, anchors }: PageContent, urls: readonly string[]): Link[] {
  const links: Link[] = [];
  for (let at = 0; at < urlIds.length; at++) {
    const url = urls[urlIds[at]!]!;
    links.push(anchors ? { url, text: anchors.texts[at]!, rel: anchors.rels[at]! } : { url });
  }
  linkHints.set(links, urlIds);
  return links;
}
