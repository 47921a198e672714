import test from 'ava';
import { fingerprint } from '../../lib/extract/facts/own-text.js';
import { parsePage } from '../../lib/index.js';
import { alikePages } from '../../lib/products/audit/alike-pages.js';
import { cli } from '../support/run.js';
import { html, linking, redirect, reply, serve, text } from '../support/server.js';
import { check, foundIn, page, prose } from '../support/sites.js';

const checkSite = (t, site, ...flags) =>
  check(t, [site.url('/', 'a.test'), ...site.flags, ...flags], { origin: site.url('', 'a.test') });

test.serial('fragments are judged as a browser finds them', async (t) => {
  const good = [
    '#a%3Ab',
    '#c%3Ad',
    '#x',
    '#',
    '#top',
    '#TOP',
    '#x:~:text=y',
    '#:~:text=y',
    '#é',
    '#%C3%A9',
    '#ü',
    '#/route',
    '#!a',
  ];
  const ids = '<p id="a:b"><p id="c%3Ad"><a name=x></a><p id=é><p id=%C3%BC><p name=p><template><p id=t></template>';
  const files = {
    'index.html': page(ids + linking(...good, 'a.pdf#page=2', 'moved.html#x', 'moved.html#y', '#X', '#p', '#t')),
    'a.pdf': '',
    'moved.html': '<meta http-equiv=refresh content="0; url=/">',
  };
  t.deepEqual(
    await foundIn(t, files),
    ['/#X', '/#p', '/#t', '/moved.html#y'].map((target) => `broken-fragment / ${target}`),
  );
});

test.serial('a finding names the URL on the page, and a fragment is looked for where its redirects end', async (t) => {
  const site = await serve(t, {
    '/': page(linking('/a', '/b', '/old#part', '/old#other')),
    '/a': redirect('/c'),
    '/b': redirect('/c'),
    '/old': redirect('/new'),
    '/new': page('<p id=part>'),
  });
  const { found, findings } = await checkSite(t, site);
  t.deepEqual(found, ['broken-fragment / /old#other', 'broken-link / /a', 'broken-link / /b']);
  t.like(findings[0], { detail: `/a: it redirects to ${site.url('/c', 'a.test')}: status 404`, file: '', line: 4 });
});

test.serial('each asset is asked for once, outside the budget, and what loads nothing is not', async (t) => {
  const head = `<link rel=preconnect href=/no1><link rel=dns-prefetch href=/no2><link rel=stylesheet href=/css/a.css>
    <link rel=preload href=/css/a.css><link rel="shortcut icon" href=/icon><meta property=og:image content=/og>
    <style>p { background: url(/inline) }</style>`;
  const body = `<img alt srcset="/i/w_1,h_2/a.png 1x, /b.png 2x"><img alt src=/b.png><form action=/no3></form>
    <video poster=/poster></video><object data=/object></object><p style="background: url('/style')">`;
  const css = '@import "b.css"; a { b: url(); c: url(data:image/png;base64,AA) } /* url(no4) */';
  const site = await serve(t, (path) => ({ '/': page(body, { head }), '/css/a.css': text(css) })[path] ?? text(''));
  const run = await checkSite(t, site, '--max-pages', '1', '--out', '.');
  t.deepEqual(
    site.paths().join(' '),
    '/ /b.png /crawlrankprobe7f3a9c /css/a.css /css/b.css /i/w_1,h_2/a.png /icon /inline /object /og /poster /style',
  );
  t.deepEqual([run.found, (await run.rows('pages.csv')).length], [[], 1]);
});

test.serial('an href that no browser can follow is malformed', async (t) => {
  const bad = [
    'C:\\a.doc',
    'file:///a',
    'htp://a.test/',
    'http://[bad',
    'http://exa mple.com/',
    'mailto:',
    'mailto:ann',
  ];
  const good = [
    'mailto:a@b.test',
    'mailto:?subject=a',
    'tel:1',
    'javascript:void(0)',
    'slack://open',
    'ftp://a.test/',
    '',
  ];
  t.deepEqual(
    await foundIn(t, { 'index.html': page(linking(...bad, ...good)) }),
    bad.map((href) => `malformed-link / ${href}`),
  );
});

test.serial('a refusal is a warning, but for a 403 in scope', async (t) => {
  const paths = ['/401', '/403', '/500', '/503', '/999'];
  const hrefs = paths.flatMap((path) => [path, `http://b.test:PORT${path}`]);
  const site = await serve(t, (path) => (path === '/' ? page(linking(...hrefs)) : reply(Number(path.slice(1)) || 404)));
  const { findings } = await checkSite(t, site, '--patience', '0');
  const kindsOn = (host) => paths.map((path) => findings.find(({ target }) => target === site.url(path, host)).kind);
  t.deepEqual(kindsOn('a.test'), ['blocked-link', 'broken-link', 'broken-link', 'broken-link', 'blocked-link']);
  t.deepEqual(kindsOn('b.test'), ['blocked-link', 'blocked-link', 'broken-link', 'unchecked', 'blocked-link']);
});

