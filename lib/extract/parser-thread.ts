import { Tinypool } from 'tinypool';
import { libFile } from '../core/files/package-files.js';
import type { BatchMemory } from './batch-memory.js';
import type { Task, TaskResult } from './worker.js';

/** A second task waits at each thread, so that the thread does not idle while its answer travels. */
export const TASKS_PER_THREAD = 2;
const TICK_MS = 250;
/** Each tick counts for this at least, so that a thread which hangs without working is stopped in the end. */
const LEAST_WORK_MS = 2;

/** The time on one page. `workMs` is processor time, so a busy machine or a paused process adds nothing to it. */
export interface Spent {
  elapsedMs: number;
  workMs: number;
}

/** Those of this process that have a task. */
const working = new Set<ParserThread>();

/** Starting a thread costs as much as reading some hundred pages. */
const resting = new Map<ParserThread, NodeJS.Timeout>();
const REST_MS = 1000;
/** A thread that has read more holds memory that ranking may need. */
const MOST_BYTES_TO_REST = 16 * 2 ** 20;

function processCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The thread ended before it answered. `place` is that of the page of this task that it was reading, or -1. */
export class ThreadLost extends Error {
  readonly place: number;

  constructor(cause: string, place: number) {
    super(cause);
    this.place = place;
  }
}

/** One thread, in a pool of its own: tinypool can stop a single thread only if it gives it one task at a time. */
export class ParserThread {
  /** The URLs that the thread has numbered. */
  readonly urls: string[] = [];
  tasks = 0;
  /** Set once it has died or been stopped. */
  #end: string | null = null;
  readonly #pool: Tinypool;
  #bytesRead = 0;
  #destroyed: Promise<void> | undefined;

  /** A warm one if there is any. */
  static take(): ParserThread {
    for (const [thread, timer] of resting) {
      clearTimeout(timer);
      resting.delete(thread);
      if (thread.hasEnded) continue;
      for (const worker of thread.#pool.threads) worker.ref?.();
      return thread;
    }
    return new ParserThread();
  }

  private constructor() {
    this.#pool = new Tinypool({
      filename: libFile('extract/bundle/worker.js').href,
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: TASKS_PER_THREAD,
      // Waiting on atomics never lets the worker's next-tick queue run, and each parse5 stream leaves work there.
      useAtomics: false,
      // The flags of the user's process, such as `--input-type`, can be fatal to a worker.
      execArgv: [],
    });
    this.#pool.on('error', (error: Error) => void this.stop(error.message));
  }

  get hasEnded(): boolean {
    return this.#end !== null;
  }

  /** The thread is stopped once `isOverdue` holds for the page at a place in the task. */
  async run(task: Task, memory: BatchMemory, isOverdue: (place: number, spent: Spent) => boolean): Promise<TaskResult> {
    let place = -1;
    let spent = { elapsedMs: 0, workMs: 0 };
    let lastCpuMs = 0;
    const watch = setInterval(() => {
      const cpuMs = processCpuMs();
      // Node does not tell the processor time of one thread. The threads that are at work get about equal shares.
      const workMs = Math.min(Math.max((cpuMs - lastCpuMs) / working.size, LEAST_WORK_MS), TICK_MS);
      lastCpuMs = cpuMs;
      spent =
        memory.current === place
          ? { elapsedMs: spent.elapsedMs + TICK_MS, workMs: spent.workMs + workMs }
          : { elapsedMs: 0, workMs: 0 };
      place = memory.current;
      if (place >= 0 && isOverdue(place, spent)) void this.stop(`not read within ${Math.round(spent.workMs / 1000)}s`);
    }, TICK_MS);
    working.add(this);
    this.tasks++;
    this.#bytesRead += task.ends.at(-1)!;
    try {
      return (await this.#pool.run(task)) as TaskResult;
    } catch (error) {
      await this.stop((error as Error).message);
      throw new ThreadLost(this.#end!, memory.current);
    } finally {
      clearInterval(watch);
      if (--this.tasks === 0) working.delete(this);
    }
  }

  /** An idle thread waits a moment for another stage, as that of a recrawl's next run or of an output. It keeps no process alive. */
  async release(): Promise<void> {
    if (this.tasks > 0 || this.hasEnded || this.#bytesRead > MOST_BYTES_TO_REST)
      return this.stop('the stage was destroyed');
    for (const worker of this.#pool.threads) worker.unref?.();
    const end = (): void => {
      resting.delete(this);
      void this.stop('it was not needed again');
    };
    resting.set(this, setTimeout(end, REST_MS).unref());
  }

  stop(cause: string): Promise<void> {
    this.#end ??= cause;
    // `destroy` waits with `events.once`, which calls this if a thread fails meanwhile. tinypool's wrapper lacks it.
    for (const thread of this.#pool.threads) Object.assign(thread, { removeListener() {} });
    return (this.#destroyed ??= this.#pool.destroy().catch(() => {}));
  }
}
