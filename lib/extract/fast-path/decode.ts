import { requireNow } from '../../package-files.js';
import { BLOCK_TAG, TAG } from './skim-patterns.js';

type Entities = typeof import('entities/decode');

let entities: Entities | undefined;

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

/** The text of what `plainRun` matched. */
export function textOfRun(run: string): string {
  if (!run.includes('<')) return decodeReferences(run, 'text');
  const lines = run.replace(BLOCK_TAG, '\n');
  // A tag ends a reference, so a mark stays in its place meanwhile.
  return lines.includes('&')
    ? decodeReferences(lines.replace(TAG, '\0'), 'text').replaceAll('\0', '')
    : lines.replace(TAG, '');
}
