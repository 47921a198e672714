// The stored form of where a page's links stand.
import { listAt } from '../collections/lists.js';
import { hashOf } from '../hashes.js';
import { comparable, fileForm } from '../url/names.js';

/** Hashes of a link's words with its kind of place, and of the words of its list. 0 where it is in no list. */
export interface Place {
  link: number;
  list: number;
}

/** Each link is four 32-bit numbers: two hashes of its URL, then `link` and `list` of its `Place`. `link` is 0 in the template. */
const RECORD = 4;

/** The crawl may keep a URL under another name: without a parameter, or as its folder. The second hash holds for those. */
export const hashesOf = (url: string): number[] =>
  [comparable(url), fileForm(url).replace(/;[^/]*/g, '')].map((form) => hashOf(form));

/** For each of a page's targets its places outside the template, or undefined if no tag of the page names it. */
export function placesOf(targets: readonly string[], value: string): (Place[] | undefined)[] {
  const bytes = Buffer.from(value, 'base64');
  const hashes = targets.map(hashesOf);
  const [byExact, byLoose] = [0, 1].map((which) => new Map(hashes.map((both, target) => [both[which]!, target])));
  const places = new Map<number, Place[]>();
  for (let at = 0; at < bytes.length; at += 4 * RECORD) {
    const [exact, loose, link, list] = [0, 4, 8, 12].map((offset) => bytes.readUInt32LE(at + offset));
    const own = listAt(places, byExact!.get(exact!) ?? byLoose!.get(loose!) ?? -1);
    if (link !== 0) own.push({ link: link!, list: list! });
  }
  return targets.map((_, target) => places.get(target));
}

export function packedPlaces(records: readonly number[][]): string {
  const bytes = Buffer.alloc(4 * RECORD * records.length);
  records.flat().forEach((word, at) => bytes.writeUInt32LE(word, 4 * at));
  return bytes.toString('base64');
}
