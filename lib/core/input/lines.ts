import { InputError } from '../input-error.js';
import { type TextInput, unpacked } from './unpacked.js';

const MAX_LINE_LENGTH = 2 ** 20;

/** The text of a file as it arrives: UTF-8, or what its byte-order mark says. */
export async function* textOf(input: TextInput): AsyncGenerator<string> {
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of unpacked(input)) {
    const text =
      typeof chunk === 'string'
        ? chunk
        : (decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8')).decode(chunk, { stream: true });
    if (text.includes('\0')) throw new InputError('the file is not UTF-8 text; save it as CSV UTF-8 or plain UTF-8');
    if (text !== '') yield text;
  }
  yield decoder?.decode() ?? '';
}

/** Splits text into lines, and yields together those that arrived together. */
export async function* lineBatches(texts: AsyncIterable<string>): AsyncGenerator<string[]> {
  let count = 0;
  let rest = '';
  let endedInReturn = false;
  for await (let text of texts) {
    if (endedInReturn && text.startsWith('\n')) text = text.slice(1);
    endedInReturn = text.endsWith('\r');
    const lines = text.split(/\r\n?|\n/);
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    count += lines.length;
    if (lines.length > 0) yield lines;
    if (rest.length > MAX_LINE_LENGTH) throw new InputError(`line ${count + 1}: longer than the limit of 1MB`);
  }
  if (rest !== '') yield [rest];
}

/** Holds back the first batch until it has `size` lines or the input ends. */
export async function* withSample(batches: AsyncIterable<string[]>, size: number): AsyncGenerator<string[]> {
  let sample: string[] | null = [];
  for await (const lines of batches) {
    if (sample) sample = sample.concat(lines);
    if (sample && sample.length < size) continue;
    yield sample ?? lines;
    sample = null;
  }
  if (sample?.length) yield sample;
}
