import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../lib/core/input-error.js';
import { readCaptures } from '../../lib/fetch/warc/captures.js';
import { bytesOf, type Target } from './target.js';

async function bodiesIn(input: string): Promise<(string | undefined)[]> {
  const path = join(tmpdir(), `crawlrank-fuzz-${randomUUID()}.warc`);
  writeFileSync(path, bytesOf(input));
  const bodies = [];
  try {
    for await (const { body } of readCaptures([path], { onWarning() {} })) bodies.push(body?.toString());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  } finally {
    rmSync(path);
  }
  return bodies;
}

const gzipped = (text: string): string => gzipSync(bytesOf(text)).toString('latin1');

export const archives: Target = {
  name: 'archives',
  tokens: [
    'WARC/1.0\r\n',
    '\r\n',
    '\n',
    ' ',
    '\0',
    'Content-Length: ',
    'HTTP/1.1 100 \r\n\r\n',
    '1\r\n',
    '\x1f\x8b\x08',
  ],
  async generate(random) {
    const bodies = random.list(4, () => `<p>${random.text(9, () => random.of('word|\r\n|\r\nWARC/1.0\r\n|0\r\n'))}`);
    const records = bodies.map((body) => {
      const [coding, coded] = random.oneIn(2) ? ['gzip', gzipped(body)] : ['identity', body];
      const payload = random.oneIn(2) ? `${coded.length.toString(16)}\r\n${coded}\r\n0\r\n\r\n` : coded;
      const block = `HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: ${coding}\r\n\r\n${payload}`;
      const fields = `WARC-Type: response\r\nWARC-Target-URI: ${random.of('http://a.test/|<http://a.test/b>')}`;
      return `WARC/1.1\r\n${fields}\r\nContent-Length: ${block.length}\r\n\r\n${block}\r\n\r\n`;
    });
    const input = random.pick([records.join(''), records.map(gzipped).join(''), gzipped(records.join(''))]);
    assert.deepEqual(await bodiesIn(input), bodies);
    return input;
  },
  read: bodiesIn,
};
