import type { Task } from './task.js';

/** The few pages that were taken from a host's queue. Those of equal priority keep their order. */
export class BestFirst {
  readonly #tasks: Task[] = [];

  get length(): number {
    return this.#tasks.length;
  }

  peekFront(): Task | undefined {
    return this.#tasks[0];
  }

  shift(): Task | undefined {
    return this.#tasks.shift();
  }

  push(task: Task): void {
    this.#moveUp(task, this.#tasks.length);
  }

  /** False if the URL is not here. */
  raise(url: string, priority: number): boolean {
    const at = this.#tasks.findIndex((task) => task.url === url);
    if (at >= 0) this.#moveUp(Object.assign(this.#tasks[at]!, { priority }), at);
    return at >= 0;
  }

  #moveUp(task: Task, from: number): void {
    const tasks = this.#tasks;
    let at = from;
    for (; at > 0 && tasks[at - 1]!.priority < task.priority; at--) tasks[at] = tasks[at - 1]!;
    tasks[at] = task;
  }
}
