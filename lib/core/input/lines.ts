import { InputError } from '../input-error.js';
import { peek } from './peek.js';
import { type TextInput, unpacked } from './unpacked.js';

export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
const MAX_LINE_BYTES = 2 ** 20;
/** Enough lines to show a table's layout. */
const SAMPLE_BYTES = 2 ** 18;
const NOT_UTF8 = 'the file is not UTF-8 text; save it as CSV UTF-8 or plain UTF-8';
/** Spare bytes after a block. The reader of edge lists reads several bytes at a time, and may read past the block's end. */
const SLACK_BYTES = 8;

/** The text of a file as it arrives: UTF-8, or what its byte-order mark says. */
export async function* textOf(input: TextInput): AsyncGenerator<string> {
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of unpacked(input)) {
    const text =
      typeof chunk === 'string'
        ? chunk
        : (decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8')).decode(chunk, { stream: true });
    if (text.includes('\0')) throw new InputError(NOT_UTF8);
    if (text !== '') yield text;
  }
  yield decoder?.decode() ?? '';
}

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
 * Smaller chunks than `fewestBytes` are joined. `linesRead` is for the message about a line that is too long.
 */
export async function* lineBlocks(
  input: TextInput,
  linesRead: () => number,
  fewestBytes = SAMPLE_BYTES,
): AsyncGenerator<Buffer> {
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
    if (filled < fewestBytes) continue;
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
  if (line.includes('\0')) throw new InputError(NOT_UTF8);
  return [line, end + (block[end] === RETURN && block[end + 1] === LINE_FEED ? 2 : 1)];
}

/** The same as text. With `fewestBytes` 0, a line is given as soon as it has arrived. */
export async function* lineBatches(input: TextInput, fewestBytes?: number): AsyncGenerator<string[]> {
  let count = 0;
  for await (const block of lineBlocks(input, () => count, fewestBytes)) {
    const lines: string[] = [];
    for (let at = 0, line; at < block.length; lines.push(line)) [line, at] = lineAt(block, at);
    count += lines.length;
    yield lines;
  }
}
