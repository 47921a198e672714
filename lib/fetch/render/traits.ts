import type { Resolve } from '../../core/url/resolve-link.js';

// Searches are enough here, and far quicker than parsing: a wrong trait costs a sample at most.
const SPELLINGS = ['script', 'SCRIPT'].map((name) => [Buffer.from(`<${name}`), Buffer.from(`</${name}`)] as const);
const SOURCE = /\ssrc\s*=\s*["']?([^\s"'>?]+)/i;
const IS_DATA = /\stype\s*=\s*["']?[^\s"'>]{0,32}(?:json|template|html)/i;
const VALUES = /"[^"\n]*"|'[^'\n]*'|[\d\s,]+/g;
/** The lookahead keeps the pattern from going back over a tag. */
const EMPTY_CONTAINER = / id=(?=([^<>]{1,256}))\1>\s{0,64}<\/(?:div|main|nav|section|ul|tbody)>/g;
const SCRIPT_BYTES = 512;
const MAX_SCRIPTS = 100;
/** A larger page has brought its content along. */
const THIN_PAGE_BYTES = 8192;

function scriptsOf(body: Buffer, [start, end]: readonly [Buffer, Buffer], resolve: Resolve): string[] {
  const scripts: string[] = [];
  for (let at = 0, count = 0; count < MAX_SCRIPTS && (at = body.indexOf(start, at)) >= 0; count++) {
    const close = body.indexOf(end, at);
    const text = body.toString('latin1', at, Math.min(close < 0 ? body.length : close, at + SCRIPT_BYTES));
    const tag = text.split('>', 1)[0]!;
    const source = SOURCE.exec(tag)?.[1];
    if (source) scripts.push(resolve(source) ?? '');
    else if (!IS_DATA.test(tag)) scripts.push(text.replace(VALUES, ''));
    at = close < 0 ? body.length : close;
  }
  return scripts;
}

/**
 * What a page has that could make it differ once rendered: each script, by its URL or by its code less the values in it,
 * and on a thin page each empty container with an id. A page without a script has none.
 */
export function traitsOf(body: Buffer, resolve: Resolve): string[] {
  let traits = scriptsOf(body, SPELLINGS[0]!, resolve);
  if (traits.length === 0) traits = scriptsOf(body, SPELLINGS[1]!, resolve);
  if (traits.length === 0 || body.length > THIN_PAGE_BYTES) return traits;
  for (const [, rest] of body.toString('latin1').matchAll(EMPTY_CONTAINER))
    traits.push(`#${rest!.split(' ', 1)[0]!.replace(/\d+/g, '')}`);
  return traits;
}
