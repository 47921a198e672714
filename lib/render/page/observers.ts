// The browser's own observers report when it draws a frame, and it draws none while the page's clock runs.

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

function reportingOnce<Native extends Observer>(
  native: Native,
  entryOf: (target: Element) => object,
  schedule: Schedule,
): Native {
  class Replacement extends (native as Observer) {
    readonly #callback: (entries: object[], observer: object) => void;
    readonly #targets = new Set<Element>();

    constructor(callback: never, options?: never) {
      super(callback, options);
      this.#callback = callback;
    }

    observe(target: Element): void {
      if (this.#targets.size === 0) schedule(() => this.#report());
      this.#targets.add(target);
    }

    unobserve(target: Element): void {
      this.#targets.delete(target);
    }

    disconnect(): void {
      this.#targets.clear();
    }

    #report(): void {
      const entries = [...this.#targets].map(entryOf);
      this.#targets.clear();
      if (entries.length > 0) this.#callback(entries, this);
    }
  }
  // zone.js wraps an observer, and gives the wrapper only the methods that `for...in` finds.
  for (const name of ['observe', 'unobserve', 'disconnect'])
    Object.defineProperty(Replacement.prototype, name, { enumerable: true });
  return Replacement as Observer as Native;
}

export function replaceObservers(schedule: Schedule): void {
  window.IntersectionObserver = reportingOnce(IntersectionObserver, inView, schedule);
  window.ResizeObserver = reportingOnce(ResizeObserver, sized, schedule);
}