test.serial('what robots.txt or a limit keeps out is a finding, and what the user leaves out is counted', async (t) => {
  const site = await serve(t, {
    '/robots.txt': text('User-agent: *\nDisallow: /secret'),
    '/': page(
      `${linking('/secret', '/skip', '/1', 'http://b.test:PORT/')}<img alt src=/cdn><script src=//b.test:PORT/a.js></script>`,
    ),
    '/cdn': redirect('http://b.test/'),
    '/1': page(linking('/2')),
  });
  const run = await checkSite(t, site, '--offline', '--exclude', 'skip', '--max-depth', '1');
  t.deepEqual([run.status, run.found], [0, ['unchecked / /secret', 'unchecked /1 /2']]);
  t.regex(run.stderr, /Checked 2 pages, 1 link,.*\nNot checked: 4 URLs left out \(--offline, --exclude\)/);
  t.false(site.log.some(({ host }) => host === 'b.test'));
  t.regex((await checkSite(t, site, '--offline', '--max-pages', '1')).stdout, /"unchecked".*still waiting/);
});

test.serial('a site that cannot be read fails', async (t) => {
  const site = await serve(t, { 'b.test/robots.txt': reply(500) });
  t.like(await checkSite(t, site), { status: 2, found: ['broken-link  /'] });
  const closed = await check(t, [site.url('/', 'b.test'), ...site.flags]);
  t.deepEqual([closed.status, closed.findings[0].kind], [2, 'incomplete']);
});

test.serial('a canonical URL or noindex settles a repeat, and has to make sense itself', async (t) => {
  const canonical = (href) => `<link rel=canonical href=${href}>`;
  const copy = (head) => page('', { name: 'Same', text: prose(1), head });
  const routes = {
    '/same': html(copy(canonical('/same')), { link: '</same>; rel="canonical"' }),
    '/copy': copy(canonical('/same')),
    '/hidden': copy('<meta name=robots content=noindex>'),
    '/header': html(copy(''), { 'x-robots-tag': 'noindex' }),
    '/two': html(copy(canonical('/two')), { link: '</same>; rel=canonical' }),
    '/chain': copy(canonical('/copy')),
    '/to-hidden': copy(canonical('/hidden')),
    '/to-moved': copy(canonical('/moved')),
  };
  const site = await serve(t, { '/': page(linking(...Object.keys(routes))), '/moved': redirect('/same'), ...routes });
  t.deepEqual(
    (await checkSite(t, site)).found,
    ['/chain /copy', '/to-hidden /hidden', '/to-moved /moved', '/two /two'].map((places) => `bad-canonical ${places}`),
  );
});

test.serial('hreflang needs a real code and a page', async (t) => {
  const codes = ['en', 'en-GB', 'zh-Hant-TW', 'x-default', 'es-419', 'en-EU', 'eng', 'en-UK', 'en_US', 'jp', 'english'];
  const head = `${codes.map((code) => `<link rel=alternate hreflang=${code} href=http://localhost/>`).join('')}<link rel=alternate hreflang=de href=http://localhost/de><link rel=alternate hreflang=fr href=/>`;
  const { findings } = await check(t, ['.'], {
    files: { 'index.html': page('<link rel=alternate hreflang=it href=http://localhost/>', { head }) },
  });
  t.deepEqual(findings.map(({ detail }) => /"(.*)"|404|whole URL|outside the head/.exec(detail)[0]).sort(), [
    '"en-EU"',
    '"en-UK"',
    '"en_US"',
    '"eng"',
    '"english"',
    '"es-419"',
    '"jp"',
    '404',
    'outside the head',
    'whole URL',
  ]);
});

test('alike pages are found among many that share a template', (t) => {
  const pageOf = (url, words) => {
    const collector = fingerprint.collector();
    collector.text(`${prose(0, 100)} ${words}`, false);
    const value = collector.value();
    return { url, hash: url, fingerprint: () => value };
  };
  const originals = Array.from({ length: 2000 }, (_, at) => pageOf(`${at}`, prose(at + 1)));
  const copies = Array.from({ length: 50 }, (_, at) => pageOf(`${at} copy`, `${prose(at + 1)} and so on`));
  const groups = alikePages([...originals, ...copies], () => true).map((group) => group.map(({ url }) => url));
  t.deepEqual(
    groups,
    copies.map(({ url }, at) => [`${at}`, url]),
  );
});

test('a page has its facts', (t) => {
  const markup =
    '\ufeff<html lang=de><meta name=Description content=" A  b"><link rel=canonical href=/c><h1> </h1><h1>One <b>two</b></h1>three';
  t.deepEqual(parsePage(markup, 'http://a.test/', { keep: ['facts'] }).facts, {
    indexable: false,
    canonical: 'http://a.test/c',
    robots: '',
    description: 'A b',
    h1: 'One two',
    lang: 'de',
    words: 3,
    bytes: Buffer.byteLength(markup),
  });
});

test.serial('links.csv says nofollow only where every anchor does', async (t) => {
  const twice = (href, ...rels) => rels.map((rel) => `<a href=${href} rel="${rel}">text</a>`).join('');
  const site = await serve(t, {
    '/': twice('/a', 'nofollow', '') + twice('/b', '', 'nofollow') + twice('/c', 'nofollow', 'ugc'),
  });
  const rows = await (await cli(t, [site.url(), '--write', 'links'])).rows('links.csv');
  t.deepEqual(
    rows.map(({ rel }) => rel),
    ['', '', 'nofollow'],
  );
});
