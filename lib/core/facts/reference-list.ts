/**
 * What a page does with a URL. The crawl follows `link`, `refresh` and `frame`. A `related` link, such as a feed or the
 * source of a quotation, is only checked. `preview` is an image for other sites to show, and `listing` a sitemap's entry.
 */
export type Role =
  'link' | 'refresh' | 'frame' | 'related' | 'asset' | 'style' | 'preview' | 'canonical' | 'hreflang' | 'listing';

/** One place where a page, style sheet or sitemap names a URL. */
export interface Reference {
  role: Role;
  /** 0 for a header, or where it is not known. */
  line: number;
  /** As written, less the tabs and line breaks that a URL parser drops. */
  href: string;
  /** The words of a link, the language of an `hreflang`, or one of the marks below. */
  note: string;
  /** The URL, where it depends on the page's charset or on routes. */
  url: string;
}

export const NO_ALT = 'no-alt';
/** Of an asset that may rightly be HTML, such as an `object` or a prefetch. */
export const MAY_BE_PAGE = 'may-be-page';
/** Starts the note of a canonical URL or translation that stands outside the head. */
export const IN_BODY = 'in-body ';

/** A site has millions of references. One string for those of a page takes a fraction of the memory and the time. */
export interface ReferenceList {
  base: string;
  packed: string;
}

const SEPARATOR = /[\t\n\r]/;
const without = (text: string, standIn: string): string =>
  SEPARATOR.test(text) ? text.split(SEPARATOR).join(standIn) : text;

export function packReference(role: Role, line: number, href: string, note = '', url = ''): string {
  const more = note || url ? `\t${without(note, ' ')}\t${url}` : '';
  return `${role}\t${line}\t${without(href, '')}${more}\n`;
}

const LINK = 'link\t';

/** They are read without an array each, which would take as long again. */
export function unpackReferences({ packed }: ReferenceList, which: 'all' | 'no links' = 'all'): Reference[] {
  const references: Reference[] = [];
  for (let start = 0, end; (end = packed.indexOf('\n', start)) >= 0; start = end + 1) {
    const isLink = packed.startsWith(LINK, start);
    if (isLink && which === 'no links') continue;
    const role = isLink ? 'link' : (packed.slice(start, packed.indexOf('\t', start)) as Role);
    let [at, line] = [start + role.length + 1, 0];
    for (; packed[at] !== '\t'; at++) line = 10 * line + packed.charCodeAt(at) - 0x30;
    const reference = { role, line, href: packed.slice(at + 1, end), note: '', url: '' };
    const afterHref = reference.href.indexOf('\t');
    if (afterHref >= 0) {
      const cells = reference.href;
      const afterNote = cells.lastIndexOf('\t');
      reference.href = cells.slice(0, afterHref);
      reference.note = cells.slice(afterHref + 1, afterNote);
      reference.url = cells.slice(afterNote + 1);
    }
    references.push(reference);
  }
  return references;
}
