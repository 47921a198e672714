import { counted } from '../../core/format.js';
import { evidenceOf } from '../../core/http/evidence.js';
import { type CrawlOptions, warn } from '../../core/options/options.js';
import type { Place, BodyFile } from './body-file.js';
import { type Capture, readCaptures } from './captures.js';

/** What stays in memory of a capture. */
export interface Stored extends Pick<Capture, 'url' | 'date' | 'result' | 'isCut'> {
  /** As JSON. */
  headers: Place | null;
  body: Place | null;
}

/** Reads the archives, keeps their bodies in a file, and gives each revisit the body of its original, from whichever file. */
export async function storeCaptures(
  paths: readonly string[],
  bodies: BodyFile,
  options: CrawlOptions,
): Promise<Stored[]> {
  const all: Stored[] = [];
  const originals = new Map<string, Stored>();
  const revisits = new Map<Stored, string[]>();
  for await (const { url, date, result, headers, body, isCut, isRevisit, keys } of readCaptures(paths, options)) {
    const stored: Stored = { url, date, result, isCut, headers: null, body: body && bodies.add(body) };
    if ((body ?? result.outcome === 'ok') && Object.keys(headers).length > 0)
      stored.headers = bodies.add(Buffer.from(JSON.stringify(headers)));
    // "Not modified" adds nothing to the earlier capture, which only has to be there.
    if (result.status !== 304) all.push(stored);
    if (result.status === 304) revisits.set(stored, [url]);
    else if (isRevisit && (result.outcome === 'ok' || result.reason === 'not-html')) revisits.set(stored, keys);
    else if (!isRevisit)
      for (const key of keys) if (worthOf(stored) >= worthOf(originals.get(key))) originals.set(key, stored);
  }

  const unresolved = new Set<Stored>();
  for (const [revisit, keys] of revisits) {
    const original = keys.map((key) => originals.get(key)).find((it) => it !== undefined);
    if (revisit.result.outcome === 'skipped') revisit.body = original?.body ?? null;
    else if (!original) unresolved.add(revisit);
    else if (!revisit.headers) Object.assign(revisit, original, { url: revisit.url, date: revisit.date });
    else if (original.result.outcome === 'ok' || original.result.outcome === 'skipped')
      Object.assign(revisit, { result: original.result, body: original.body, isCut: original.isCut });
    else unresolved.add(revisit);
  }
  if (unresolved.size > 0) {
    const [first] = unresolved;
    const what = `${counted(unresolved.size, 'revisit')} left out for want of the original, such as ${first!.url}`;
    warn(options, `${what}; name the earlier archives too`);
  }
  return all.filter((capture) => !unresolved.has(capture));
}

/** Of several captures of a URL, the one that is worth most stands for it. */
export function worthOf(capture: Stored | undefined): number {
  if (!capture) return 0;
  const { result, isCut } = capture;
  if (result.outcome === 'ok') return isCut ? 4 : 5;
  return evidenceOf(result) === 'none' ? 1 : result.outcome === 'failed' ? 2 : 3;
}
