// One measured run of a crawl.
import type { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import { rereadAmong } from '../../core/facts/names.js';
import { Meter } from '../../core/meter.js';
import type { AnyOptions } from '../../core/options/options.js';
import type { Page } from '../../core/records.js';
import { finishedCrawl, finishedState } from '../../crawl/finished/finished-crawl.js';
import { PageSpool } from '../../crawl/finished/page-spool.js';
import { assemble, setupOf } from '../../crawl/pipeline.js';
import { linkGraph } from '../../graph/link-graph.js';
import { openStore } from '../../store/open-state.js';
import { memoryStoreFor } from '../export/memory-store.js';
import { type FileChoice, neededFor } from '../export/outputs.js';
import { type WriteOptions, writeFiles } from '../export/write-results.js';
import { type Bottleneck, Waits } from './waits.js';

/** A state that takes this share of a busy main thread is what there is to gain from. The rest of that work no option takes away. */
const STORE_SHARE = 0.15;

export interface StageFigures {
  name: string;
  /** Summed over the work that ran in parallel. */
  ms: number;
  /** How long the next stage was full, and kept it waiting. */
  waitedMs: number;
}

export interface Figures {
  pages: number;
  pagesPerSecond: number;
  cpuMsPerPage: number;
  peakMb: number;
  stages: StageFigures[];
  bottleneck: Bottleneck;
}

export type BenchOptions = AnyOptions & WriteOptions & FileChoice;

function bottleneckOf({ idleMs, busyMs, busyBehindParsersMs }: Waits, storeMs: number, stageMs: number): Bottleneck {
  const [stageWork, storeWork] = [Math.max(stageMs - idleMs.stage, 0), Math.max(storeMs - idleMs.store, 0)];
  const ownWork = Math.max(busyMs - busyBehindParsersMs - stageWork, 0);
  const isStore = storeWork > STORE_SHARE * ownWork && storeWork > stageWork;
  const shares: Record<Bottleneck, number> = {
    ...idleMs,
    extract: idleMs.extract + busyBehindParsersMs,
    stage: stageMs,
    store: idleMs.store + (isStore ? ownWork : 0),
    fetch: isStore ? 0 : ownWork,
  };
  return (Object.keys(shares) as Bottleneck[]).reduce((most, it) => (shares[it] > shares[most] ? it : most));
}

/** The state and the folder in `given` have to be new. A crawl that got no page gives its last record. */
export async function measured(seeds: string[], given: BenchOptions, stage?: Duplex): Promise<Figures | Page> {
  const [meter, cpu, needs] = [new Meter(), process.cpuUsage(), neededFor(given)];
  const state =
    given.state === undefined ? null : await openStore(given.state, given, { purpose: 'crawl', inherits: false });
  const store = state?.store ?? memoryStoreFor(given);
  const [graph, spool] = [linkGraph(given), new PageSpool(state ? [] : rereadAmong(needs))];
  const options = state?.options ?? given;
  const context = { meter, spooledFacts: spool.names, hasNoReader: !stage };
  const waits = new Waits(meter);
  let [pages, stageMs] = [0, 0];
  let last: Page | undefined;

  async function inStage(work: () => Promise<unknown>): Promise<true> {
    const start = performance.now();
    waits.isInStage = true;
    await Promise.race([work(), stageEnd]);
    waits.isInStage = false;
    stageMs += performance.now() - start;
    return true;
  }
  const stageEnd = stage && finished(stage.resume());
  stageEnd?.catch(() => {});
  try {
    const setup = setupOf({ store, options });
    const { done, streams } = assemble(
      seeds,
      options,
      context,
      () => ({ ...setup, plugins: [...setup.plugins, waits.plugin] }),
      {
        steps: [(page) => (pages += Number((last = page).outcome === 'ok')), (page) => spool.add(page)],
        consume: stage
          ? (page) =>
              inStage(
                () =>
                  new Promise((taken, failed) => stage.write(page, (error) => (error ? failed(error) : taken(true)))),
              )
          : () => true,
        sink: state ? undefined : graph,
      },
    );
    await done.finally(waits.watch([streams[1]!, streams.at(-3)!, streams.at(-2)!]));
    if (stage) await inStage(() => (stage.end(), stageEnd!));
    if (pages === 0) return last!;
    await state?.store.freeze();
    const crawl = await meter.time('rank', () =>
      state ? finishedState(state.store, options) : finishedCrawl(graph, store, options),
    );
    const { failure } = await writeFiles({ ...crawl, spool }, options, meter);
    if (failure) throw failure;
  } finally {
    await store.close();
  }

  const { fetch, extract, store: storeMs, rank, output } = meter.stageMs;
  const { user, system } = process.cpuUsage(cpu);
  const [ofFrontier = 0, ofFetcher = 0, ofExtractor = 0] = waits.heldMs;
  const stages = Object.entries({
    frontier: [waits.idleMs.politeness, ofFrontier],
    fetch: [fetch, ofFetcher],
    extract: [extract, ofExtractor],
    store: [storeMs, 0],
    ...(stage && { stage: [stageMs, 0] }),
    rank: [rank, 0],
    output: [output, 0],
  }).map(([name, [ms = 0, waitedMs = 0]]) => ({ name, ms: Math.round(ms), waitedMs: Math.round(waitedMs) }));
  // With a state, the pages are converted after the crawl.
  if (rereadAmong(needs).length > 0) waits.idleMs.extract += output;
  return {
    pages,
    pagesPerSecond: Number(((1000 * pages) / meter.elapsedMs).toPrecision(4)),
    cpuMsPerPage: Number(((user + system) / 1000 / pages).toPrecision(3)),
    peakMb: Math.round(process.resourceUsage().maxRSS / 1024),
    stages,
    bottleneck: bottleneckOf(waits, state ? storeMs : 0, stageMs),
  };
}
