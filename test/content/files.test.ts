import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { crawl, parsePage } from '../../lib/index.js';
import { markdownNames } from '../../lib/products/markdown/names.js';
import { useCluster } from '../support/postgres.js';
import { cli, crawled, scratch } from '../support/run.js';
import { linking, serve } from '../support/server.js';

const db = useCluster();

const SITE = {
  '/': `<title>Home: "a" [b]</title><nav>${linking('/shop/', '/old.html', '/gone')}</nav><main><h1>Home</h1></main>`,
  '/shop/': `<title>Shop</title><table><tr><td class="price">=1<b>0</b><td class="price"><p>2</p><p>3</p></table><img src="a.png"><img>${linking('/')}`,
  '/old.html': `<p>Old</p>${linking('/')}`,
};
const EXTRACT = ['--extract', 'price=tbody td.price', '--extract', 'image=img@src'];
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .sort();

db.dbTest(
  '--write markdown and --extract give the same files from memory, a file, a database and an export',
  async (t) => {
    const site = await serve(t, SITE);
    const cwd = scratch(t);
    const args = [site.url(), '--write', 'markdown', ...EXTRACT];
    await Promise.all(
      [[], ['--state', 'c.db'], ['--state', db.fresh()]].map((state, at) =>
        cli(t, [...args, ...state, '--out', `${at}`], { cwd }),
      ),
    );
    const { read, stderr } = await cli(t, ['export', 'c.db', '--write', 'markdown', '--out', '3'], { cwd });
    const folder = `markdown/127.0.0.1_${site.port}`;
    const names = [
      'llms.txt',
      'extracted.csv',
      ...['index.md', 'old.md', 'shop/index.md'].map((name) => `${folder}/${name}`),
    ];
    const [first, ...others] = [0, 1, 2, 3].map((out) => names.map((name) => read(`${out}/${name}`)));
    for (const other of others) t.deepEqual(other, first, stderr);
    const rank = read('0/pages.csv').split('\n')[1].split(',').at(-3);
    t.is(first[2], `---\nurl: "${site.url()}"\ntitle: "Home: \\"a\\" [b]"\npagerank: ${rank}\n---\n\n# Home\n`);
    t.deepEqual(first[0].match(/^- .*\)/gm), [
      `- [Home: "a" (b)](${names[2]})`,
      `- [${site.url('/old.html')}](${names[3]})`,
      `- [Shop](${names[4]})`,
    ]);
    const shop = site.url('/shop/');
    t.is(first[1], `url,name,value\n${shop},price,'=10\n${shop},price,2 3\n${shop},image,a.png\n`);
  },
);

test("the file of a page that is gone is removed, and the user's own files stay", async (t) => {
  const routes = { ...SITE };
  const site = await serve(t, routes);
  const { cwd } = await cli(t, [site.url(), '--write', 'markdown']);
  const folder = join(cwd, `markdown/127.0.0.1_${site.port}`);
  writeFileSync(join(folder, 'notes.md'), 'mine');
  delete routes['/shop/'];
  await cli(t, [site.url(), '--write', 'markdown'], { cwd });
  t.deepEqual(filesIn(folder), ['index.md', 'notes.md', 'old.md']);
  t.false(existsSync(join(folder, 'shop')));
});

test('a state without pages says how to get its Markdown', async (t) => {
  const site = await serve(t, SITE);
  const { cwd } = await cli(t, [site.url(), '--state', 'c.db']);
  const run = await cli(t, ['export', 'c.db', '--write', 'markdown'], { cwd });
  t.is(run.status, 1);
  const [, command] = /run: crawlrank (.*)/.exec(run.stderr);
  await cli(t, command.split(' '), { cwd });
  t.is(filesIn(join(cwd, 'markdown')).length, 3);
});

