import { unescape } from 'node:querystring';
import { forbidsFollowing, forbidsIndexing } from '../../core/facts/directives.js';
import { smallHash } from '../../core/hashes.js';
import type { Sketch } from '../../core/records.js';
import { targetOf } from '../../core/url/names.js';
import { decodeReferences } from '../fast-path/decode.js';
import type { Fact } from './fact.js';

// Each pattern ends at the end of the page too, so none can take more than linear time.
const HIDDEN = /<!--[^]*?(?:-->|$)|<(script|style|template)\b[^]*?(?:<\/\1[^>]*>?|$)/gi;
/** These stay within a block, so that a row of a table is one. Any other tag ends it, and so does a link. */
const INLINE_TAG =
  /<\/?(?:abbr|b|bdi|code|em|font|i|kbd|mark|s|small|span|strong|sub|sup|td|th|time|u|var|wbr)(?=[\s/>])[^>]*>?/gi;
const IMAGE = /<img\b[^>]*>?/gi;
const TAG = /<[!/a-z][^>]*>?/i;
const WORD = /\p{N}+|[\p{L}\p{M}]+/gu;
const NUMBER = /^\d+$/;
const TIMESTAMP =
  /\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?|\d{4}[-/.年]\d{1,2}(?:[-/.月]\d{1,2})?(?!\d)|\d{1,2}[./]\d{1,2}[./]\d{4}/g;
const MONTH =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)$/;
const DATE_IN_URL =
  /(?:^|\D)(?:\d{4}[-/_.](?:0?[1-9]|1[0-2])|(?:19|2\d)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?)(?:\D|$)|(?:^|[^a-z])(?:[ck]alend[a-z]*|cal|date|day|week|month|year)(?:[^a-z]|$)/;
/** A heading or a label, and no sentence. */
const SHORT_BLOCK_WORDS = 8;
/** The numbers of the pages around one are as little news as its own. Small ones may be anything. */
const NEARBY = 10;

const wordsOf = (text: string): string[] => (text.match(WORD) ?? []).map((word) => word.replace(/^0+(?=\d)/, ''));

/** One more parameter or segment may be all that names a real page, since many sites get their canonical URLs wrong. */
function isViewOf(url: string, canonical: string | null): boolean {
  if (canonical === null || targetOf(canonical) === '/' || !url.startsWith(canonical)) return false;
  return url.slice(canonical.length).split(/[/?&]/).filter(Boolean).length >= 2;
}

function sketchOf(texts: string[], url: string, canonical: string | null, robots: string): Sketch {
  const target = unescape(targetOf(url)).toLowerCase();
  const ofUrl = new Set(wordsOf(target));
  const numbers = [...ofUrl].map(Number).filter((number) => number > 2 * NEARBY);
  const isDated = DATE_IN_URL.test(target);
  // A number is news for its own parameter, whichever others stand beside it.
  const fields = target.split(/[?&;]/).slice(1);
  const echoOf = (word: string): string =>
    `${word} ${fields.find((it) => wordsOf(it).includes(word))?.split('=', 1)[0]}`;
  const [blocks, echoes] = [new Set<number>(), new Set<string>()];
  for (const text of texts) {
    const words = wordsOf(text.toLowerCase().replace(TIMESTAMP, ' '));
    const hasYear = words.length <= SHORT_BLOCK_WORDS && words.some((word) => /^\d{4}$/.test(word));
    const hasLetters = words.length === 1 || !words.every((word) => NUMBER.test(word));
    const isDate = hasYear && ((isDated && hasLetters) || words.some((word) => MONTH.test(word)));
    const own = words.filter((word) => {
      const isNumber = NUMBER.test(word);
      if (isNumber && isDate) return false;
      if (ofUrl.has(word) && !(isNumber && isDated)) echoes.add(isNumber ? echoOf(word) : word);
      return !ofUrl.has(word) && !(isNumber && numbers.some((number) => Math.abs(number - Number(word)) <= NEARBY));
    });
    if (own.length > 0) blocks.add(smallHash(own.join(' ')));
  }
  const isDisowned = fields.length >= 2 && forbidsIndexing(robots) && forbidsFollowing(robots);
  return { blocks: [...blocks], echoes: [...echoes], isView: isViewOf(url, canonical), isDisowned };
}

/** A gallery's pages may differ in nothing but their pictures, so the address of each is a block. */
function blocksOf(html: string): string[] {
  const marked = html
    .replace(HIDDEN, '<p>')
    .replace(INLINE_TAG, ' ')
    .replace(IMAGE, (tag) => `<p>${/\ssrc=["']?([^\s"'?<>]*)/i.exec(tag)?.[1] ?? ''}<p>`);
  return marked.split(TAG).flatMap((text) => (text.trim() === '' ? [] : decodeReferences(text, 'text')));
}

/**
 * The frontier asks for it on a sample of the pages. Patterns cut the text into blocks well enough for that. Hearing every
 * tag instead would have V8 compile the slow reader, which costs a short crawl a twentieth of its time.
 */
export const sketch: Fact<Sketch | null> = {
  tags: { link: { rel: ['canonical'] }, meta: { name: ['robots'] } },
  collector() {
    let canonical: string | undefined;
    let robots = '';
    return {
      startTag(tag) {
        if (tag.name === 'link') canonical ??= tag.attribute('href');
        else if (tag.attribute('name')!.toLowerCase() === 'robots') robots += `,${tag.attribute('content')}`;
      },
      value: (page) =>
        sketchOf(blocksOf(page.html()), page.url, canonical === undefined ? null : page.resolve(canonical), robots),
    };
  },
};
