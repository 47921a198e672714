export function escapedXml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Undoes `escapedXml`, and no other escape. */
export function unescapedXml(text: string): string {
  return text.replace(/&#(\d\d);/g, (_, code: string) => String.fromCharCode(Number(code)));
}
