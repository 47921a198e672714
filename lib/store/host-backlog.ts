/** What is known of a host that the frontier does not keep in memory. */
export interface ParkedHost {
  name: string;
  /** URLs in its queue, and how many of them came as seeds. */
  waiting: number;
  seeds: number;
  /** Counted only under a budget for each domain. */
  pages: number;
  /** That of its best URL. */
  priority: number;
}

/**
 * The hosts beyond the frontier's working set. Those with URLs waiting stand in line: by priority, then by when they
 * joined it. All of it follows from the queues and the results, so it lasts for one run, and a kill cannot harm it.
 */
export interface HostBacklog {
  /** That of the first in line. Null while none stands there. */
  readonly bestPriority: number | null;
  /** Adds to the hosts' counts, and raises their priorities. `untaken` were taken from their queues, and wait again. */
  park(hosts: readonly ParkedHost[], untaken?: readonly string[]): void;
  /** The names of the first in line. */
  first(count: number): string[];
  /** Removes a host, if it is here. */
  unpark(name: string): ParkedHost | undefined;
}
