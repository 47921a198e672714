export interface HeaderLink {
  href: string;
  /** In lower case. */
  rels: string[];
  hreflang: string | undefined;
}

const PART = /<([^<>]*)>|;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]*))/g;

/** The links of a `Link` header, by RFC 8288. */
export function headerLinks(header: string): HeaderLink[] {
  const links: HeaderLink[] = [];
  for (const [, href, name, quotedValue, value = quotedValue] of header.matchAll(PART)) {
    const last = links.at(-1);
    if (href !== undefined) links.push({ href, rels: [], hreflang: undefined });
    else if (last && name!.toLowerCase() === 'rel') last.rels = value!.toLowerCase().split(/\s+/);
    else if (last && name!.toLowerCase() === 'hreflang') last.hreflang = value;
  }
  return links;
}
