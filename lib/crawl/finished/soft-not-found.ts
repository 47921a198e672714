// Some hosts answer 200 for what they do not have. A URL is missing there if it gets what a made-up URL got, in whatever language.
import { unescape } from 'node:querystring';
import { type Block, blocksOf, termSum } from '../../core/facts/fingerprint.js';
import type { PageSummary } from '../../core/http/messages.js';
import { fileForm, folderOf, originOf, targetOf, withoutQuery } from '../../core/url/names.js';
import type { Resource } from '../../store/resource.js';

/** A host serves these in the place of other pages. */
export const ERROR_PAGE = /\/(?:40[134]|50[0x])(?:\.html|\/)?$/;
/** A login may stand before pages that exist as well. */
const LOGIN = /log-?in|sign-?in|auth|sso/i;

/** A `shell` may yet be filled by scripts, which did not run. */
export type SoftAnswer = 'missing' | 'shell' | null;

export type Seen = Pick<PageSummary, 'title' | 'hash' | 'fingerprint'> & { url: string };

/** What a page may say of its own URL, as the share that this has in a block's `bag`. */
function echoesOf(url: string, probeUrl: string): number[] {
  const target = url.slice(url.startsWith(folderOf(probeUrl)) ? folderOf(probeUrl).length : originOf(url).length + 1);
  const path = withoutQuery(target).replace(/\/$/, '');
  const name = path.slice(path.lastIndexOf('/') + 1);
  return [target, path, name, name.replace(/\.\w+$/, '')].flatMap((form) => [form, unescape(form)]).map(termSum);
}

/** The blocks of a probe that a page lacks, and how many of the page's are left over. */
function difference(probe: Seen, page: Seen): { lacking: Block[]; extra: number } {
  const left = new Map<number, number>();
  for (const { bag } of blocksOf(page.fingerprint) ?? []) left.set(bag, (left.get(bag) ?? 0) + 1);
  const take = (bag: number): boolean => Boolean(left.get(bag) && left.set(bag, left.get(bag)! - 1));
  const own = termSum(probe.url.slice(folderOf(probe.url).length));
  const shifts = echoesOf(page.url, probe.url).flatMap((echo) => [echo - own, 2 * (echo - own)]);
  const lacking = blocksOf(probe.fingerprint)!
    .filter(({ bag }) => !take(bag))
    .filter(({ bag }) => !shifts.some((shift) => take((bag + shift) | 0)));
  return { lacking, extra: [...left.values()].reduce((sum, count) => sum + count, 0) };
}

const plainPath = (url: string): string => fileForm(targetOf(url)).replace(/\/$/, '');

export class SoftNotFound {
  readonly #probes = new Map<string, Resource & { summary: PageSummary; volatile: Set<number> }>();

  constructor(resources: readonly Resource[]) {
    const probes = resources.filter(
      ({ kind, summary, hops }) => kind === 'probe' && summary && !LOGIN.test(targetOf(hops.at(-1) ?? 'http://a/')),
    );
    for (const probe of probes.toSorted((a, b) => (a.url < b.url ? -1 : 1))) {
      const first = this.#probes.get(originOf(probe.url));
      const seen = { ...probe.summary!, url: probe.url };
      if (!first) this.#probes.set(originOf(probe.url), { ...probe, summary: seen, volatile: new Set() });
      // A time, a request's number or a choice of posts differs between two answers.
      else
        for (const { bag } of difference({ ...first.summary, url: first.url }, seen).lacking) first.volatile.add(bag);
    }
  }

  /** Whether any host gave a page for a made-up URL. */
  get isNeeded(): boolean {
    return this.#probes.size > 0;
  }

  /** For a page that answered 200 at its own URL. The home page and the error page are what they are. */
  ofPage(page: Seen): SoftAnswer {
    const probe = this.#probes.get(originOf(page.url));
    if (!probe || probe.hops.length > 0 || this.#isRoot(page.url) || ERROR_PAGE.test(page.url)) return null;
    const { summary, volatile } = probe;
    const answer = summary.isShell ? 'shell' : 'missing';
    if (page.hash !== '' && page.hash === summary.hash) return answer;
    const blocks = blocksOf(summary.fingerprint)?.length ?? 0;
    const { lacking, extra } =
      blocks > 0
        ? difference({ ...summary, url: probe.url }, page)
        : { lacking: [], extra: blocksOf(page.fingerprint)?.length ?? 1 };
    if (lacking.some(({ bag }) => !volatile.has(bag)) || extra > volatile.size) return null;
    // What is left to go by may be no more than the template, so the titles have to agree as well.
    const isCertain = blocks > 0 && extra === 0 && lacking.length === 0;
    const titles = [summary, page].map(({ title }) => termSum(title));
    const own = termSum(probe.url.slice(folderOf(probe.url).length));
    const isSameTitle = [own, ...echoesOf(page.url, probe.url)].some(
      (echo) => ((titles[0]! - own + echo) | 0) === titles[1],
    );
    return isCertain || (isSameTitle && (blocks > volatile.size || summary.isShell)) ? answer : null;
  }

  /** For a URL whose first redirect had that status, and whose redirects end at `end`. */
  ofRedirect(url: string, status: number | null, end: string): SoftAnswer {
    const probe = this.#probes.get(originOf(url));
    const madeUpEnd = probe?.hops.at(-1);
    if (madeUpEnd === undefined || status !== probe!.redirectStatus || this.#isRoot(url)) return null;
    const isSameEnd = originOf(end) === originOf(madeUpEnd) && plainPath(end) === plainPath(madeUpEnd);
    return isSameEnd && plainPath(url) !== plainPath(end) ? (probe!.summary.isShell ? 'shell' : 'missing') : null;
  }

  #isRoot(url: string): boolean {
    const path = plainPath(url).replace(/\/index\.\w+$/, '');
    return path === '' || path === plainPath(folderOf(this.#probes.get(originOf(url))!.url));
  }
}
