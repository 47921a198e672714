/** A web that is a pure function of its settings, so that it needs no memory and is the same on every run. */
export interface WebSettings {
  seed: number;
  pages: number;
  hosts: number;
  pageBytes: number;
  links: number;
  /** Each answer waits between these times. */
  minLatencyMs: number;
  maxLatencyMs: number;
  /** The share of pages that answer 404. They are leaves, so they hide no other page. */
  errors: number;
}

export const DEFAULT_WEB: WebSettings = {
  seed: 1,
  pages: 20_000,
  hosts: 100,
  pageBytes: 10 * 1024,
  links: 10,
  minLatencyMs: 0,
  maxLatencyMs: 0,
  errors: 0,
};

const WORDS = 'river stone light paper north garden signal window market silver engine harbor winter canvas'.split(' ');

/** A number in [0, 1) that depends on its arguments only. */
export function chance(seed: number, a: number, b: number): number {
  let bits = Math.imul(seed ^ 0x9e3779b9, 0x85ebca6b) ^ Math.imul(a + 1, 0xc2b2ae35) ^ Math.imul(b + 1, 0x27d4eb2f);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Page n lives on host n mod hosts, and links to pages 2n+1 and 2n+2, so page 0 reaches them all. */
export class GeneratedWeb {
  readonly #settings: WebSettings;
  readonly #port: number;
  readonly #filler: string[];

  constructor(settings: WebSettings, port: number) {
    this.#settings = settings;
    this.#port = port;
    this.#filler = Array.from({ length: 16 }, (_, variant) => {
      let markup = '';
      for (let row = 0; markup.length < settings.pageBytes; row++) {
        const words = Array.from({ length: 24 }, (_, at) => this.#word(variant, row * 24 + at));
        markup += `<div class="row"><p>${words.slice(1).join(' ')} <em>${words[0]}</em>.</p></div>\n`;
      }
      return markup;
    });
  }

  urlOf(page: number): string {
    const { hosts } = this.#settings;
    return `http://site${page % hosts}.test:${this.#port}/${page < hosts ? '' : `page/${page}`}`;
  }

  /** The page at a host and path, or null. */
  pageAt(host: string, path: string): number | null {
    const page = Number((path === '/' ? /^site(\d+)\./.exec(host) : /^\/page\/(\d+)$/.exec(path))?.[1]);
    return page < this.#settings.pages && this.urlOf(page) === `http://${host}${path}` ? page : null;
  }

  isBroken(page: number): boolean {
    const { pages, errors, seed } = this.#settings;
    return page > 0 && 2 * page + 1 >= pages && chance(seed, page, -2) < errors * 2;
  }

  /** How many pages a complete crawl finds. */
  get pageCount(): number {
    let count = 0;
    for (let page = 0; page < this.#settings.pages; page++) count += Number(!this.isBroken(page));
    return count;
  }

  latencyMs(page: number): number {
    const { minLatencyMs, maxLatencyMs, seed } = this.#settings;
    return minLatencyMs + chance(seed, page, -3) * Math.max(maxLatencyMs - minLatencyMs, 0);
  }

  targetsOf(page: number): number[] {
    const { pages, links, seed } = this.#settings;
    return Array.from({ length: links }, (_, at) => {
      const child = 2 * page + 1 + at;
      // Squaring favours low numbers, which gives the graph popular pages.
      return at < 2 && child < pages ? child : Math.floor(chance(seed, page, at) ** 2 * pages);
    });
  }

  html(page: number): string {
    const { pageBytes } = this.#settings;
    let markup = `<!doctype html><html><head><meta charset="utf-8"><title>Page ${page}</title></head><body><nav>`;
    for (const [at, target] of this.targetsOf(page).entries()) {
      markup += `<a href="${this.urlOf(target)}">${this.#word(page, at)} ${target}</a>\n`;
    }
    const filler = this.#filler[page % this.#filler.length]!;
    const body = filler.slice(0, filler.lastIndexOf('\n', pageBytes - markup.length - 21) + 1);
    return `${markup}</nav>${body}`.padEnd(pageBytes - 14) + '</body></html>';
  }

  #word(a: number, b: number): string {
    return WORDS[Math.floor(chance(this.#settings.seed + 1, a, b) * WORDS.length)]!;
  }
}
