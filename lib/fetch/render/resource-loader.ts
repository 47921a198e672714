import { LRUCache } from 'lru-cache';
import { isLost } from '../../core/http/evidence.js';
import { type Answer, bareAnswer, bodyOf, gatheringInto, type Subrequest } from '../../core/http/messages.js';
import { isRetryable } from '../../core/http/retry.js';
import type { Resources } from '../../core/records.js';

const CACHE_BYTES = 64 * 2 ** 20;
const ENTRY_BYTES = 1024;
/** These say who asks and from where, and select no other content. */
const UNKEYED = new Set(['cookie', 'referer', 'origin']);

/** What a page asks for. */
export interface Wanted
  extends Required<Pick<Subrequest, 'method' | 'headers' | 'isCrossSite' | 'signal'>>,
    Pick<Subrequest, 'body'> {
  url: string;
  /** That of the page. */
  origin: string;
  /** A script or a style sheet. Anything else is data. */
  isCode: boolean;
}

export interface Loaded {
  answer: Answer;
  body: Buffer;
  /** Later pages get the same. */
  isKept: boolean;
}

export interface Loading {
  /** Resolves when it no longer waits for its turn. */
  started: Promise<void>;
  loaded: Promise<Loaded>;
}

/** As a browser would judge it. An answer that says nothing of its age may differ for each page. */
function isCacheable({ headers }: Answer): boolean {
  const control = String(headers['cache-control'] ?? '');
  if (/no-store|no-cache|max-age=0/i.test(control)) return false;
  return /max-age/i.test(control) || headers['last-modified'] !== undefined;
}

/** Requests what pages load. Code is fetched once for all pages of an origin, and so is data that may be cached. */
export class ResourceLoader {
  readonly #maxBytes: number;
  readonly #kept = new LRUCache<string, Loading>({ maxSize: CACHE_BYTES });
  /** Code that is on its way. It outlives the page that asked first. */
  readonly #shared = new Map<string, Loading>();

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  load(wanted: Wanted, resources: Pick<Resources, 'request'>): Loading {
    const { origin, url, method, headers, isCode } = wanted;
    const key = JSON.stringify([origin, method, url, Object.entries(headers).filter(([name]) => !UNKEYED.has(name))]);
    const known = this.#kept.get(key) ?? this.#shared.get(key);
    if (known) return known;
    const loading = this.#request(wanted, resources);
    if (isCode) this.#shared.set(key, loading);
    void loading.loaded.then(({ body, isKept }) => {
      this.#shared.delete(key);
      if (isKept) this.#kept.set(key, loading, { size: ENTRY_BYTES + key.length + body.length });
    });
    return loading;
  }

  #request(
    { url, method, headers, body, isCrossSite, signal, isCode }: Wanted,
    resources: Pick<Resources, 'request'>,
  ): Loading {
    let onStart!: () => void;
    const started = new Promise<void>((resolve) => (onStart = resolve));
    const loaded = new Promise<Loaded>((resolve) => {
      const chunks: Buffer[] = [];
      resources.request(url, {
        purpose: 'resource',
        method,
        headers,
        body,
        isCrossSite,
        signal: isCode ? undefined : signal,
        maxBytes: this.#maxBytes,
        onStart,
        // The browser follows a redirect itself, and so knows whose answer it gets.
        mayFollow: () => false,
        open: gatheringInto(chunks),
        finish(_, given) {
          onStart();
          const answer = given.isCut
            ? bareAnswer('failed', 'too-large')
            : { ...given, parts: null, transcript: undefined };
          const isLasting =
            !isRetryable(answer) && !isLost(answer) && !['cancelled', 'dropped'].includes(answer.reason!);
          const isKept = method === 'GET' && isLasting && (isCode || isCacheable(answer));
          resolve({
            answer,
            body: answer.outcome === 'ok' ? Buffer.concat(chunks.splice(0)) : (bodyOf(given) ?? Buffer.alloc(0)),
            isKept,
          });
        },
      });
    });
    return { started, loaded };
  }
}
