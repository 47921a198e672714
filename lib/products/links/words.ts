// Splits text into words, as numbers. A site's text is read twice, so this makes no string for a word.

/** The kinds of character. `prepare` gives Han and Thai the kind 4, which needs no name. */
const [NONE, LETTER, HIRAGANA, KATAKANA] = [0, 1, 2, 3];
const [DOT, S] = [0x2e, 0x73];
const SHORT = 200;
const kinds = new Uint8Array(0x10000);
const smallForms = new Uint16Array(0x10000);

/** Fills the tables, which takes too long to do when the module loads. */
function prepare(): void {
  const all = Array.from(kinds, (_, code) => (code >= 0xd800 && code < 0xe000 ? ' ' : String.fromCharCode(code))).join(
    '',
  );
  const scripts = [
    /[\p{L}\p{M}\p{N}_]+/gu,
    /\p{sc=Hiragana}+/gu,
    /[\p{sc=Katakana}ー]+/gu,
    /[\p{sc=Han}\p{sc=Thai}]+/gu,
  ];
  scripts.forEach((script, at) => {
    for (const { index, 0: run } of all.matchAll(script)) kinds.fill(LETTER + at, index, index + run.length);
  });
  smallForms.forEach((_, code) => (smallForms[code] = code));
  for (const { index, 0: capital } of all.matchAll(/\p{Lu}/gu)) smallForms[index] = capital.toLowerCase().charCodeAt(0);
}

/** The length of a German word less the ending of its plural or its case. */
function germanStemLength(text: string, start: number, end: number): number {
  const length = end - start;
  if (length > 5 && text[end - 2] === 'e' && 'mnrs'.includes(text[end - 1]!)) return length - 2;
  return length > 4 && 'ens'.includes(text[end - 1]!) ? length - 1 : length;
}

/** The words of the last text that it has read. A dot inside a word belongs to it. Without spaces, each character is one. */
export class Words {
  count = 0;
  hashes = new Int32Array(1024);
  starts = new Int32Array(1024);
  ends = new Int32Array(1024);
  text = '';
  #codes = new Uint16Array(1024);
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
    if (kinds[S] === NONE) prepare();
    // Reading a string by character is slow when strings of several kinds come by, so it is read as an array.
    const { length } = text;
    if (this.#codes.length < length + 2) this.#codes = new Uint16Array(2 * length + 2);
    const codes = this.#codes;
    if (length > SHORT) Buffer.from(codes.buffer).write(text, 'utf16le');
    else for (let at = 0; at < length; at++) codes[at] = text.charCodeAt(at);
    codes[length] = codes[length + 1] = 0;
    for (let at = 0; at < length; ) {
      const start = at;
      const kind = kinds[codes[at++]!]!;
      if (kind === NONE) continue;
      if (kind === HIRAGANA) this.#isJapanese = true;
      if (kind === LETTER)
        while (kinds[codes[at]!] === LETTER || (codes[at] === DOT && kinds[codes[at + 1]!] === LETTER)) at++;
      const isPlural = at - start > 3 && codes[at - 1] === S && codes[at - 2] !== S;
      const end = isGerman ? start + germanStemLength(text, start, at) : isPlural ? at - 1 : at;
      let hash = 0x811c9dc5 | 0;
      for (let place = start; place < end; place++) hash = Math.imul(hash ^ smallForms[codes[place]!]!, 0x01000193);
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
    return kinds[this.#codes[this.starts[word]!]!]! >= HIRAGANA;
  }

  /** Only a space, a hyphen or the like stands between this word and the one before. */
  isJoined(word: number): boolean {
    const [start, end] = [this.ends[word - 1]!, this.starts[word]!];
    return (
      start === end ||
      (end === start + 1 && this.#codes[start] === 0x20) ||
      /^(?:\s+|[-‑'’/:]{1,3}| & )$/.test(this.text.slice(start, end))
    );
  }

  #kindAt(word: number): number {
    return kinds[this.#codes[this.starts[word]!]!]!;
  }
}
