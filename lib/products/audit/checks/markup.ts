// What a page lacks, or shares with another.
import { NO_ALT } from '../../../core/facts/reference-list.js';
import { alikePages, shareOnlyTemplate } from '../alike-pages.js';
import type { SitePage } from '../site-pages.js';
import { type Check, missing, repeated, needsAudit, type PageFault, areTranslations } from './check.js';

export const missingTitle: Check = {
  heading: 'Missing titles',
  advice: 'Give each page a title that says what it is.',
  ofSite: missing('title', (page) => page.title),
};

export const duplicateTitle: Check = {
  heading: 'Repeated titles',
  advice: 'Give each page a title of its own.',
  ofSite: repeated('title', (page) => page.title),
};

export const missingDescription: Check = {
  heading: 'Missing descriptions',
  advice: 'Add a meta description, which search engines show under the title.',
  lacks: needsAudit,
  ofSite: missing('description', (page) => page.facts!.description),
};

export const duplicateDescription: Check = {
  heading: 'Repeated descriptions',
  advice: 'Give each page a description of its own.',
  lacks: needsAudit,
  ofSite: repeated('description', (page) => page.facts!.description),
};

export const missingH1: Check = {
  heading: 'Missing headings',
  advice: 'Give each page a main heading.',
  lacks: needsAudit,
  ofSite: missing('h1 with text', (page) => page.facts!.h1),
};

export const missingAlt: Check = {
  heading: 'Images without alt text',
  advice: 'Describe the image in alt, or set alt="" if it is decoration.',
  lacks: needsAudit,
  ofOccurrence: ({ role, note }) => role === 'asset' && note === NO_ALT && 'the image has no alt attribute',
};

export const duplicatePage: Check = {
  heading: 'Duplicate pages',
  advice: 'Name one of the pages as canonical, or redirect the others to it.',
  *ofSite(site) {
    const pages = site.pages.filter((page) => site.isMeantForSearch(page));
    for (const [original, ...copies] of alikePages(
      pages,
      (a, b) => !areTranslations(a, b, site) && !shareOnlyTemplate(a, b, site.template),
    )) {
      const subject = `${copies.length + 1} pages have the same or nearly the same text as ${original.url}`;
      const fault = (referrer: SitePage, { url, hash }: SitePage): PageFault => {
        const cause = hash !== '' && hash === referrer.hash ? 'the same bytes' : 'the same or nearly the same text';
        return { referrer, target: url, cause: `it has ${cause}, and no canonical URL settles it`, subject };
      };
      yield fault(original, copies[0]!);
      for (const copy of copies) yield fault(copy, original);
    }
  },
};
