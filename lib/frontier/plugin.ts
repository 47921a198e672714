import type { Answer } from '../core/http/messages.js';
import type { Row } from '../store/store.js';
import type { Scheduler } from './scheduler.js';

/** What a plug-in may use of the frontier. */
export type PluginHost = Pick<
  Scheduler,
  | 'options'
  | 'context'
  | 'clock'
  | 'hosts'
  | 'activeHosts'
  | 'store'
  | 'budget'
  | 'folders'
  | 'progress'
  | 'emit'
  | 'onStored'
  | 'holding'
  | 'advance'
  | 'fail'
  | 'isBusy'
  | 'isRunning'
  | 'inFlight'
  | 'chains'
  | 'prechecks'
  | 'linkCache'
  | 'trust'
>;

/** Something that takes part in scheduling, such as the fleet or the link checks. Each frontier makes its own. */
export type PluginFactory = (frontier: PluginHost) => FrontierPlugin;

export interface FrontierPlugin {
  /** Nothing waits or is in flight. True means that the plug-in has added work or waits for some, so the crawl goes on. */
  onIdle(): boolean;
  /** False holds every request back. */
  readonly mayRequest?: boolean;
  /** Decides how far the seeds are read ahead, in place of the frontier. */
  readonly wantsSeeds?: boolean;
  onSeeds?(count: number): void;
  onBusy?(): void;
  /** URLs were queued for a domain that is not served here. */
  onOtherDomain?(): void;
  /** A request has ended, be it for a page or a subrequest. */
  onAnswer?(answer: Answer, elapsedMs: number): void;
  /** A URL or a link check has its row. `isAwaited` says that it redirects to a URL that is still to come. */
  onStored?(row: Row, isAwaited: boolean): void;
  /** The crawl is being cut short. */
  onStopping?(): void;
  close?(): Promise<void>;
}

/** A plug-in that runs `start` the first time that the crawl is idle and `isWanted` holds. */
export function onceWhenIdle(
  { holding }: PluginHost,
  start: () => Promise<void>,
  isWanted = (): boolean => true,
): FrontierPlugin {
  let hasRun = false;
  return {
    onIdle() {
      if (hasRun || !isWanted()) return false;
      hasRun = true;
      void holding(start);
      return true;
    },
  };
}
