import { unescape } from 'node:querystring';
import { listAt } from '../../core/collections/lists.js';
import { requireNow } from '../../core/files/package-files.js';
import { withoutControls } from '../../core/printable.js';
import { fileForm, targetOf } from '../../core/url/names.js';
import type { Finding } from './finding.js';
import type { Site } from './site.js';
import { withSubPath } from './sub-path.js';

/** Comparing a name with more than this many would cost more than the hint is worth. */
const MOST_COMPARED = 20_000;

/** The candidate whose text is nearest, if a slip of the hand could explain the difference. Letter case costs nothing. */
function nearestOf(
  text: string,
  candidates: readonly string[],
  textOf: (it: string) => string,
  mostEdits: number,
): string | null {
  const { distance } = requireNow('fastest-levenshtein') as typeof import('fastest-levenshtein');
  const wanted = text.slice(0, 256).toLowerCase();
  let best: string | null = null;
  let least = mostEdits + 1;
  for (const candidate of candidates.slice(0, MOST_COMPARED)) {
    const other = textOf(candidate).toLowerCase();
    const edits = Math.abs(other.length - wanted.length) < least ? distance(wanted, other) : least;
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

const slipsIn = (name: string): number => (name.length < 3 ? 0 : name.length < 5 ? 1 : name.length < 12 ? 2 : 3);

/** A URL's folder and its last name, which are the same for `/a`, `/a/` and `/a.html`. */
function placeOf(url: string): [folder: string, name: string] {
  const path = fileForm(url).replace(/\/$/, '');
  const cut = path.lastIndexOf('/') + 1;
  return [path.slice(0, cut), path.slice(cut)];
}

/** Returns the function that guesses what a broken link was meant to be. */
export function nearMisses(site: Site): (finding: Finding) => string | null {
  const [byFolder, byName] = [new Map<string, string[]>(), new Map<string, string[]>()];
  function index(): void {
    const files = site.folders.all.flatMap((folder) =>
      Array.from(folder.listings.files(), (path) => folder.urlOf(path)),
    );
    const answered = [...site.rows, ...site.resources].filter(
      (it) => !('isHtml' in it && it.isHtml) && it.outcome !== 'redirect' && site.verdictOn(it) === 'good',
    );
    for (const url of new Set([...files.sort(), ...[...site.pages, ...answered].map((it) => it.url)])) {
      const [folder, name] = placeOf(url);
      listAt(byFolder, folder).push(url);
      listAt(byName, name.toLowerCase()).push(url);
    }
  }

  function nearUrl(url: string): string | null {
    if (byFolder.size === 0) index();
    const [folder, name] = placeOf(url);
    const others = (urls: string[] = []): string[] => urls.filter((other) => other !== url);
    const namesakes = others(byName.get(name.toLowerCase()));
    return (
      nearestOf(url, namesakes, String, 0) ??
      nearestOf(
        name,
        others(byFolder.get(folder)),
        (other) => placeOf(other)[1],
        slipsIn(name.replace(/\.\w+$/, '')),
      ) ??
      nearestOf(url, namesakes, String, namesakes.length === 1 ? Infinity : 3)
    );
  }

  return ({ kind, target }) => {
    const [url, fragment = ''] = target.split(/#(.*)/s) as [string, string?];
    const meant = /^https?:/.test(url) && (kind === 'broken-link' || kind === 'broken-asset') && withSubPath(url, site);
    if (meant) return targetOf(meant);
    if (kind === 'broken-link' || kind === 'broken-asset')
      return site.isInScope(url) && site.targetOf(url, 'asset').hops.length === 0 ? nearUrl(url) : null;
    const ids = kind === 'broken-fragment' ? site.targetOf(url).page?.ids : null;
    const name = unescape(fragment);
    const id = ids ? nearestOf(name, ids.split('\n'), String, slipsIn(name)) : null;
    return id && `#${withoutControls(id)}`;
  };
}
