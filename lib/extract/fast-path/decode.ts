import { requireNow } from '../../core/files/package-files.js';
import { BLOCK_EDGE } from '../facts/fact.js';
import { BLOCK_TAG } from './skim-patterns.js';

type Entities = typeof import('entities/decode');

let entities: Entities | undefined;

/** Of markup that is viewed as Latin-1. */
export const NEEDS_DECODING = /[\0\r&\x80-\xff]/;

export function decodeUtf8(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}

/** What the tokeniser makes of line ends and references, with the library that parse5 uses. A NUL is left as it is. */
export function decodeReferences(markup: string, place: 'text' | 'attribute'): string {
  const text = markup.includes('\r') ? markup.replace(/\r\n?/g, '\n') : markup;
  if (!text.includes('&')) return text;
  if (!/&(?!amp;)/.test(text)) return text.replaceAll('&amp;', '&');
  entities ??= requireNow('entities/decode') as Entities;
  return place === 'text' ? entities.decodeHTML(text) : entities.decodeHTMLAttribute(text);
}

/** The text of what `plainRun` matched. A tag ends a reference, so each piece is decoded alone. */
export function textOfRun(run: string): string {
  const isPlain = !run.includes('&') && !run.includes('\r');
  let text = '';
  for (let at = 0; at < run.length; ) {
    if (run[at] === '<') {
      BLOCK_TAG.lastIndex = at;
      if (BLOCK_TAG.test(run)) text += BLOCK_EDGE;
      at = run.indexOf('>', at) + 1;
    } else {
      const open = run.indexOf('<', at);
      const piece = run.slice(at, (at = open < 0 ? run.length : open));
      text += isPlain ? piece : decodeReferences(piece, 'text');
    }
  }
  return text;
}
