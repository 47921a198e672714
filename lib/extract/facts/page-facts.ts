import { forbidsIndexing } from '../../core/facts/directives.js';
import { label } from '../../core/facts/label.js';
import type { PageFacts } from '../../core/facts/names.js';
import { headerLinks, refreshTarget } from '../../core/http/header-links.js';
import { comparable, fileForm } from '../../core/url/names.js';
import { resolveHeaderLink } from '../../core/url/resolve-link.js';
import type { Fact, Tag } from './fact.js';

const HEADING = /^h[1-6]$/;

function wordsIn(text: string): number {
  let count = 0;
  let wasSpace = true;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isSpace = code <= 0x20 || code === 0xa0;
    if (wasSpace && !isSpace) count++;
    wasSpace = isSpace;
  }
  return count;
}

export const facts: Fact<PageFacts> = {
  tags: {
    html: { lang: true },
    meta: { name: ['robots', 'description'], 'http-equiv': ['refresh'] },
    link: { rel: ['canonical'] },
    h1: true,
  },
  headers: ['link', 'refresh', 'x-robots-tag'],
  readsText: true,
  collector() {
    const found = { canonical: '', description: '', h1: '', lang: '', refreshes: false };
    const robots: string[] = [];
    let visible = '';

    function readMeta(tag: Tag): void {
      const [name, content = ''] = [tag.attribute('name')?.trim().toLowerCase(), tag.attribute('content')];
      if (name === 'robots') robots.push(content);
      if (name === 'description') found.description ||= label(content);
      if (tag.attribute('http-equiv')?.toLowerCase() === 'refresh' && !tag.isInNoscript)
        found.refreshes ||= refreshTarget(content) !== null;
    }

    return {
      startTag(tag) {
        const { name } = tag;
        if (HEADING.test(name)) {
          found.h1 = found.h1.trimStart();
          this.isListening = name === 'h1' && found.h1 === '';
        } else if (name === 'img') found.h1 += ` ${tag.attribute('alt') ?? ''} `;
        else if (name === 'html') found.lang ||= label(tag.attribute('lang') ?? '');
        else if (name === 'meta') readMeta(tag);
        else if (name === 'link' && /(?:^|\s)canonical(?:\s|$)/i.test(tag.attribute('rel') ?? ''))
          found.canonical ||= tag.attribute('href') ?? '';
      },
      endTag(name) {
        if (HEADING.test(name)) this.isListening = false;
      },
      text(text, isInNoscript) {
        if (isInNoscript) return;
        visible += text;
        if (this.isListening) found.h1 += text;
      },
      value(page) {
        const inHeader = headerLinks(page.header('link')).find(({ rels }) => rels.includes('canonical'))?.href;
        const canonical =
          (inHeader ? resolveHeaderLink(inHeader, page.url) : found.canonical && page.resolve(found.canonical)) ?? '';
        const formOf = page.isFile ? fileForm : comparable;
        const directives = [page.header('x-robots-tag'), ...robots];
        const leadsOn = found.refreshes || refreshTarget(page.header('refresh')) !== null;
        return {
          indexable:
            !directives.some(forbidsIndexing) && !leadsOn && formOf(canonical || page.url) === formOf(page.url),
          canonical,
          robots: label(directives.filter(Boolean).join(', ')),
          description: found.description,
          h1: label(found.h1),
          lang: found.lang,
          words: wordsIn(visible),
          bytes: page.body.length,
        };
      },
    };
  },
};
