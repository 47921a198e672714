// The browser's own observers report when it draws a frame, and it draws none while the page's clock runs.
import { BLOCK_LOADED, MAX_BLOCKS } from '../in-page.js';

type Schedule = (report: () => void) => void;
type Observer = new (callback: never, options?: never) => object;

/** Whatever waits to be scrolled to is in view at once. */
function inView(target: Element): IntersectionObserverEntry {
  const box = target.getBoundingClientRect();
  const boxes = { boundingClientRect: box, intersectionRect: box, rootBounds: box };
  return { ...boxes, target, isIntersecting: true, intersectionRatio: 1, time: performance.now() };
}

/** A list that makes only the rows that fit makes none until it hears its size. */
function sized(target: Element): ResizeObserverEntry {
  const { width, height } = target.getBoundingClientRect();
  const size = [{ inlineSize: width, blockSize: height }];
  const sizes = { borderBoxSize: size, contentBoxSize: size, devicePixelContentBoxSize: size };
  return { ...sizes, target, contentRect: new DOMRectReadOnly(0, 0, width, height) };
}

/** Says whether a report may be made. `again` is to be called once the page has more links than it has now. */
type Gate = (again: () => void) => boolean;

/** A list that loads a block whenever its end is in view shows itself by new links after each report. */
function followingLists(): Gate {
  const waiting = new Set<() => void>();
  let [links, blocks] = [Infinity, 0];
  new MutationObserver(() => {
    if (waiting.size === 0 || document.links.length <= links) return;
    for (const again of waiting) again();
    waiting.clear();
  }).observe(document, { childList: true, subtree: true });
  const fetch = window.fetch.bind(window);
  return (again) => {
    if (document.links.length > links && blocks++ <= MAX_BLOCKS)
      fetch(location.origin, { method: BLOCK_LOADED }).catch(() => {});
    links = document.links.length;
    waiting.add(again);
    return blocks <= MAX_BLOCKS;
  };
}

/** Each target is reported once. With a gate, it is reported again when new links have pushed it down. */
function reporting<Native extends Observer>(
  native: Native,
  entryOf: (target: Element) => object,
  schedule: Schedule,
  gate?: Gate,
): Native {
  class Replacement extends (native as Observer) {
    readonly #callback: (entries: object[], observer: object) => void;
    readonly #due = new Set<Element>();
    /** Where the top of each target was at its last report. */
    readonly #reported = new Map<Element, number>();
    readonly #again = (): void => schedule(() => this.#reportMoved());

    constructor(callback: never, options?: never) {
      super(callback, options);
      this.#callback = callback;
    }

    observe(target: Element): void {
      if (this.#due.size === 0) schedule(() => this.#report());
      this.#due.add(target);
    }

    unobserve(target: Element): void {
      this.#due.delete(target);
      this.#reported.delete(target);
    }

    disconnect(): void {
      this.#due.clear();
      this.#reported.clear();
    }

    #report(): void {
      const targets = [...this.#due];
      this.#due.clear();
      if (targets.length === 0 || gate?.(this.#again) === false) return;
      if (gate) for (const target of targets) this.#reported.set(target, target.getBoundingClientRect().top);
      this.#callback(targets.map(entryOf), this);
    }

    /** A page may act only on a change, so the targets first leave the view. */
    #reportMoved(): void {
      const moved = [...this.#reported].flatMap(([target, top]) =>
        target.getBoundingClientRect().top > top ? target : [],
      );
      if (moved.length === 0 || !gate!(this.#again)) return;
      for (const target of moved) Replacement.prototype.observe.call(this, target);
      this.#callback(
        moved.map((target) => Object.assign(inView(target), { isIntersecting: false, intersectionRatio: 0 })),
        this,
      );
    }
  }
  // zone.js wraps an observer, and gives the wrapper only the methods that `for...in` finds.
  for (const name of ['observe', 'unobserve', 'disconnect'])
    Object.defineProperty(Replacement.prototype, name, { enumerable: true });
  return Replacement as Observer as Native;
}

export function replaceObservers(schedule: Schedule): void {
  window.IntersectionObserver = reporting(IntersectionObserver, inView, schedule, followingLists());
  window.ResizeObserver = reporting(ResizeObserver, sized, schedule);
}
