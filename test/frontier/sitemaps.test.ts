import { gzipSync } from 'node:zlib';
import test from 'ava';
import { SitemapReader } from '../../lib/frontier/sitemaps/reader.js';
import { crawled, listening } from '../support/run.js';
import { linking, redirect, reply, serve, text } from '../support/server.js';

const urlset = (...urls) => `<urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
const index = (...urls) =>
  `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`;

function read(file, chunkBytes = 7) {
  const reader = new SitemapReader('http://a.test/map');
  const bytes = Buffer.from(file);
  for (let at = 0; at < bytes.length; at += chunkBytes) reader.write(bytes.subarray(at, at + chunkBytes));
  reader.end();
  return reader;
}

const FILES = {
  'a newline before the declaration': [`\n<?xml version="1.0"?>${urlset(' http://a.test/é ')}`, '/%C3%A9'],
  'bare and escaped ampersands': [
    urlset('/1?a&b', '/2?a=1&amp;b=2&copy;&#65;', '<![CDATA[/3?a&amp;]]>'),
    '/1?a&b /2?a=1&b=2&copy;A /3?a&amp;',
  ],
  'declared entities, unexpanded': [
    `<!DOCTYPE x [<!ENTITY e "no"><!ENTITY f SYSTEM "file:///etc/passwd">]>${urlset('/&e;&f;')}`,
    '/&e;&f;',
  ],
  'Atom with xml:base': [
    '<feed xml:base="/blog/"><entry xml:base="2024/"><link href="1"/></entry><entry><link xml:base="/x/" href="2"/></entry><entry><link href="3"/></entry></feed>',
    '/blog/2024/1 /x/2 /blog/3',
  ],
  'a guid that is no permalink': [
    '<rss><channel><item><guid isPermaLink="false">http://a.test/no</guid></item><item><guid>http://a.test/1</guid></item></channel></rss>',
    '/1',
  ],
  'prefixes and extensions': [
    '<s:urlset><s:url><image:image><image:loc>/no</image:loc></image:image><s:loc>/1</s:loc></s:url></s:urlset>',
    '/1',
  ],
  text: ['\ufeffhttp://a.test/1\r\n\r\nnot a URL\nhttp://a.test/2', '/1 /2'],
  RSS: [
    '<rss><channel><link>/no</link><image><url>http://a.test/no</url></image><item><link>/1</link></item><item><guid>http://a.test/2</guid></item></channel></rss>',
    '/1 /2',
  ],
  Atom: [
    '<feed><link href="/no"/><entry><link rel="edit" href="/no"/><link href="/1?a&amp;b"/></entry></feed>',
    '/1?a&b',
  ],
  'an error page as empty': ['<!doctype html><html><body><p>Not found<br>http://a.test/no', ''],
};
for (const [name, [file, paths]] of Object.entries(FILES)) {
  test(`reads ${name}`, (t) =>
    t.is(
      read(file)
        .pages.map(({ url }) => url)
        .join(' ')
        .replaceAll('http://a.test', ''),
      paths,
    ));
}

test('a file gives 50,000 URLs at most', (t) => {
  const reader = read(Array.from({ length: 50_010 }, (_, at) => `http://a.test/${at}`).join('\n'), 65_536);
  t.deepEqual([reader.pages.length, reader.omissions], [50_000, ['only the first 50000 URLs were read']]);
});

