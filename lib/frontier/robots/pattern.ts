/** A path and query in the two spellings that patterns are compared with. */
export interface Target {
  plain: string;
  /** With `:` and `/` escaped in the query, where RFC 9309 takes both spellings for the same. */
  escapedQuery: string;
}

const UNRESERVED = /[\w.~-]/;
/** Up to this length a native search costs a constant for each character. */
const SHORT_PIECE = 16;

function escaped(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

/** One spelling for each path: unreserved characters bare, and what a URL parser may escape escaped. */
function normalised(bytes: string): string {
  return bytes.replace(/%([\da-f]{2})|[^\w.~:/?[\]@!&()+,;=*-]/gi, (match, hex: string | undefined) => {
    const character = hex === undefined ? match : String.fromCharCode(Number.parseInt(hex, 16));
    return UNRESERVED.test(character) ? character : escaped(character);
  });
}

function withEscapedQuery(text: string): string {
  const start = text.indexOf('?');
  return start < 0 ? text : text.slice(0, start) + text.slice(start).replace(/[:/]/g, escaped);
}

export function matchTarget(pathAndQuery: string): Target {
  const plain = normalised(pathAndQuery).replaceAll('*', '%2A');
  return { plain, escapedQuery: withEscapedQuery(plain) };
}

/** A path pattern of robots.txt, given as its bytes. */
export class Pattern {
  /** The longest matching pattern decides. */
  readonly length: number;
  /** The literal stretches between wildcards. */
  readonly #pieces: string[];
  readonly #isAnchored: boolean;
  readonly #hasQuery: boolean;

  constructor(bytes: string) {
    this.#isAnchored = bytes.endsWith('$');
    const text = normalised(this.#isAnchored ? bytes.slice(0, -1) : bytes);
    this.length = text.length + Number(this.#isAnchored);
    this.#hasQuery = text.includes('?');
    this.#pieces = withEscapedQuery(text).split(/\*+/);
  }

  /** Taking each piece at its first occurrence never has to be undone, so one pass over the target is enough. */
  matches(target: Target): boolean {
    const text = this.#hasQuery ? target.escapedQuery : target.plain;
    const pieces = this.#pieces;
    if (pieces[0]!.length > text.length || !text.startsWith(pieces[0]!)) return false;
    let at = pieces[0]!.length;
    if (pieces.length === 1) return !this.#isAnchored || at === text.length;
    for (let index = 1; index < pieces.length; index++) {
      const piece = pieces[index]!;
      if (piece.length > text.length - at) return false;
      if (this.#isAnchored && index === pieces.length - 1) return text.endsWith(piece);
      const found = piece.length <= SHORT_PIECE ? text.indexOf(piece, at) : linearIndexOf(text, piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return true;
  }
}

/** Knuth-Morris-Pratt. `indexOf` can take the product of the two lengths. */
function linearIndexOf(text: string, piece: string, from: number): number {
  const borders = [0];
  const extended = (matched: number, character: string | undefined): number => {
    while (matched > 0 && piece[matched] !== character) matched = borders[matched - 1]!;
    return matched + Number(piece[matched] === character);
  };
  for (let at = 1; at < piece.length; at++) borders.push(extended(borders[at - 1]!, piece[at]));
  for (let at = from, matched = 0; at < text.length; at++) {
    matched = extended(matched, text[at]);
    if (matched === piece.length) return at + 1 - matched;
  }
  return -1;
}
