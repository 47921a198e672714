import { gzipSync } from 'node:zlib';
import test from 'ava';
import { zipSync } from 'fflate';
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

const [A, B] = ['http://a.test/', 'http://b.test/x'];
const LISTS = {
  'a messy list': `\ufeff# sites\r\n\r\n  "${A}"  \r\n'HTTP://b.test/x' # the other`,
  'a header over one column': `URL\n${A}\n${B}\n`,
  'a spreadsheet error in another column': `rank,url\n#N/A,${A}\n#DIV/0!,${B}\n`,
  'numbered rows': `id,url\n#1,${A}\n#2,${B}\n`,
  'a note of several lines': `url,note\n${A},"see\nother.test\n"\n${B},\n`,
  'ranks without a header': `1,${A}\n2,${B}\n`,
  'URLs first, without a header': `${A},first site\n${B},second site\n`,
  'a title, semicolons and empty rows': `Top sites, May;;\n;;\nRank;Website;Share\n1;${A};1,5\n;;\n2;"${B}";2.5\n`,
  'tabs and an unknown header': `Name\tWhere\nA\t${A}\nB\t${B}\n`,
  'a url column among others like it': `domain,referrer,URL\nx.test,http://y.test/,${A}\nx.test,http://y.test/,${B}\n`,
};
for (const [name, list] of Object.entries(LISTS)) {
  test(`reads ${name}`, async (t) => t.deepEqual(await read(list), { seeds: [A, B], warnings: [] }));
}

test('bare names stay bare, also in a Tranco list that comes line by line', async (t) => {
  t.deepEqual(await read('rank,domain\n', '1,a.test\n', '2,b.test:8080/docs\n'), {
    seeds: ['a.test', 'b.test:8080/docs'],
    warnings: [],
  });
});

test('a URL that holds a comma stays whole', async (t) => {
  for (const urls of [
    [`${B},y`],
    [`${B}.html,y`],
    [`${B}.html;id=1`, `${A};id=2`],
    [A, `${B},1,2`],
    [`${B}?to=1,${A}`],
  ]) {
    t.deepEqual(await read(urls.join('\n')), { seeds: urls, warnings: [] });
  }
});

test('an ambiguous table gets a message that names the cause', async (t) => {
  await t.throwsAsync(read(`from,to\n${A},${B}`), {
    message: /^line 2: columns 1 and 2 hold URLs or domains; head the one/,
  });
  t.regex((await read(`${B},1\n${B},2`)).warnings.join(), /every line holds "," and is read as one URL/);
});

test('a bad row of a table is reported with its number', async (t) => {
  t.deepEqual(await read(`1,${A}\n2,oops\n3,${B}`), {
    seeds: [A, B],
    warnings: ['line 2: "2,oops" is not an http or https URL or a domain name'],
  });
});

test('a bad row is no header, and spaces in a URL are pointed out', async (t) => {
  t.deepEqual((await read(`url,type\n${A},page\nTBD,page\n${B},page\n`)).seeds, [A, B]);
  t.deepEqual((await read(`${A} Home page\n`)).warnings, ['line 1: the spaces are read as part of the URL']);
});

const TABLE = `1,${A}\r\n2,${B}\r\n`;
const UTF16 = Buffer.from(`\ufeff${TABLE.replaceAll(',', '\t')}`, 'utf16le');
const zipped = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
const SITEMAP = `<?xml version="1.0"?>\n<urlset><url><loc>${A}</loc></url>\n<url><loc>${B}</loc></url></urlset>`;
const FILES = {
  'a gzipped list': gzipSync(TABLE),
  'a zip as macOS makes it': zipped({ 'lists/': '', 'lists/top.csv': TABLE, '__MACOSX/lists/._top.csv': '\0' }),
  "Excel's Unicode text": UTF16,
  'the same, big end first and gzipped': gzipSync(Buffer.from(UTF16).swap16()),
  'a sitemap': SITEMAP,
  'a gzipped sitemap': gzipSync(SITEMAP),
  'seeds in angle brackets': `<${A}>\n<${B}>`,
};
for (const [name, file] of Object.entries(FILES)) {
  test(`reads ${name}, also a byte at a time`, async (t) => {
    t.deepEqual(await read(file), { seeds: [A, B], warnings: [] });
    t.deepEqual(await read(...Array.from(Buffer.from(file), (byte) => [byte])), { seeds: [A, B], warnings: [] });
  });
}

test('an archive or an XML file that is no whole list gets a message that names the cause', async (t) => {
  const cases = [
    [gzipSync(TABLE).subarray(0, 20), /gzip file is damaged or cut short/],
    [zipped({ 'a.csv': TABLE }).subarray(0, 45), /zip file is damaged or cut short/],
    [zipped({ 'a.csv': TABLE, 'b.csv': TABLE }), /holds both a.csv and b.csv/],
    [zipped({ '[Content_Types].xml': '' }), /spreadsheet; save it as CSV/],
    [`<sitemapindex><sitemap><loc>${A}s.xml</loc></sitemap></sitemapindex>`, /index of sitemaps.*--sitemaps/],
    ['<!doctype html><p>Not found', /no sitemap or feed/],
  ];
  for (const [file, message] of cases) await t.throwsAsync(read(file), { message });
  t.deepEqual((await read(SITEMAP.slice(0, -20))).warnings, ['the file ends too early, so URLs may be missing']);
});
