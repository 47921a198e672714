import type { FactOptions } from '../facts/content.js';
import { requireNow } from '../files/package-files.js';
import { InputError } from '../input-error.js';
import { listOf } from './rules.js';

const EXTRACTION = /^\s*([\p{L}\p{N}_.-]+)\s*=(.*?)(?:(?<!\\)@([\w:.-]+))?\s*$/su;

export interface Extraction {
  name: string;
  selector: string;
  attribute?: string;
}

export function parseExtraction(line: string): Extraction | null {
  const [, name, selector, attribute] = EXTRACTION.exec(line) ?? [];
  return name === undefined ? null : { name, selector: selector!.trim(), attribute };
}

/** Whether it is `NAME=SELECTOR` or `NAME=SELECTOR@ATTRIBUTE`. */
export function isExtraction(line: string): boolean {
  const extraction = parseExtraction(line);
  return extraction !== null && isSelector(extraction.selector);
}

export function isSelector(selector: string): boolean {
  const { compile } = requireNow('css-select') as typeof import('css-select');
  try {
    return !/^\s*$|^\s*[>+~]|[>+~]\s*$/.test(selector) && Boolean(compile(selector));
  } catch {
    return false;
  }
}

/** The columns of `items.csv` after `url`. */
export function itemColumns(extract: string | readonly string[] | undefined): string[] {
  return [...new Set(listOf(extract).map((line) => parseExtraction(line)!.name))];
}

export function checkItem({ item, extract }: FactOptions): void {
  if (item === undefined) return;
  if (listOf(extract).length === 0) throw new InputError('--item: needs --extract, to say what each row holds');
  if (itemColumns(extract).includes('url'))
    throw new InputError("--item: the column url has the page's URL, so give --extract another name, such as link");
}
