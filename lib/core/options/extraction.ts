import { requireNow } from '../files/package-files.js';

const EXTRACTION = /^\s*([\p{L}\p{N}_.-]+)\s*=(.*?)(?:(?<!\\)@([\w:.-]+))?\s*$/su;

export function parseExtraction(line: string): { name: string; selector: string; attribute?: string } | null {
  const [, name, selector, attribute] = EXTRACTION.exec(line) ?? [];
  return name === undefined ? null : { name, selector: selector!.trim(), attribute };
}

/** Whether it is `NAME=SELECTOR` or `NAME=SELECTOR@ATTRIBUTE`. */
export function isExtraction(line: string): boolean {
  const extraction = parseExtraction(line);
  return extraction !== null && isSelector(extraction.selector);
}

function isSelector(selector: string): boolean {
  const { compile } = requireNow('css-select') as typeof import('css-select');
  try {
    return !/^\s*$|^\s*[>+~]|[>+~]\s*$/.test(selector) && Boolean(compile(selector));
  } catch {
    return false;
  }
}
