const BEFORE_TARGET =
  /^[\t\n\f\r ]*[\d.]+(?=[;,\t\n\f\r ])[\t\n\f\r ]*[;,]?[\t\n\f\r ]*(?:url[\t\n\f\r ]*=[\t\n\f\r ]*)?/i;

/** The target of a `Refresh` header, or of its meta tag, by the HTML standard's steps. Null when it only reloads. */
export function refreshTarget(content: string): string | null {
  const start = BEFORE_TARGET.exec(content)?.[0].length;
  if (start === undefined || start === content.length) return null;
  const quote = content[start]!;
  return quote === '"' || quote === "'" ? content.slice(start + 1).split(quote, 1)[0]! : content.slice(start);
}
