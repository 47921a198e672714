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

const BEFORE_TARGET =
  /^[\t\n\f\r ]*[\d.]+(?=[;,\t\n\f\r ])[\t\n\f\r ]*[;,]?[\t\n\f\r ]*(?:url[\t\n\f\r ]*=[\t\n\f\r ]*)?/i;

/** The target of a `Refresh` header, or of its meta tag, by the HTML standard's steps. Null when it only reloads. */
export function refreshTarget(content: string): string | null {
  const start = BEFORE_TARGET.exec(content)?.[0].length;
  if (start === undefined || start === content.length) return null;
  const quote = content[start]!;
  return quote === '"' || quote === "'" ? content.slice(start + 1).split(quote, 1)[0]! : content.slice(start);
}