test('names are safe and distinct on every system', (t) => {
  t.deepEqual(
    markdownNames(
      ['/', '/a/b.html', '/caf%C3%A9?q=1', '/#/guide/x', '/con/nul.txt', '/a.md/b'].map(
        (path) => `http://a.test:81${path}`,
      ),
    ),
    [
      'a.test_81/index.md',
      'a.test_81/a/b.md',
      'a.test_81/café_q_1.md',
      'a.test_81/guide/x.md',
      'a.test_81/_con/_nul.txt.md',
      'a.test_81/a_md/b.md',
    ],
  );
  t.regex(
    markdownNames(['http://a.test/index.html', 'http://a.test/']).join(),
    /^a.test\/index~\w{12}\.md,a.test\/index\.md$/,
  );
  const piece = fc.constantFrom(
    ...'/ / a A . .md .html index %2e %2F %5C %00 : ? = ~ con é e%CC%81 %C3%89 ß SS %20 #/'.split(' '),
    'x'.repeat(149),
  );
  const url = fc.array(piece, { maxLength: 6 }).map((pieces) => new URL(`http://a.test/${pieces.join('')}`).href);
  const holds = (urls) => {
    const names = markdownNames(urls).map((name) => name.normalize('NFD').toUpperCase());
    t.is(new Set(names).size, urls.length);
    t.deepEqual(
      names.filter((name) => names.some((other) => other.startsWith(`${name}/`))),
      [],
    );
    const isUnsafe = (part) =>
      /^$|^\.|[. ]$|[\0-\x1f<>:"\\|?*]|^(?:CON|NUL)(?:\.|$)/.test(part) || Buffer.byteLength(part) > 255;
    t.deepEqual(names.flatMap((name) => name.split('/')).filter(isUnsafe), []);
  };
  fc.assert(fc.property(fc.uniqueArray(url, { minLength: 40, maxLength: 80 }), holds), { seed: 1, numRuns: 100 });
});

test('a page has what each selector matches, and a state goes on with its selectors', async (t) => {
  const html =
    '<a href="mailto:a@b" data-ID="7">x<script>no</script></a><script type="application/ld+json">{"a": 1}</script>';
  const extract = ['id=a[href*="@b"]@data-ID', 'all=a', 'all=script[type]', 'none=h1:has(> b)', '__proto__=a'];
  t.deepEqual(Object.entries(parsePage(html, 'http://a.test/', { extract }).extracted), [
    ['id', ['7']],
    ['all', ['x', '{"a": 1}']],
    ['none', []],
    ['__proto__', ['x']],
  ]);
  const site = await serve(t, SITE);
  const state = join(scratch(t), 'c.db');
  await crawled(site.url(), { state, extract: 'image=img@src', maxPages: 1 });
  const resumed = await crawled(site.url(), { state, extract: 'image=img@src' });
  t.deepEqual([resumed['/shop/'].extracted, resumed['/gone'].extracted], [{ image: ['a.png'] }, {}]);
  t.throws(() => crawl(site.url(), { state, extract: 'image=p' }), { message: /--extract was image=img@src/ });
});

test('a wrong selector is refused before the first request', async (t) => {
  const site = await serve(t, SITE);
  for (const extract of [
    'h1',
    'a=',
    'a=div[',
    'a=p:nope',
    'a=div > p::text',
    'a=div >',
    'a=@href',
    'a=//div',
    'a[b=c]',
  ])
    t.throws(() => crawl(site.url(), { extract }), { message: /^extract: expected NAME=SELECTOR/ }, extract);
  t.like(await cli(t, [site.url(), '--extract', 'a=div[']), { status: 1 });
  t.deepEqual(site.log, []);
});

test('an export gives no file or chunk to a page that it excludes, and keeps the copy of one', async (t) => {
  const article = '<main><p>The same words in two places.</p></main>';
  const site = await serve(t, {
    '/start': `<main><p>Start ${linking('/a', '/b')}</main>`,
    '/a': article,
    '/b': `<link rel=canonical href=/a>${article}`,
  });
  const { cwd } = await cli(t, [site.url('/start'), '--state', 'c.db', '--keep-pages']);
  const flags = ['--exclude', '/(start|a)$', '--write', 'markdown,chunks', '--out', 'out'];
  const { read } = await cli(t, ['export', 'c.db', ...flags], { cwd });
  t.deepEqual(filesIn(join(cwd, 'out/markdown')), [`127.0.0.1_${site.port}/b.md`]);
  t.is(JSON.parse(read('out/chunks.jsonl')).url, site.url('/b'));
});
