import { forbidsIndexing } from '../../core/facts/directives.js';
import type { Prose } from '../../core/facts/prose.js';
import { requireNow } from '../../core/files/package-files.js';
import { refreshTarget } from '../../core/http/header-links.js';
import { withoutAnchor } from '../../core/url/names.js';
import type { Fact, PageContext } from './fact.js';

const load = (): typeof import('../content/convert.js') => requireNow('./extract/content/convert.js');

function proseOf(page: PageContext): Prose {
  const { meta, lang = '', canonical } = page.tree;
  const urls = new Map<string, string | null>();
  function resolve(href: string): string | null {
    const path = withoutAnchor(href);
    if (!urls.has(path)) urls.set(path, page.resolve(path));
    const url = urls.get(path)!;
    return url && url + href.slice(path.length).replace(/[\t\n\r]/g, '');
  }
  const directives = [
    page.header('x-robots-tag'),
    meta.get('robots') ?? '',
    `googlebot: ${meta.get('googlebot') ?? ''}`,
  ];
  return {
    ...load().proseOf(page.tree, page.options, resolve),
    lang: lang
      .trim()
      .toLowerCase()
      .replace(/[-_].*/, ''),
    isListed: !directives.some(forbidsIndexing) && refreshTarget(meta.get('refresh') ?? '') === null,
    canonical: (canonical && page.resolve(canonical)) ?? '',
  };
}

export const prose: Fact<Prose> = {
  tags: {},
  headers: ['x-robots-tag'],
  readsTree: true,
  readsLines: true,
  isSlow: true,
  isDispensable: true,
  load,
  collector: () => ({ value: proseOf }),
};
