// Reads one tag as the HTML tokeniser does. A page has thousands, so this goes by character, and makes each name only once.
import type { Attribute } from '../parse/page-reader.js';

const [SLASH, EQUALS, GREATER, QUOTE, APOSTROPHE] = [0x2f, 0x3d, 0x3e, 0x22, 0x27];
const [SPACE, ENDS_NAME, ENDS_ATTRIBUTE_NAME] = [1, 2, 4];
const KINDS = new Uint8Array(256);
for (const character of '\t\n\f\r ') KINDS[character.charCodeAt(0)] = SPACE | ENDS_NAME | ENDS_ATTRIBUTE_NAME;
KINDS[SLASH] = KINDS[GREATER] = ENDS_NAME | ENDS_ATTRIBUTE_NAME;
KINDS[EQUALS] = ENDS_ATTRIBUTE_NAME;

const SLOTS = 1024;
const LONGEST_KEPT = 32;
const written = Array<string>(SLOTS).fill('');
const names = Array<string>(SLOTS).fill('');
const NO_ATTRIBUTES: Attribute[] = [];

/** The last tag that was read. */
export class TagReader {
  name = '';
  attributes = NO_ATTRIBUTES;
  isSelfClosing = false;
  /** The position after what was read last. */
  end = 0;

  /** `bytes` and `html` are the same piece of the page, and `start` is the place of the tag's name in them. */
  readName(bytes: Uint8Array, html: string, start: number): void {
    this.name = this.#nameAt(bytes, html, start, ENDS_NAME);
  }

  /** Goes on to the tag's end. False if the piece ends first. */
  readAttributes(bytes: Uint8Array, html: string): boolean {
    const { length } = html;
    this.attributes = NO_ATTRIBUTES;
    for (let at = this.end; ; ) {
      const gap = at;
      while (at < length && (bytes[at] === SLASH || KINDS[bytes[at]!]! & SPACE)) at++;
      if (at >= length) return false;
      if (bytes[at] === GREATER) {
        this.isSelfClosing = at > gap && bytes[at - 1] === SLASH;
        this.end = at + 1;
        return true;
      }
      const name = this.#nameAt(bytes, html, at, ENDS_ATTRIBUTE_NAME);
      let value = '';
      for (at = this.end; at < length && KINDS[bytes[at]!]! & SPACE; ) at++;
      if (at < length && bytes[at] === EQUALS) {
        for (at++; at < length && KINDS[bytes[at]!]! & SPACE; ) at++;
        const start = at;
        if (at < length && (bytes[at] === QUOTE || bytes[at] === APOSTROPHE)) {
          at = html.indexOf(bytes[at] === QUOTE ? '"' : "'", at + 1);
          if (at < 0) return false;
          value = html.slice(start + 1, at++);
        } else {
          while (at < length && bytes[at] !== GREATER && !(KINDS[bytes[at]!]! & SPACE)) at++;
          value = html.slice(start, at);
        }
      }
      if (this.attributes === NO_ATTRIBUTES) this.attributes = [{ name, value }];
      else this.attributes.push({ name, value });
    }
  }

  /** In lower case. Its first character may be any. */
  #nameAt(bytes: Uint8Array, html: string, start: number, ends: number): string {
    let at = start + 1;
    let hash = bytes[start]!;
    while (at < html.length && !(KINDS[bytes[at]!]! & ends)) hash = (Math.imul(hash, 33) + bytes[at++]!) | 0;
    this.end = at;
    const slot = hash & (SLOTS - 1);
    const known = written[slot]!;
    let same = known.length === at - start ? 0 : LONGEST_KEPT + 1;
    while (same < known.length && known.charCodeAt(same) === bytes[start + same]) same++;
    if (same === known.length) return names[slot]!;
    const name = html.slice(start, at);
    if (name.length > LONGEST_KEPT) return name.toLowerCase();
    // As a key a string becomes the one copy that V8 compares by address, and lets go of the page that it was cut from.
    [written[slot], names[slot]] = [name, name.toLowerCase()].map((it) => Object.keys({ [it]: 0 })[0]!) as [
      string,
      string,
    ];
    return names[slot];
  }
}
