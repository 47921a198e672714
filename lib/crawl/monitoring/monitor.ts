import { parseListenAddress } from '../../core/options/addresses.js';
import type { PluginFactory } from '../../frontier/plugin.js';
import type { StoredResults } from '../../store/store.js';
import type { Tally } from '../finished/stats.js';
import { Endpoint } from './endpoint.js';
import { FinalRows } from './final-rows.js';
import { Series } from './series.js';

/** Serves the metrics of a crawl. It outlives a frontier, so its counters go on through the passes of a recrawl. */
export class Monitor {
  readonly #series = new Series();
  readonly #endpoint = new Endpoint(this.#series.registry.contentType, () => this.#read());
  readonly #stops = new Set<AbortSignal>();
  #lookAtFrontier: (() => void) | undefined;

  static async open(address: string | number): Promise<Monitor> {
    const monitor = new Monitor();
    await monitor.#endpoint.listen(parseListenAddress(address)!);
    return monitor;
  }

  get url(): string {
    return this.#endpoint.url;
  }

  /** Counts what a frontier stores. What it emits would include pages that a resume only repeats. */
  plugin(store: StoredResults): PluginFactory {
    return (frontier) => {
      const { options, hosts } = frontier;
      const series = this.#series;
      const rows = new FinalRows((row) => series.countUrl(row));
      for (const signal of [options.signal, options.stopSignal]) if (signal) this.#stops.add(signal);
      this.#lookAtFrontier = () => {
        rows.releaseElsewhere((url) => hosts.directory.isHere(url));
        series.noteFrontier(frontier);
      };
      return {
        onIdle: () => false,
        onAnswer: (answer, elapsedMs) => series.countRequest(answer, elapsedMs),
        onStored: ({ url, outcome, status, reason, redirectTo }, isAwaited) =>
          rows.add({ url, outcome, status, reason, redirectTo }, isAwaited),
        close: () => {
          this.#lookAtFrontier = undefined;
          series.noteFrontier(frontier);
          series.noteIdle();
          return rows.end(store);
        },
      };
    };
  }

  /** Takes the counts of the whole crawl, with those of earlier runs and other workers. */
  noteResults(tally: Tally): void {
    this.#series.noteResults(tally);
  }

  /** Gives a scraper that is due its look at the final values, unless the user has stopped the crawl. */
  lastScrape(): Promise<void> {
    return this.#endpoint.lastScrape([...this.#stops]);
  }

  close(): void {
    this.#endpoint.close();
  }

  #read(): Promise<string> {
    this.#lookAtFrontier?.();
    this.#series.noteProcess();
    return this.#series.registry.metrics();
  }
}
