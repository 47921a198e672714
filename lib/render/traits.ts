import { detached } from '../collections/detached.js';
import type { Resolve } from '../url/resolve-link.js';

// Patterns are enough here: a wrong trait costs a sample at most. Every repeat is bounded, so no page makes them slow.
const NOTABLE =
  /<(?:script\b([^<>]{0,2048})>|(?:div|main|nav|section|ul|tbody)\s(?:[^<>]{0,256}?\s)?id=["']?([\w-]{1,64})[^<>]{0,256}>\s{0,64}<\/)/gi;
const SCRIPT_END = /<\/script/gi;
const SOURCE = /\ssrc\s*=\s*["']?([^\s"'>]+)/i;
const IS_DATA = /\stype\s*=\s*["']?[^\s"'>]{0,32}(?:json|template|html)/i;
const VALUES = /"[^"\n]*"|'[^'\n]*'|[\d\s,]+/g;
const CODE_LENGTH = 512;
const MAX_TRAITS = 100;

/**
 * What a page has that could make it differ once rendered: each script, by its URL or by its code less the values in it,
 * and each empty container with an id. A page without a script has none.
 */
export function traitsOf(html: string, resolve: Resolve): string[] {
  const [scripts, containers] = [new Set<string>(), new Set<string>()];
  NOTABLE.lastIndex = 0;
  for (let match; scripts.size < MAX_TRAITS && (match = NOTABLE.exec(html)); ) {
    const [, attributes, id] = match;
    if (attributes === undefined) {
      if (containers.size < MAX_TRAITS) containers.add(`#${id!.replace(/\d+/g, '')}`);
      continue;
    }
    const start = (SCRIPT_END.lastIndex = NOTABLE.lastIndex);
    const end = (NOTABLE.lastIndex = SCRIPT_END.exec(html)?.index ?? html.length);
    const source = SOURCE.exec(attributes)?.[1];
    if (source) scripts.add(resolve(source)?.split('?', 1)[0] ?? '');
    else if (!IS_DATA.test(attributes))
      scripts.add(html.slice(start, Math.min(end, start + CODE_LENGTH)).replace(VALUES, ''));
  }
  return scripts.size === 0 ? [] : [...scripts, ...containers].map(detached);
}
