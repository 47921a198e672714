import type { Resolved, SitePage } from '../site-pages.js';
import { type Check, needsAudit, whyNotCanonical } from './check.js';

const CODE = /^([a-z]{2,3})(?:-[a-z]{4})?(?:-([a-z]{2}|\d{3}))?$/i;

let names: Record<'language' | 'region', Intl.DisplayNames> | undefined;

function isLanguageCode(code: string): boolean {
  const [, language, region] = CODE.exec(code) ?? [];
  if (language === undefined) return code.toLowerCase() === 'x-default';
  const namesOf = (type: 'language' | 'region'): Intl.DisplayNames =>
    new Intl.DisplayNames('en', { type, fallback: 'none' });
  names ??= { language: namesOf('language'), region: namesOf('region') };
  if (!names.language.of(language)) return false;
  // Unicode reads UK as GB, and search engines do not.
  return region === undefined || (region.toUpperCase() !== 'UK' && names.region.of(region.toUpperCase()) !== undefined);
}

function alternatesOf({ pointers }: SitePage): Resolved[] {
  return pointers.filter(({ role }) => role === 'hreflang');
}

export const badHreflang: Check = {
  heading: 'Bad hreflang links',
  advice: 'Give each translation a valid code and a working URL, and have it link back.',
  lacks: needsAudit,
  ofOccurrence(occurrence, site) {
    const { role, note: code, url, page, target } = occurrence;
    if (role !== 'hreflang') return null;
    if (!isLanguageCode(code)) return `"${code}" is no language code, such as en, en-GB or x-default`;
    if (!site.isIndexable(page!) && target?.verdict !== 'broken') return null;
    const first = alternatesOf(page!).find(({ note }) => note.toLowerCase() === code.toLowerCase());
    if (url !== null && first?.url && first.url !== url) return `the page also names ${first.url} for ${code}`;
    const other = target?.page;
    const linksBack = (): boolean =>
      alternatesOf(other!).some((back) => back.url !== null && site.targetOf(back.url).page === page);
    return whyNotCanonical(occurrence, site) ?? (other && !linksBack() && 'that page has no hreflang link back');
  },
};
