/** A URL, which may hold commas, and then its descriptors up to the next comma. */
const CANDIDATE = /([^\t\n\f\r ,][^\t\n\f\r ]*)(?:(?<=,)|[^,]*)/g;

/** The URLs of a `srcset`, as the HTML standard splits it. */
export function srcsetUrls(srcset: string): string[] {
  return Array.from(srcset.matchAll(CANDIDATE), ([, url]) => url!.replace(/(?<!,),+$/, ''));
}
