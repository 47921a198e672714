// Every pattern here is sticky or global. Nothing follows a repeat of whole tags, so a failure never goes back into an
// earlier tag: it costs no more than the tag that it failed on, and the skimmer then moves past that. Counted repeats
// bound the regex stack.
import { BLOCKS } from '../parse/page-reader.js';

export const SPACE = '[\\t\\n\\f\\r ]';
export const NAME_END = '[\\t\\n\\f\\r />]';
const VALUE = `(?:="[^"]*"|='[^']*'|=[^\\t\\n\\f\\r "'>][^\\t\\n\\f\\r >]*)?`;
export const ATTRIBUTE = `${SPACE}+[\\w:@.-]+${VALUE}`;
export const TAG_END = `(?:${ATTRIBUTE}){0,32}${SPACE}*/?>`;

export const RAW_TEXT_ELEMENTS = 'script style title textarea iframe noscript noframes noembed xmp'.split(' ');
export const SHAPES =
  'path|g|circle|ellipse|rect|line|polyline|polygon|use|defs|symbol|clipPath|mask|stop|linearGradient|radialGradient';
const LABELS = ['title', 'desc', 'style'].map((name) => `<${name}${TAG_END}[^<]*</${name}>`).join('|');

export const SVG_START = new RegExp(`<svg${TAG_END}(?<!/>)[^<]*`, 'iy');
/** Shapes and labels, of which icons are made, with the text after each. */
export const SVG_RUN = new RegExp(`(?:(?:</?(?:${SHAPES})${TAG_END}|${LABELS})[^<]*){1,256}`, 'iy');
export const SVG_END = /<\/svg>/iy;

/** A comment, a doctype, or something else that the tokeniser passes over. An unclosed one runs to the end. */
export const COMMENT = /<!--(?:-?>|[^]*?(?:--!?>|$))|<(?:[!?]|\/(?!$))[^>]*>?/y;

export const RAW_TEXT_ENDS = new Map(RAW_TEXT_ELEMENTS.map((name) => [name, new RegExp(`</${name}${NAME_END}`, 'gi')]));

export const BLOCK_TAG = new RegExp(`</?(?:${[...BLOCKS].join('|')})${NAME_END}`, 'iy');
