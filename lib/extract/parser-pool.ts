import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { lengthOf } from '../core/http/messages.js';
import type { CrawlOptions } from '../core/options/options.js';
import type { RunContext } from '../core/options/run-context.js';
import type { Crawl, Link, Needs } from '../core/records.js';
import { batched } from '../core/stream/batched.js';
import { gzippedBody } from '../store/kept-body.js';
import { BATCH_BYTES, BatchMemory } from './batch-memory.js';
import { FACTS, hasDispensable } from './facts/list.js';
import { freeBodies } from './free-bodies.js';
import { needsOf } from './page-content.js';
import { linksFrom } from './page-links.js';
import { ParserThread, TASKS_PER_THREAD, ThreadLost } from './parser-thread.js';
import { applyDelta } from './url-dictionary.js';
import type { PageHead, ReadContent, Task, Unreadable } from './worker.js';

/** Some twenty times what the slowest markup that is read in linear time takes. */
const DEADLINE_MS = 10_000;
const DEADLINE_MS_PER_MB = 2000;
const SLOW_FACT_FACTOR = 10;
/** Once the crawl has been interrupted. */
const LAST_DEADLINE_MS = 500;
/** Threads that are lost this often in a row with no page to blame cannot run at all. */
const MAX_BLAMELESS_LOSSES = 16;
const RESTART_PAUSE_MS = 500;

export interface Reading {
  head: PageHead;
  parts: Buffer[];
  /** Nothing else holds the parts, so their memory is freed as soon as they are copied. */
  mayFree?: boolean;
}

export interface Parsed {
  content: ReadContent;
  links: Link[];
  needs: Needs;
}

/** Null is a page that was left unread, because the crawl was interrupted while a thread was stuck. */
export type Read = Parsed | Unreadable | null;

/** The same for every page of a crawl. */
type Reader = Pick<Crawl, 'needs' | 'isInterrupted' | 'hasBacklog'>;

export interface ParserPool {
  read(page: Reading, reader: Reader): Promise<Read>;
  /** `hasEnded` says that the work was not cut short. */
  close(hasEnded?: boolean): Promise<void>;
}

/** The main thread needs a core, unless it waits for parsers that read all text. It cannot feed more than a few. */
function defaultThreads(options: CrawlOptions, context: RunContext): number {
  const readsText =
    options.audit || needsOf(options, context).facts.some((name) => FACTS[name].readsText || FACTS[name].isSlow);
  return Math.min(Math.max(availableParallelism() - (readsText ? 0 : 1), 1), 4);
}

/** Whether a reader or a function of the user's may look at a link's anchor. A store takes them packed. */
function showsAnchors(options: CrawlOptions, context: RunContext): boolean {
  const isRead = needsOf(options, context).anchors && !context.hasNoReader;
  return isRead || (options.follow ?? options.priority) !== undefined;
}

/** By now the page is one part, in its batch's memory. */
async function addBody(content: ReadContent | Unreadable, { head, parts }: Reading): Promise<void> {
  if (!('whyUnreadable' in content)) content.body = await gzippedBody(parts[0]!, head.contentType);
}

