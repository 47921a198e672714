import { requireNow } from '../files/package-files.js';
import { lineCounter } from './line-counter.js';

type CssTree = typeof import('css-tree');

export interface CssUrl {
  href: string;
  line: number;
  isImport: boolean;
}

const MAY_LOAD = /url\(|@import|image-set\(/i;
/** Before their blocks these name URLs that are not loaded. */
const NAMING_RULE = /^@(?:namespace|supports|(?:-moz-)?document)$/i;

/** The name is looked at for each URL, so a long one would take quadratic time. */
const LONGEST_RULE = 32;

/** The URLs that a style sheet, or a `style` attribute, loads. */
export function cssUrls(css: string, firstLine = 1): CssUrl[] {
  if (!MAY_LOAD.test(css)) return [];
  const { tokenize, tokenTypes: types } = requireNow('css-tree/tokenizer') as Pick<CssTree, 'tokenize' | 'tokenTypes'>;
  const decoders = requireNow('css-tree/utils') as Pick<CssTree, 'url' | 'string'>;
  const lineAt = lineCounter(css, firstLine);
  const urls: CssUrl[] = [];
  const functions: string[] = [];
  let rule = '';

  function add(href: string, position: number): void {
    const isImport = rule.toLowerCase() === '@import';
    if (!NAMING_RULE.test(rule) && !/^\s*(?:#|data:|$)/i.test(href))
      urls.push({ href, line: lineAt(position), isImport });
    // What follows an import's URL is a condition.
    if (isImport) rule = '@supports';
  }

  tokenize(css, (type, start, end) => {
    if (type === types.AtKeyword) rule = css.slice(start, Math.min(end, start + LONGEST_RULE));
    else if (type === types.Semicolon || type === types.LeftCurlyBracket) [rule, functions.length] = ['', 0];
    else if (type === types.Function || type === types.LeftParenthesis) functions.push(css.slice(start, end));
    else if (type === types.RightParenthesis) functions.pop();
    else if (type === types.Url) add(decoders.url.decode(css.slice(start, end)), start);
    else if (type === types.String && /^(?:url\(|(?:-webkit-)?image-set\(|@import)$/i.test(functions.at(-1) ?? rule))
      add(decoders.string.decode(css.slice(start, end)), start);
  });
  return urls;
}
