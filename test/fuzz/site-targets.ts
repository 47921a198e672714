// What a site says about itself: robots.txt, sitemaps and URLs.
import assert from 'node:assert/strict';
import { cssUrls } from '../../lib/core/facts/css-urls.js';
import { ignoredParams, paramCutter } from '../../lib/core/url/ignored-params.js';
import { comparable } from '../../lib/core/url/names.js';
import { linkResolver, resolveLink } from '../../lib/core/url/resolve-link.js';
import { compileRules, forbiddingRule, parseRobots } from '../../lib/frontier/robots/rules.js';
import { SitemapReader } from '../../lib/frontier/sitemaps/reader.js';
import { trapIn } from '../../lib/frontier/traps/limits.js';
import { href } from './markup.js';
import type { Random } from './random.js';
import { asBytes, bytesOf, chunksOf, type Target } from './target.js';

const path = (random: Random): string => `/${random.text(8, () => random.of('a|a|b|/|.x|aaaaaaaaaaaaaaaaab'))}`;
const isForbidden = (file: string, target: string): boolean =>
  forbiddingRule(compileRules(parseRobots(bytesOf(file), 'crawlrank')), target) !== null;

/** The authority is RFC 9309's rule, written as regular expressions: the longest match wins, and allow wins a tie. */
export const robots: Target = {
  name: 'robots.txt',
  tokens: [
    'User-agent: *\n',
    'User-agent: crawlrank\n',
    'Disallow:',
    'Allow: /',
    'Crawl-delay: 1e9',
    'Sitemap: ',
    '*',
    '$',
    '%2F',
    '?',
    '/a',
  ],
  generate(random) {
    const rules = random.list(6, () => ({
      allows: random.oneIn(2),
      pattern: path(random).replace(/[ab]/g, (letter) => (random.oneIn(12) ? '*' : letter)) + random.of('||$'),
    }));
    const lines = rules.map(
      ({ allows, pattern }) => `${allows ? 'Allow' : 'disallow '}: ${pattern}${random.of('| # why')}`,
    );
    const file = ['User-agent: other', 'Disallow: /', '', 'User-agent: *', ...lines].join(random.of('\n|\r\n'));
    const target = path(random);
    const [winner] = rules
      .filter(({ pattern }) => new RegExp(`^${pattern.replaceAll('.', '\\.').replace(/\*+/g, '.*')}`).test(target))
      .sort((a, b) => b.pattern.length - a.pattern.length || Number(b.allows) - Number(a.allows));
    assert.equal(isForbidden(file, target), winner?.allows === false, `${target} under ${file}`);
    return file;
  },
  read: (input, random) => isForbidden(input, path(random) + 'a'.repeat(random.below(4000))),
};

function readSitemap(chunks: Buffer[]): string[] {
  const reader = new SitemapReader('http://a.test/maps/s.xml');
  for (const chunk of chunks) reader.write(chunk);
  reader.end();
  return [...reader.pages.map(({ url }) => url), ...reader.sitemaps];
}

export function sitemapFile(random: Random, urls: string[]): string {
  const written = (url: string): string => (random.oneIn(4) ? `<![CDATA[${url}]]>` : url.replaceAll('&', '&amp;'));
  const each = (entry: (url: string) => string): string => urls.map(entry).join(random.of('|\n  '));
  return (
    random.of('|<?xml version="1.0" encoding="UTF-8"?>\n|<!-- made today -->') +
    random.pick([
      () =>
        `<urlset xmlns="x">${each((url) => `<url><loc>${written(url)}</loc><lastmod>2024-01-02</lastmod><image:image><image:loc>http://no.test/</image:loc></image:image></url>`)}</urlset>`,
      () =>
        `<rss version="2.0"><channel><link>http://no.test/</link>${each((url) => `<item><guid isPermaLink="false">http://no.test/1</guid><link>${written(url)}</link></item>`)}</channel></rss>`,
      () =>
        `<feed xml:base="http://a.test/">${each((url) => `<entry><link rel="edit" href="no"/><link href="${url.replace('http://a.test/', '').replaceAll('&', '&amp;')}"/></entry>`)}</feed>`,
    ])()
  );
}

export const someUrls = (random: Random): string[] =>
  Array.from(
    { length: 1 + random.below(5) },
    (_, at) => `http://a.test/p${at}${random.of('|/|.html|?a=1&b=2|/%C3%A9')}`,
  );

/** What was written has to come out, and where the chunks end may not matter. */
export const sitemaps: Target = {
  name: 'sitemaps and feeds',
  tokens:
    '< > </ /> <url> </url> <loc> </loc> <sitemap> <item> <entry> <![CDATA[ ]]> <!-- --> <!DOCTYPE <!ENTITY [ <? & &#x110000; &#0; xml:base=" ../ http://a.test/'.split(
      ' ',
    ),
  generate(random) {
    const urls = someUrls(random);
    const file = random.oneIn(5) ? urls.join('\r\n') : sitemapFile(random, urls);
    assert.deepEqual(readSitemap([bytesOf(file)]), urls, file);
    return file;
  },
  read: (input, random) => readSitemap(chunksOf(input, random)),
  compare: (input, random) => assert.deepEqual(readSitemap(chunksOf(input, random)), readSitemap([bytesOf(input)])),
};

const BASES = ['http://a.test/', 'https://a.test/x/y/z?q', 'http://a.test:81//x/'];
const cutParams = paramCutter(ignoredParams(['utm_*', '*a*b*c']));

/** The authority is the URL parser. */
export const urls: Target = {
  name: 'URLs',
  tokens: '/ // ../ ./ . .. %2e %7E %% ? & ; ;jsessionid=1 utm_a=1 @ : :80 http:// xn-- 0x7f. [::1] - ab'.split(' '),
  maxBytes: 16_000,
  generate: (random) => asBytes(href(random)),
  read(input, random) {
    const url = linkResolver(random.pick(BASES))(bytesOf(input).toString());
    // A longer one is no link.
    return url && url.length <= 16_000 && [trapIn(url), comparable(url), cutParams(url)];
  },
  compare(input, random) {
    const [base, written] = [random.pick(BASES), bytesOf(input).toString()];
    const url = resolveLink(written, base);
    assert.equal(linkResolver(base)(written), url);
    if (url === null) return;
    assert.notEqual(resolveLink(url), null);
    assert.equal(comparable(comparable(url)), comparable(url));
    const cut = cutParams(url);
    assert.equal(cutParams(cut), cut);
    assert.equal(new URL(cut).origin, new URL(url).origin);
    assert.ok(!new URL(cut).searchParams.has('PHPSESSID'));
  },
};

export const styleSheets: Target = {
  name: 'style sheets',
  tokens: ['url(', '@import', 'image-set(', '/*', '*/', '\\', '@supports', '{', '}', '(', ')', '"', '\n'],
  generate(random) {
    const hrefs = random.list(6, () => random.of('a.png|../b c.woff2?v=1#x|//a.test/c(1).svg'));
    const rule = (href: string): string =>
      random.of(`@import "${href}" print;|a{b:url('${href}'),url(data:,x)}|/* url(no) */a{b:image-set("${href}" 1x)}`);
    const css = hrefs.map(rule).join('\n');
    assert.deepEqual(
      cssUrls(css).map(({ href, line }) => [href, line]),
      hrefs.map((href, at) => [href, at + 1]),
    );
    return css;
  },
  read: (css) => cssUrls(css),
};
