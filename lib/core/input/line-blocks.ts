import { InputError } from '../input-error.js';
import { textOf } from './lines.js';
import { peek } from './peek.js';
import { type TextInput, unpacked } from './unpacked.js';

export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
const MAX_LINE_BYTES = 2 ** 20;
/** Smaller chunks are joined, so that the first block has enough lines to show the layout. */
const FEWEST_BYTES = 2 ** 18;
/** A reader of words may look this far past a block. */
const SLACK_BYTES = 8;

/** UTF-8 stays as it is, since decoding it would take longer than all the rest. */
async function* utf8Of(input: TextInput): AsyncGenerator<Uint8Array> {
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  const [[first], chunks] = await peek(unpacked(input), () => true);
  const marked = first instanceof Uint8Array ? getBOMEncoding(first) : null;
  let skipped = marked === 'utf-8' ? 3 : 0;
  for await (const chunk of marked?.startsWith('utf-16') ? textOf(chunks) : chunks) {
    yield (typeof chunk === 'string' ? Buffer.from(chunk) : chunk).subarray(skipped);
    skipped = 0;
  }
}

/**
 * The bytes of a text file as UTF-8, in blocks that end with a line break. Each holds until the next is asked for.
 * `linesRead` is for the message about a line that is too long.
 */
export async function* lineBlocks(input: TextInput, linesRead: () => number): AsyncGenerator<Buffer> {
  let buffer = Buffer.allocUnsafeSlow(0);
  let filled = 0;
  for await (const chunk of utf8Of(input)) {
    if (filled + chunk.length + SLACK_BYTES > buffer.length) {
      const larger = Buffer.allocUnsafeSlow(2 * (filled + chunk.length + SLACK_BYTES));
      buffer.copy(larger, 0, 0, filled);
      buffer = larger;
    }
    buffer.set(chunk, filled);
    filled += chunk.length;
    if (filled < FEWEST_BYTES) continue;
    // A return at the very end may be the first half of a line break.
    let end = filled - Number(buffer[filled - 1] === RETURN);
    while (end > 0 && buffer[end - 1] !== LINE_FEED && buffer[end - 1] !== RETURN) end--;
    if (end > 0) yield buffer.subarray(0, end);
    buffer.copyWithin(0, end, filled);
    filled -= end;
    if (filled > MAX_LINE_BYTES) throw new InputError(`line ${linesRead() + 1}: longer than the limit of 1MB`);
  }
  if (filled > 0 && buffer[filled - 1] !== LINE_FEED) buffer[filled++] = LINE_FEED;
  if (filled > 0) yield buffer.subarray(0, filled);
}

/** The line that starts there, and where the next does. */
export function lineAt(block: Buffer, start: number): [line: string, next: number] {
  let end = start;
  while (block[end] !== LINE_FEED && block[end] !== RETURN) end++;
  const line = block.toString('utf8', start, end);
  if (line.includes('\0')) throw new InputError('the file is not UTF-8 text; save it as CSV UTF-8 or plain UTF-8');
  return [line, end + (block[end] === RETURN && block[end + 1] === LINE_FEED ? 2 : 1)];
}
