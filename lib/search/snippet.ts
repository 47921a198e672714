import { folded } from './terms.js';

const BEFORE = 60;
const LENGTH = 200;

/** The place in a text that corresponds to a place in its folded form. */
function unfoldedPlace(text: string, foldedPlace: number): number {
  let at = 0;
  let left = foldedPlace;
  for (const step of [1024, 16]) {
    for (let size; at + step < text.length && (size = folded(text.slice(at, at + step)).length) <= left; at += step)
      left -= size;
  }
  return at;
}

/** A line of the text around a match, cut at spaces where it has them. */
export function snippetOf(text: string, foldedPlace: number): string {
  const start = Math.max(unfoldedPlace(text, foldedPlace) - BEFORE, 0);
  const piece = text.slice(start, start + LENGTH).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  const opened = start > 0 ? `…${piece.replace(/^\S{0,20} /, '')}` : piece;
  return start + LENGTH < text.length ? `${opened.replace(/ \S{0,20}$/, '')}…` : opened;
}
