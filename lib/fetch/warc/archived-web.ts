import { counted } from '../../core/format.js';
import { type Answer, bareAnswer, type OutgoingRequest, type ResponseHeaders } from '../../core/http/messages.js';
import { answerTo } from '../../core/http/response.js';
import { DEFAULTS, type WarningOptions, warn } from '../../core/options/options.js';
import type { Archive } from '../../core/options/run-context.js';
import { comparable, targetOf } from '../../core/url/names.js';
import type { BodyFile } from './body-file.js';
import { type Stored, worthOf } from './stored-captures.js';

/** Answers requests from captures, with one for each URL. */
export class ArchivedWeb implements Archive {
  /** In the order in which the URLs were first captured. */
  readonly #captures = new Map<string, Stored>();
  readonly #bodies: BodyFile;
  readonly #nameOf: (url: string) => string;

  /** `nameOf` cuts from a URL what the crawl ignores. */
  constructor(captures: Stored[], bodies: BodyFile, nameOf: (url: string) => string, options: WarningOptions) {
    this.#bodies = bodies;
    this.#nameOf = nameOf;
    for (const capture of captures.toSorted((a, b) => a.date - b.date))
      if (worthOf(capture) >= worthOf(this.#find(capture.url))) this.#captures.set(this.#keyOf(capture.url), capture);
    const cut = [...this.#captures.values()].filter(({ isCut }) => isCut);
    if (cut.length > 0)
      warn(
        options,
        `${counted(cut.length, 'page')} archived only in part, such as ${cut[0]!.url}; links may be missing`,
      );
  }

  has(url: string): boolean {
    return this.#find(url) !== undefined;
  }

  *starts(): Generator<{ url: string; page: string }> {
    for (const start of this.#captures.values()) {
      // Many sites answer for robots.txt with a page, or with a redirect to one.
      if (targetOf(start.url) === '/robots.txt') continue;
      let end: Stored | undefined = start;
      for (let hops = 0; end?.result.redirectTo && hops < DEFAULTS.maxRedirects; hops++)
        end = this.#find(end.result.redirectTo);
      if (end?.result.outcome === 'ok') yield { url: start.url, page: end.url };
    }
  }

  async answer(request: OutgoingRequest): Promise<Answer> {
    const capture = this.#find(request.url);
    if (!capture) return bareAnswer('skipped', 'not-archived');
    const { result } = capture;
    // What is no page is still a good answer to a request for an asset.
    const outcome = request.subrequest && result.reason === 'not-html' ? 'ok' : result.outcome;
    if (outcome !== 'ok') return { ...result, headers: {}, parts: null };
    const headers = JSON.parse(
      capture.headers ? this.#bodies.read(capture.headers).toString() : '{}',
    ) as ResponseHeaders;
    return answerTo(request, { ...result, outcome, headers, body: capture.body && this.#bodies.read(capture.body) });
  }

  #find(url: string): Stored | undefined {
    return this.#captures.get(this.#keyOf(url));
  }

  #keyOf(url: string): string {
    return comparable(this.#nameOf(url));
  }
}