/** Reads pages on other threads. They travel in batches, and a page that costs a thread costs no other page. */
export function parserPool(options: CrawlOptions, context: RunContext): ParserPool {
  const length = options.threads ?? defaultThreads(options, context);
  const threads = Array.from({ length }, () => ParserThread.take());
  /** Fresh memory for each batch would cost more than the copy. */
  const spareMemory: BatchMemory[] = [];
  /** Known once the stage has the frontier's options too. */
  let withAnchors: boolean | undefined;
  let reader: Reader;
  let blamelessLosses = 0;
  let isClosed = false;
  let isAbandoned = false;

  function leastBusyThread(): ParserThread {
    for (const [at, thread] of threads.entries()) if (thread.hasEnded) threads[at] = ParserThread.take();
    return threads.reduce((best, thread) => (thread.tasks < best.tasks ? thread : best));
  }

  async function run(pages: Reading[]): Promise<Read[]> {
    const needs = needsOf(options, context, reader.needs);
    const bytes = lengthOf(pages[0]!.parts);
    const isLarge = bytes > BATCH_BYTES;
    const memory = isLarge ? BatchMemory.holding(bytes) : (spareMemory.pop() ?? BatchMemory.holding(BATCH_BYTES));
    const bodies = pages.map(({ parts }) => parts);
    const ends = memory.fill(bodies);
    // After a loss the pages are read from here, and this memory is not used again.
    pages.forEach((page, at) => (page.parts = [memory.body(ends, at)]));
    freeBodies(bodies.filter((_, at) => pages[at]!.mayFree));
    for (const page of pages) page.mayFree = false;
    const task: Task = {
      heads: pages.map(({ head }) => head),
      buffer: memory.buffer,
      ends,
      needs,
    };
    const thread = leastBusyThread();
    const msPerMb = DEADLINE_MS_PER_MB * (needs.facts.some((name) => FACTS[name].isSlow) ? SLOW_FACT_FACTOR : 1);
    const result = await thread.run(task, memory, (place, spent) =>
      reader.isInterrupted()
        ? spent.elapsedMs >= LAST_DEADLINE_MS
        : spent.workMs >= DEADLINE_MS + (msPerMb * lengthOf(pages[place]!.parts)) / 2 ** 20,
    );
    blamelessLosses = 0;
    if (context.meter) context.meter.stageMs.extract += result.elapsedMs;
    applyDelta(thread.urls, result.delta);
    // Before any wait: the thread's next answer may number its URLs anew.
    const reads = result.contents.map((content) =>
      'whyUnreadable' in content
        ? content
        : { content, links: linksFrom(content, thread.urls, (withAnchors ??= showsAnchors(options, context))), needs },
    );
    if (needs.bodies) await Promise.all(result.contents.map((content, at) => addBody(content, pages[at]!)));
    if (!isLarge) spareMemory.push(memory);
    return reads;
  }

  async function readBatch(pages: Reading[]): Promise<Read[]> {
    if (pages.length === 0 || isAbandoned) return pages.map(() => null);
    const running = context.meter?.running ?? { extract: 0 };
    running.extract++;
    try {
      return await run(pages);
    } catch (error) {
      if (!(error instanceof ThreadLost) || isClosed) throw error;
      isAbandoned = reader.isInterrupted();
      if (error.place < 0 && ++blamelessLosses > MAX_BLAMELESS_LOSSES) throw error;
      if (error.place < 0 && blamelessLosses > TASKS_PER_THREAD) await setTimeout(RESTART_PAUSE_MS);
      if (error.place < 0 || isAbandoned) return readBatch(pages);
      blamelessLosses = 0;
      const { head } = pages[error.place]!;
      if (!head.whyUnconverted && hasDispensable(needsOf(options, context, reader.needs).facts)) {
        head.whyUnconverted = error.message;
        return readBatch(pages);
      }
      const others = await readBatch(pages.toSpliced(error.place, 1));
      return others.toSpliced(error.place, 0, { whyUnreadable: error.message });
    } finally {
      running.extract--;
    }
  }

  const read = batched(readBatch, {
    lanes: length * TASKS_PER_THREAD,
    maxWeight: BATCH_BYTES,
    weigh: ({ parts }) => lengthOf(parts),
    defer: setImmediate,
    // Waking a thread costs as much as reading a small page, and a polite crawl gets its pages one or two at a time.
    mayWait: () => reader.hasBacklog?.() ?? false,
    clock: context.clock,
  });
  return {
    read(page, crawl) {
      reader = crawl;
      return read(page);
    },
    async close(hasEnded) {
      isClosed = isAbandoned = true;
      await Promise.all(
        threads.splice(0).map((thread) => (hasEnded ? thread.release() : thread.stop('the stage was destroyed'))),
      );
    },
  };
}
