import test from 'ava';
import { readSeeds } from '../../lib/index.js';

async function read(...chunks) {
  const warnings = [];
  const seeds = await readSeeds(
    chunks.map((chunk) => Buffer.from(chunk)),
    { onWarning: (text) => warnings.push(text) },
  ).toArray();
  return { seeds, warnings };
}

test('a bad line is reported with its number, and the rest go on', async (t) => {
  t.deepEqual(await read('http://a.test/\r', '\n\nftp://b.test/\nhttp://c.', 'test/'), {
    seeds: ['http://a.test/', 'http://c.test/'],
    warnings: ['line 3: "ftp://b.test/" is not an http or https URL or a domain name'],
  });
});

test('an endless line and a file that is not UTF-8 are refused', async (t) => {
  await t.throwsAsync(read('x'.repeat(2 ** 21)), { message: 'line 1: longer than the limit of 1MB' });
  await t.throwsAsync(read(Buffer.from('http://a.test/', 'utf16le')), { message: /not UTF-8/ });
});
