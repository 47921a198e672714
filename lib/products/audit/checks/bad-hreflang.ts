import { IN_BODY } from '../../../core/facts/reference-list.js';
import type { Resolved, SitePage } from '../site-pages.js';
import { type Check, needsAudit, whyNotCanonical } from './check.js';

/** Google takes only ISO 639-1 for the language, and ISO 3166-1 alpha-2 for the region. So `eng` and `es-419` are no codes. */
const CODE = /^([a-z]{2})(?:-[a-z]{4})?(?:-([a-z]{2}))?$/i;
/** Unicode knows these, but they are only reserved, or are for private use. */
const NO_COUNTRY = /^(?:EU|EZ|QO|UK|UN|XA|XB|ZZ)$/i;

let names: Record<'language' | 'region', Intl.DisplayNames> | undefined;

function isLanguageCode(code: string): boolean {
  const [, language, region] = CODE.exec(code) ?? [];
  if (language === undefined) return code.toLowerCase() === 'x-default';
  const namesOf = (type: 'language' | 'region'): Intl.DisplayNames =>
    new Intl.DisplayNames('en', { type, fallback: 'none' });
  names ??= { language: namesOf('language'), region: namesOf('region') };
  if (!names.language.of(language)) return false;
  return region === undefined || (!NO_COUNTRY.test(region) && names.region.of(region.toUpperCase()) !== undefined);
}

function alternatesOf({ pointers }: SitePage): Resolved[] {
  return pointers.filter(({ role }) => role === 'hreflang');
}

export const badHreflang: Check = {
  heading: 'Bad hreflang links',
  advice: 'Give each translation a valid code and a working URL, and have it link back.',
  lacks: needsAudit,
  ofOccurrence(occurrence, site) {
    const { role, note: code, href, url, page, target } = occurrence;
    if (role !== 'hreflang') return null;
    if (code.startsWith(IN_BODY)) return 'it stands outside the head, where search engines ignore it';
    if (!isLanguageCode(code)) return `"${code}" is no language code, such as en, en-GB or x-default`;
    if (url !== null && !/^\s*https?:\/\//i.test(href)) return 'it has to be a whole URL, with http:// or https://';
    if (!site.isMeantForSearch(page!) && target?.verdict !== 'broken') return null;
    const first = alternatesOf(page!).find(({ note }) => note.toLowerCase() === code.toLowerCase());
    if (url !== null && first?.url && first.url !== url) return `the page also names ${first.url} for ${code}`;
    const other = target?.page;
    const linksBack = (): boolean =>
      alternatesOf(other!).some((back) => back.url !== null && site.targetOf(back.url).page === page);
    return whyNotCanonical(occurrence, site) ?? (other && !linksBack() && 'that page has no hreflang link back');
  },
};
