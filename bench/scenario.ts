import type { WebSettings } from '../lib/products/bench/generated-web.js';

export interface BenchOptions {
  runs: number;
  web: WebSettings;
  /** The `crawlrank.js` of another build, to run beside this one. */
  baseline?: string;
}

export type Figures = Record<string, string | number>;

/** Measures something, and throws when a run gave a wrong result. */
export type Scenario = (options: BenchOptions) => Promise<Figures[]>;