test.serial('indexes and gzip files are followed, while scope and robots.txt hold', async (t) => {
  const site = await serve(
    t,
    (path) =>
      ({
        '/robots.txt': text(
          `User-agent: *\nDisallow: /secret\nSitemap: ${site.url('/index.xml', 'a.test')}\nSitemap: /gone.xml`,
        ),
        '/index.xml': text(index('/1.xml.gz', '/2.xml.gz', '/index.xml', site.url('/map', 'b.test'))),
        '/1.xml.gz': reply(200, {}, gzipSync(urlset('/1', '/secret', site.url('/', 'b.test')))),
        '/2.xml.gz': reply(200, { 'content-encoding': 'gzip' }, gzipSync(urlset('/2'))),
        '/': '',
      })[path],
  );
  const options = listening({ sitemaps: true, resolve: site.resolve });
  const pages = await crawled(site.url('/', 'a.test'), options);
  t.deepEqual(Object.keys(pages).sort(), ['/', '/1', '/2', '/secret']);
  t.is(pages['/secret'].reason, 'robots');
  t.true(site.log.every(({ host }) => host === 'a.test'));
  t.regex(options.warnings.join(), /gone.xml: sitemap or feed not read to its end: status 404/);
});

test.serial('/sitemap.xml and feeds give URLs that have no depth and pass the depth limit', async (t) => {
  const site = await serve(t, {
    '/': `<link rel="alternate" type="application/rss+xml" href="/feed">${linking('/too-deep')}`,
    '/sitemap.xml': text(urlset('/listed')),
    '/feed': text('<rss><channel><item><link>/post</link></item></channel></rss>'),
    '/listed': linking('/beyond'),
  });
  await crawled(site.url(), { maxDepth: 0 });
  t.deepEqual(site.paths(), ['/']);
  const pages = await crawled(site.url(), { maxDepth: 0, sitemaps: true });
  t.deepEqual(
    Object.entries(pages)
      .map(([path, { depth }]) => [path, depth])
      .sort(),
    [
      ['/', 0],
      ['/listed', null],
      ['/post', null],
    ],
  );
});

test.serial('a sitemap is read up to 50 MB, inflated', async (t) => {
  const file = gzipSync(
    `http://127.0.0.1:1/\n${' '
      .repeat(2 ** 16)
      .concat('\n')
      .repeat(1000)}`,
  );
  const site = await serve(t, (path) => {
    const [early, late] = ['/early', '/late'].map((name) => gzipSync(`${site.url(name)}\n`));
    return path === '/sitemap.xml' ? reply(200, {}, Buffer.concat([early, file, late])) : undefined;
  });
  t.deepEqual(Object.keys(await crawled(site.url(), { sitemaps: true })), ['/', '/early']);
});

test.serial('a sitemap that breaks off gives what came, and a guessed one is not followed out of scope', async (t) => {
  const cut = (request) => request.socket.end(`HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n${urlset('/1')}`);
  const site = await serve(t, (path, host) =>
    path !== '/sitemap.xml' ? undefined : host === 'a.test' ? cut : redirect(site.url('/', 'c.test')),
  );
  await crawled(
    ['a.test', 'b.test'].map((host) => site.url('/', host)),
    listening({ sitemaps: true, retries: 0, resolve: site.resolve }),
  );
  t.deepEqual(site.places(), ['a.test/', 'a.test/1', 'a.test/sitemap.xml', 'b.test/', 'b.test/sitemap.xml']);
});

test.serial('a warning says what a sitemap left out', async (t) => {
  const site = await serve(t, {
    '/robots.txt': text('Sitemap: /big.xml\nSitemap: /other.xml\nSitemap: /index.xml'),
    '/big.xml': text(
      gzipSync(`<urlset><url><loc>/1</loc></url>${' '.repeat(51 * 2 ** 20)}<url><loc>/2</loc></url></urlset>`),
    ),
    '/other.xml': text(urlset('http://b.test/1', 'http://b.test/2')),
    '/index.xml': text(index('http://b.test/map')),
  });
  const options = listening({ sitemaps: true });
  await crawled(site.url(), options);
  t.deepEqual(options.warnings.map((warning) => warning.replace(site.url(), '')).sort(), [
    'big.xml: only the first 50MB were read, with 1 URLs',
    'index.xml: 1 of its sitemaps were left out as out of scope',
    'other.xml: all 2 of its URLs were left out as out of scope, such as "http://b.test/1"',
  ]);
});
