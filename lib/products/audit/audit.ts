import { join, relative, sep } from 'node:path';
import { derived } from '../../core/collections/lists.js';
import { detached } from '../../core/collections/memory.js';
import { FINDING_KINDS, type FindingKind, parseIgnored } from '../../core/options/finding-kinds.js';
import { listOf } from '../../core/options/rules.js';
import { withoutControls, withoutPasswords } from '../../core/printable.js';
import type { Folders } from '../../core/url/folder.js';
import { encodedFragment } from '../../core/url/resolve-link.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { isAsset } from '../../frontier/checks/reference-urls.js';
import { judgedFragment } from './checks/broken-fragment.js';
import type { Check, PageFault } from './checks/check.js';
import { CHECKS } from './checks/list.js';
import { type Finding, type FindingGroup, groupsOf } from './finding.js';
import { eachOccurrence, type Occurrence } from './occurrences.js';
import { Site } from './site.js';
import type { Referrer } from './site-pages.js';

/** A page can make an href of megabytes. */
const MAX_TEXT_LENGTH = 2048;

/** How many occurrences were judged, and how many were not. */
export interface Coverage {
  links: number;
  assets: number;
  fragments: number;
  /** The options kept them from being asked for. */
  leftOut: number;
  /** Their targets are no pages of the crawl, or they are routes. */
  unjudgedFragments: number;
  /** Findings that `ignore` dropped. */
  ignored: number;
}

export interface Audit {
  site: Site;
  groups: FindingGroup[];
  coverage: Coverage;
  /** The checks that could not be made, each with what the crawl lacks. */
  skipped: Map<FindingKind, string>;
}

/** Text from a page, fit for any output. */
function shown(text: string): string {
  return withoutPasswords(withoutControls(text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text));
}

function cover(coverage: Coverage, occurrence: Occurrence): void {
  const { referrer, role, target, fragment } = occurrence;
  if (!target || referrer.url === '') return;
  if (target.verdict === 'left out') coverage.leftOut++;
  else if (target.verdict !== 'unchecked' && target.verdict !== 'incomplete')
    coverage[isAsset(role) ? 'assets' : 'links']++;
  if (fragment && target.verdict === 'good' && !isAsset(role))
    coverage[judgedFragment(occurrence) === null ? 'unjudgedFragments' : 'fragments']++;
}

export function fileFinder(folders: Folders): (referrer: Pick<Referrer, 'url' | 'file'>) => string {
  let last = { url: '', file: '' };
  return ({ url, file }) => {
    const folder = url === last.url ? undefined : folders.at(url);
    if (folder) {
      const found = folder.find(url);
      const path = join(folder.path, file ?? (found.kind === 'file' ? found.path : folder.pathOf(url)));
      last = { url, file: withoutControls(relative('', path).replaceAll(sep, '/')) };
    }
    return url === last.url ? last.file : '';
  };
}

async function runChecks(crawl: FinishedCrawl): Promise<Audit> {
  const site = await Site.of(crawl);
  const coverage = { links: 0, assets: 0, fragments: 0, leftOut: 0, unjudgedFragments: 0, ignored: 0 };
  const ignored = listOf(site.options.ignore).map((text) => parseIgnored(text)!);
  const fileOf = fileFinder(site.folders);
  const findings: Finding[] = [];
  // Many findings have one cause, which is then one string.
  const texts = new Map<string, string>();
  function shared(text: string): string {
    if (texts.has(text)) return texts.get(text)!;
    // A part of a page's references would keep all of them in memory.
    const own = detached(shown(text));
    texts.set(own === text ? own : detached(text), own);
    return own;
  }
  function add(kind: FindingKind, fault: PageFault, href: string | null = null, line = 0, words = ''): void {
    const { url: page, stake } = fault.referrer;
    const [target, cause] = [shared(fault.target ?? ''), shared(fault.cause)];
    const matches = (pattern: RegExp | null): boolean => !pattern || pattern.test(page) || pattern.test(target);
    const subject = fault.subject === undefined ? cause : shared(fault.subject);
    if (ignored.some((rule) => rule.kind === kind && matches(rule.pattern))) coverage.ignored++;
    else
      findings.push({
        kind,
        page,
        target,
        href: href && shared(href),
        cause,
        code: fault.code ?? '',
        file: fileOf(fault.referrer),
        line: line || null,
        words: shared(words),
        stake,
        subject,
      });
  }

  const skipped = new Map<FindingKind, string>();
  const perOccurrence: { kind: FindingKind; causeOf: NonNullable<Check['ofOccurrence']> }[] = [];
  for (const kind of FINDING_KINDS) {
    const check = CHECKS[kind];
    const lack = check.lacks?.(site);
    if (lack) skipped.set(kind, lack);
    else for (const fault of check.ofSite?.(site) ?? []) add(kind, fault);
    if (!lack && check.ofOccurrence) perOccurrence.push({ kind, causeOf: check.ofOccurrence });
  }
  const perGoodLink = perOccurrence.filter(({ kind }) => CHECKS[kind].readsGoodLinks);
  await eachOccurrence(site, (occurrence) => {
    cover(coverage, occurrence);
    const { referrer, role, href, line, note, url, fragment, target } = occurrence;
    const isGoodLink =
      role === 'link' && target?.verdict === 'good' && target.page !== null && target.hops.length === 0;
    for (const { kind, causeOf } of isGoodLink ? perGoodLink : perOccurrence) {
      const cause = causeOf(occurrence, site);
      if (!cause) continue;
      const whole = url !== null && fragment ? `${url}#${encodedFragment(fragment)}` : (url ?? href);
      const code = target?.code && cause.includes(target.cause) ? target.code : '';
      const subject = CHECKS[kind].subjectOf?.(occurrence, whole) ?? url ?? href;
      add(kind, { referrer, target: whole, cause, code, subject }, href, line, role === 'link' ? note : '');
    }
  });
  return { site, groups: groupsOf(findings), coverage, skipped };
}

/** The one model behind `findings.csv`, `check`, the report and the local page. A crawl is audited once. */
export const auditOf = derived(runChecks);
