import Denque from 'denque';
import { type Clock, SYSTEM_CLOCK } from '../clock.js';

export interface BatchLimits<In> {
  /** Batches that run at once. Default 1. */
  lanes?: number;
  /** A batch takes items while their weight stays within this, and always takes one. */
  maxWeight?: number;
  weigh?: (item: In) => number;
  /** When to look for more items before starting a batch. The default is the next microtask. */
  defer?: (start: () => void) => void;
  /** While this holds, a batch waits a few milliseconds for more items. */
  mayWait?: () => boolean;
  clock?: Clock;
}

const FULL_BATCH = 32;
const WAIT_MS = 10;

interface Call<In, Out> {
  item: In;
  resolve(result: Out): void;
  reject(error: unknown): void;
}

/** Turns single calls into batches. Unless it may wait, batches grow only while the lanes are busy. */
export function batched<In, Out>(
  run: (items: In[]) => Promise<readonly Out[] | void>,
  {
    lanes = 1,
    maxWeight = Infinity,
    weigh = () => 1,
    defer = queueMicrotask,
    mayWait,
    clock = SYSTEM_CLOCK,
  }: BatchLimits<In> = {},
): (item: In) => Promise<Out> {
  const calls = new Denque<Call<In, Out>>();
  let busyLanes = 0;
  let isScheduled = false;
  let waiting: NodeJS.Timeout | undefined;

  function nextBatch(): Call<In, Out>[] {
    const batch = [calls.shift()!];
    let weight = weigh(batch[0]!.item);
    while (calls.length > 0 && (weight += weigh(calls.peekFront()!.item)) <= maxWeight) batch.push(calls.shift()!);
    return batch;
  }

  async function runBatch(batch: Call<In, Out>[]): Promise<void> {
    busyLanes++;
    try {
      const results = await run(batch.map((call) => call.item));
      batch.forEach((call, index) => call.resolve(results?.[index] as Out));
    } catch (error) {
      for (const call of batch) call.reject(error);
    }
    busyLanes--;
    fillLanes();
  }

  function fillLanes(hasWaited = false): void {
    while (calls.length > 0 && busyLanes < lanes) {
      if (!hasWaited && calls.length < FULL_BATCH && mayWait?.())
        return void (waiting ??= clock.setTimeout(() => ((waiting = undefined), fillLanes(true)), WAIT_MS));
      clearTimeout(waiting);
      waiting = undefined;
      void runBatch(nextBatch());
    }
  }

  return (item) =>
    new Promise((resolve, reject) => {
      calls.push({ item, resolve, reject });
      if (isScheduled || busyLanes === lanes || (waiting && calls.length < FULL_BATCH)) return;
      isScheduled = true;
      defer(() => {
        isScheduled = false;
        fillLanes();
      });
    });
}
