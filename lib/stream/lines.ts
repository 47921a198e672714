import { InputError } from '../input-error.js';

export type TextInput = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

const MAX_LINE_LENGTH = 2 ** 20;

/** Splits UTF-8 text into lines, and yields together those that arrived together. */
export async function* lineBatches(input: TextInput): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let count = 0;
  let rest = '';
  let endedInReturn = false;
  for await (const chunk of typeof input === 'string' ? [input] : input) {
    let text = typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
    if (text.includes('\0')) throw new InputError('the file is not UTF-8 text; save it as CSV UTF-8 or plain UTF-8');
    if (endedInReturn && text.startsWith('\n')) text = text.slice(1);
    endedInReturn = text.endsWith('\r');
    const lines = text.split(/\r\n?|\n/);
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    count += lines.length;
    if (lines.length > 0) yield lines;
    if (rest.length > MAX_LINE_LENGTH) throw new InputError(`line ${count + 1}: longer than the limit of 1MB`);
  }
  rest += decoder.decode();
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
