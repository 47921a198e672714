// Splits text into words, as numbers. A site's text is read twice, so this makes no string for a word.

const [NONE, LETTER, HIRAGANA, KATAKANA, HAN] = [0, 1, 2, 3, 4];
const DOT = 0x2e;
const kinds = new Uint8Array(0x10000).fill(255);
const smallForms = new Uint16Array(0x10000);

function kindOf(code: number): number {
  if (kinds[code] !== 255) return kinds[code]!;
  const character = String.fromCharCode(code);
  const scripts = [/\p{sc=Hiragana}/u, /[\p{sc=Katakana}ー]/u, /[\p{sc=Han}\p{sc=Thai}]/u].findIndex((it) =>
    it.test(character),
  );
  smallForms[code] = character.toLowerCase().charCodeAt(0);
  return (kinds[code] = scripts >= 0 ? HIRAGANA + scripts : /[\p{L}\p{M}\p{N}_]/u.test(character) ? LETTER : NONE);
}

/** The length of a word less the ending of a plural or, in German, of a case. */
function stemLength(text: string, start: number, end: number, isGerman: boolean): number {
  const length = end - start;
  if (length < 4) return length;
  const [last, before] = [text[end - 1]!, text[end - 2]!];
  if (!isGerman) return last === 's' && before !== 's' ? length - 1 : length;
  if (length > 5 && before === 'e' && 'mnrs'.includes(last)) return length - 2;
  return length > 4 && 'ens'.includes(last) ? length - 1 : length;
}

/** The words of the last text that it has read. A dot inside a word belongs to it. Without spaces, each character is one. */
export class Words {
  count = 0;
  hashes = new Int32Array(1024);
  starts = new Int32Array(1024);
  ends = new Int32Array(1024);
  text = '';
  #isJapanese = false;

  read(text: string, lang: string): this {
    if (text.length > this.hashes.length)
      [this.hashes, this.starts, this.ends] = [0, 1, 2].map(() => new Int32Array(2 * text.length)) as [
        Int32Array<ArrayBuffer>,
        Int32Array<ArrayBuffer>,
        Int32Array<ArrayBuffer>,
      ];
    const { hashes, starts, ends } = this;
    const isGerman = lang === 'de';
    let count = 0;
    this.#isJapanese = lang === 'ja';
    for (let at = 0; at < text.length; ) {
      const start = at;
      const kind = kindOf(text.charCodeAt(at++));
      if (kind === NONE) continue;
      this.#isJapanese ||= kind === HIRAGANA;
      if (kind === LETTER)
        for (let code; at < text.length; at++)
          if (
            kindOf((code = text.charCodeAt(at))) !== LETTER &&
            !(code === DOT && at + 1 < text.length && kindOf(text.charCodeAt(at + 1)) === LETTER)
          )
            break;
      let hash = 0x811c9dc5;
      for (let place = start, end = start + stemLength(text, start, at, isGerman); place < end; place++)
        hash = Math.imul(hash ^ smallForms[text.charCodeAt(place)]!, 0x01000193);
      hashes[count] = hash ^ (hash >>> 15);
      starts[count] = start;
      ends[count++] = at;
    }
    [this.count, this.text] = [count, text];
    return this;
  }

  /** A phrase must not start or end here, between this word and the one before: both are parts of one Japanese noun. */
  isInsideNoun(word: number): boolean {
    if (!this.#isJapanese || word === 0 || word === this.count || this.ends[word - 1] !== this.starts[word])
      return false;
    const kind = this.#kindAt(word);
    return kind >= KATAKANA && kind === this.#kindAt(word - 1);
  }

  /** In Japanese these are the particles and endings. */
  isHiragana(word: number): boolean {
    return this.#kindAt(word) === HIRAGANA;
  }

  isUnspaced(word: number): boolean {
    return this.#kindAt(word) >= HIRAGANA && this.#kindAt(word) <= HAN;
  }

  /** Only a space, a hyphen or the like stands between this word and the one before. */
  isJoined(word: number): boolean {
    const [start, end] = [this.ends[word - 1]!, this.starts[word]!];
    return (
      start === end ||
      (end === start + 1 && this.text[start] === ' ') ||
      /^(?:\s+|[-‑'’/:]{1,3}| & )$/.test(this.text.slice(start, end))
    );
  }

  #kindAt(word: number): number {
    return kinds[this.text.charCodeAt(this.starts[word]!)]!;
  }
}
