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
  /** The language of an `hreflang`, or `NO_ALT`. */
  note: string;
  /** The URL, where it depends on the page's charset. */
  url: string;
}

export const NO_ALT = 'no-alt';

/** A site has millions of references. One string for those of a page takes a fraction of the memory and the time. */
export interface ReferenceList {
  base: string;
  packed: string;
}

const SEPARATORS = /[\t\n\r]/g;

export function packReference(role: Role, line: number, href: string, note = '', url = ''): string {
  const more = note || url ? `\t${note.replace(SEPARATORS, ' ')}\t${url}` : '';
  return `${role}\t${line}\t${href.replace(SEPARATORS, '')}${more}\n`;
}

const ANY = /(\w+)\t(\d+)\t([^\t\n]*)(?:\t([^\t\n]*)\t([^\n]*))?\n/g;
const NO_LINK = new RegExp(`(?<![^\\n])(?!link)${ANY.source}`, 'g');

export function unpackReferences({ packed }: ReferenceList, which: 'all' | 'no links' = 'all'): Reference[] {
  const pattern = which === 'all' ? ANY : NO_LINK;
  const references: Reference[] = [];
  for (let cells; (cells = pattern.exec(packed)); ) {
    const [role, line, href] = [cells[1] as Role, Number(cells[2]), cells[3]!];
    references.push({ role, line, href, note: cells[4] ?? '', url: cells[5] ?? '' });
  }
  return references;
}
