import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { type CrawlOptions, listOf } from '../options.js';
import { libFile } from '../package-files.js';
import type { Link, Needs } from '../records.js';
import { batched } from '../stream/batched.js';
import { listAt } from '../stream/list-at.js';
import { lengthOf } from '../stream/split-body.js';
import { linkHints } from '../url/link-hints.js';
import type { PageContent } from './read-page.js';
import { applySupplement } from './url-dictionary.js';
import type { Task, TaskPage, TaskResult } from './worker.js';

const TASK_BYTES = 2 ** 21;
/** A second task waits at each thread, so that the thread does not idle while its answer travels. */
const TASKS_PER_THREAD = 2;

export interface Parsed {
  content: PageContent;
  links: Link[];
}

export interface ParserPool {
  /** The body has to be `movable`, and is gone from here afterwards. `needs` is the same for every page of a crawl. */
  read(page: TaskPage, needs: Needs): Promise<Parsed>;
  close(): Promise<void>;
}

/** Reads pages on other threads. They travel in batches. */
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
  const urlsByThread = new Map<number, string[]>();
  let needs: Needs;

  async function readBatch(pages: TaskPage[]): Promise<Parsed[]> {
    const transferList = pages.flatMap(({ parts }) => parts.map(({ buffer }) => buffer as ArrayBuffer));
    const keep = [...listOf(options.keep), ...(needs.anchors ? (['anchors'] as const) : [])];
    const task: Task = { pages, needs, options: { keep, obeyNofollow: options.obeyNofollow || needs.obeyNofollow } };
    const result = (await pool.run(task, { transferList })) as TaskResult;
    if (options.meter) options.meter.stageMs.extract += result.elapsedMs;
    const urls = listAt(urlsByThread, result.threadId);
    applySupplement(urls, result.supplement);
    return result.contents.map((content) => ({ content, links: linksOf(content, urls) }));
  }

  const read = batched(readBatch, {
    lanes: threads * TASKS_PER_THREAD,
    maxWeight: TASK_BYTES,
    weigh: ({ parts }) => lengthOf(parts),
    defer: setImmediate,
  });
  return {
    read(page, crawlNeeds) {
      needs = crawlNeeds;
      return read(page);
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
