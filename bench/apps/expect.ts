import type { App } from './start.js';

/** A line of `--ndjson`. A peer prints pages only, and no outcome. */
interface Line {
  url: string;
  title: string;
  outcome?: string;
  redirectTo?: string | null;
}

const SHOWN = 5;

/** Throws unless the lines of JSON are the app's routes, each once and with its title. */
export function expectRoutes(who: string, ndjson: string, { seed, titles }: App): void {
  const lines = ndjson.split('\n').flatMap((line) => (line ? [JSON.parse(line) as Line] : []));
  const missing = new Set(titles.keys());
  const faults: string[] = [];
  for (const { url, title, outcome = 'ok', redirectTo } of lines) {
    // A hash router moves the bare seed to its first route.
    if (url === seed && redirectTo === `${seed}#/`) continue;
    if (!missing.delete(url)) faults.push(`${url} ${titles.has(url) ? 'came twice' : 'is no route'}`);
    else if (outcome !== 'ok') faults.push(`${url} has the outcome ${outcome}`);
    else if (title !== titles.get(url)) faults.push(`${url} has the title '${title}'`);
  }
  for (const url of missing) faults.push(`${url} is missing`);
  if (faults.length > 0) throw new Error(`${who}: ${faults.slice(0, SHOWN).join('; ')} (${faults.length} in all)`);
}
