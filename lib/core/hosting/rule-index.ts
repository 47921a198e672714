import { listAt } from '../collections/lists.js';
import type { Hosting, HostRule } from './hosting.js';

/** Finds the first rule for a path. A migration may have a rule for each of its pages, so those are looked up. */
export class RuleIndex {
  readonly #hosting: Hosting;
  /** Places in the list of rules. */
  readonly #byPath = new Map<string, number[]>();
  readonly #patterns: number[] = [];

  constructor(hosting: Hosting) {
    this.#hosting = hosting;
    for (const [at, { path }] of hosting.rules.entries())
      (path === undefined ? this.#patterns : listAt(this.#byPath, path)).push(at);
  }

  /** `isShadowed` says that a file answers for the path, which only a forced rule overrides. */
  find(path: string, query: URLSearchParams, isShadowed: boolean): [rule: HostRule, target: string] | null {
    const { rules, keyOf = String } = this.#hosting;
    for (const at of [...(this.#byPath.get(keyOf(path)) ?? []), ...this.#patterns].sort((a, b) => a - b)) {
      const rule = rules[at]!;
      const target = isShadowed && (!rule.isForced || rule.isConditional) ? null : rule.targetFor(path, query);
      if (target !== null) return [rule, target];
    }
    return null;
  }
}
