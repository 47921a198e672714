import { forbidsIndexing } from '../../core/facts/directives.js';
import { label } from '../../core/facts/label.js';
import type { PageFacts } from '../../core/facts/names.js';
import { headerLinks, refreshTarget } from '../../core/http/header-links.js';
import { comparable, fileForm } from '../../core/url/names.js';
import { resolveHeaderLink } from '../../core/url/resolve-link.js';
import type { Fact, Tag } from './fact.js';
import { OWN_TEXT_TAGS, ownText } from './own-text.js';

const HEADING = /^h[1-6]$/;

/** Chinese and Japanese put no space between words, so each of their characters counts as one. */
function wordsIn(text: string): number {
  let count = 0;
  let wasSpace = true;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const isSpace = code <= 0x20 || code === 0xa0;
    const isUnspaced = code >= 0x2e80 && code < 0xa000;
    if ((wasSpace || isUnspaced) && !isSpace) count++;
    wasSpace = isSpace || isUnspaced;
  }
  return count;
}

export const facts: Fact<PageFacts> = {
  tags: {
    ...OWN_TEXT_TAGS,
    html: { lang: true },
    body: true,
    meta: { name: ['robots', 'googlebot', 'description'], 'http-equiv': ['refresh'] },
    link: { rel: ['canonical'] },
    h1: true,
  },
  headers: ['link', 'refresh', 'x-robots-tag'],
  readsText: true,
  collector() {
    const found = { canonical: '', description: '', h1: '', lang: '', refreshes: false };
    const robots: string[] = [];
    const own = ownText();
    const forGoogle: string[] = [];
    // A search engine takes a canonical URL only from the head.
    let isInBody = false;

    function readMeta(tag: Tag): void {
      const [name, content = ''] = [tag.attribute('name')?.trim().toLowerCase(), tag.attribute('content')];
      if (name === 'robots') robots.push(content);
      if (name === 'googlebot') forGoogle.push(`googlebot: ${content}`);
      if (name === 'description') found.description ||= label(content);
      if (tag.attribute('http-equiv')?.toLowerCase() === 'refresh' && !tag.isInNoscript)
        found.refreshes ||= refreshTarget(content) !== null;
    }

    return {
      startTag(tag) {
        const { name } = tag;
        own.startTag(tag);
        isInBody ||= name === 'body';
        if (HEADING.test(name)) {
          found.h1 = found.h1.trimStart();
          this.isListening = name === 'h1' && found.h1 === '';
        } else if (name === 'img') found.h1 += ` ${tag.attribute('alt') ?? ''} `;
        else if (name === 'html') found.lang ||= label(tag.attribute('lang') ?? '');
        else if (name === 'meta') readMeta(tag);
        else if (name === 'link' && !isInBody && /(?:^|\s)canonical(?:\s|$)/i.test(tag.attribute('rel') ?? ''))
          found.canonical ||= tag.attribute('href') ?? '';
      },
      endTag(name) {
        own.endTag(name);
        if (HEADING.test(name)) this.isListening = false;
      },
      text(text, isInNoscript) {
        if (isInNoscript) return;
        own.text(text, false);
        isInBody ||= /\S/.test(text);
        if (this.isListening) found.h1 += text;
      },
      value(page) {
        const inHeader = headerLinks(page.header('link')).find(({ rels }) => rels.includes('canonical'))?.href;
        const canonical =
          (inHeader ? resolveHeaderLink(inHeader, page.url) : found.canonical && page.resolve(found.canonical)) ?? '';
        const formOf = page.isFile ? fileForm : comparable;
        const directives = [page.header('x-robots-tag'), ...robots, ...forGoogle];
        const leadsOn = found.refreshes || refreshTarget(page.header('refresh')) !== null;
        return {
          indexable:
            !directives.some(forbidsIndexing) && !leadsOn && formOf(canonical || page.url) === formOf(page.url),
          canonical,
          robots: label(directives.filter(Boolean).join(', ')),
          description: found.description,
          h1: label(found.h1),
          lang: found.lang,
          words: wordsIn(own.value()),
          bytes: page.body.length,
        };
      },
    };
  },
};
