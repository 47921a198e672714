import { type Prioritized, priorityHeap } from '../../core/collections/heap.js';
import type { HostBacklog, ParkedHost } from '../host-backlog.js';

export class MemoryBacklog implements HostBacklog {
  readonly #hosts = new Map<string, ParkedHost & Prioritized>();
  readonly #line = priorityHeap<ParkedHost & Prioritized>();
  readonly #putBack: (url: string) => void;
  #turns = 0;

  constructor(putBack: (url: string) => void) {
    this.#putBack = putBack;
  }

  get bestPriority(): number | null {
    return this.#line.peek()?.priority ?? null;
  }

  park(hosts: readonly ParkedHost[], untaken: readonly string[] = []): void {
    for (const url of untaken) this.#putBack(url);
    for (const { name, waiting, seeds, pages, priority } of hosts) {
      let host = this.#hosts.get(name);
      if (!host && waiting + pages === 0) continue;
      if (!host) this.#hosts.set(name, (host = { name, waiting: 0, seeds: 0, pages: 0, priority, turn: 0, place: -1 }));
      if (host.waiting === 0) host.turn = ++this.#turns;
      host.priority = host.waiting === 0 ? priority : Math.max(host.priority, priority);
      host.waiting += waiting;
      host.seeds += seeds;
      host.pages += pages;
      if (host.waiting > 0) this.#line.put(host);
    }
  }

  first(count: number): string[] {
    const hosts = Array.from({ length: Math.min(count, this.#line.size) }, () => this.#line.pop()!);
    for (const host of hosts) this.#line.put(host);
    return hosts.map(({ name }) => name);
  }

  unpark(name: string): ParkedHost | undefined {
    const host = this.#hosts.get(name);
    if (!host) return undefined;
    this.#hosts.delete(name);
    this.#line.remove(host);
    return host;
  }
}
