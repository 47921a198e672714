import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { parseString } from 'fast-csv';
import { linkGains } from '../../lib/graph/measures/link-gain.js';
import { linkGraph, pageRank, suggestLinks } from '../../lib/index.js';
import { useCluster } from '../support/postgres.js';
import { cli, scratch } from '../support/run.js';
import { serve } from '../support/server.js';

const db = useCluster();
const rowsOf = (csv) => parseString(csv, { headers: true }).toArray();
const post = (title, body, head = '', lang = 'en') =>
  `<html lang=${lang}><title>${title} | Oven</title>${head}\n<nav><a href=/>Home</a></nav>\n<main><h1>${title}</h1>\n${body}</main>`;
const withIndex = (pages, lang = 'en') => ({
  ...pages,
  'index.html': post(
    'Posts',
    Object.keys(pages)
      .map((name, at) => `<li><a href=${name}>${at}</a>`)
      .join(''),
    '',
    lang,
  ),
});
const STARTER = '<p>A sourdough starter is flour and water. Feed the sourdough starter daily, and keep the yeast warm.';
const BLOG = withIndex({
  'starter.html': post('How to feed a sourdough starter', STARTER),
  'rye.html': post(
    'Rye bread',
    '<p>Mix flour and water.\nThen add the\nsourdough starter, with its yeast. Bake it.<p>The sourdough starter again.',
  ),
  'places.html': post(
    'Places',
    '<h2>The sourdough starter</h2><pre>a sourdough starter in code</pre><p>See <a href=//b.test/>a sourdough starter with flour</a> elsewhere today.',
  ),
  'linked.html': post('Linked', '<p>Your sourdough starter needs flour and water: <a href=starter.html>see here</a>.'),
  'hidden.html': post('Banneton baskets', '<p>Banneton baskets hold the dough.', '<meta name=robots content=noindex>'),
  'german.html': post('Dinkel Mehl', '<p>Dinkel Mehl ist gut.', '', 'de'),
  'others.html': post('Others', '<p>Banneton baskets hold the dough, and Dinkel Mehl ist gut.'),
});

db.dbTest('a page that is mentioned and never linked gets a link, only where one belongs', async (t) => {
  const cwd = scratch(t, Object.fromEntries(Object.entries(BLOG).map(([name, html]) => [`site/${name}`, html])));
  const states = [join(cwd, 'c.db'), db.fresh()];
  const runs = await Promise.all(
    [[], ...states.map((state) => ['--state', state])].map((more, at) =>
      cli(t, ['site', '--write', 'suggestions', '--out', `${at}`, ...more], { cwd }),
    ),
  );
  const [csv, ...others] = runs.map(({ read }, at) => read(`${at}/suggestions.csv`));
  t.deepEqual(others, [csv, csv]);
  const rows = await rowsOf(csv);
  const row = {
    source: 'http://localhost/rye.html',
    target: 'http://localhost/starter.html',
    anchor: 'sourdough starter',
    sentence: 'Then add the sourdough starter, with its yeast.',
  };
  t.is(rows.length, 1);
  t.like(rows[0], { ...row, file: 'site/rye.html', line: '6' });
  t.regex(runs[0].stderr, /1 link to add, to 1 page\. With all of them.*\n +\+\d+% +http:\/\/localhost\/starter.html/);
  t.like(await suggestLinks(states[1]).toArray(), [{ ...row, gain: Number(rows[0].gain), line: 6 }]);

  const why = async (...more) =>
    JSON.parse((await cli(t, ['why', 'c.db', row.target, '--json', '--precision', '9', ...more], { cwd })).stdout);
  const [before, after] = [await why(), await why('--add-links', '0/suggestions.csv')];
  t.like(before.bestLink, row);
  t.true(Math.abs((after.score / before.score - 1) / rows[0].gain - 1) < 0.01);
});

test("neither a section's heading nor the site's everyday words stand for a page", async (t) => {
  const notes = Array.from({ length: 20 }, (_, at) => [
    `${at}.html`,
    post(`Note${at}`, `<p>Day${at} needs flour${at < 4 ? ', and a white bowl' : ''}.`),
  ]);
  const pages = withIndex({
    ...Object.fromEntries(notes),
    'sections.html':
      '<title>Ovens</title><main><h1>The problem</h1><p>Steam cracks a stone.<h1>The cure</h1><p>Dry the stone.',
    'long.html': post(
      'AutoLyse, lamination, scoring and retarding with white flour',
      '<p>AutoLyse rests white flour. AutoLyse softens white flour, so white flour stretches after AutoLyse.',
    ),
    'plain.html': post('Monday', '<p>It rests and softens, so white flour stretches after that.'),
    'source.html': post('Diary', '<p>The problem is steam on a stone. AutoLyse rests and softens the white flour.'),
  });
  const files = Object.fromEntries(Object.entries(pages).map(([name, html]) => [`site/${name}`, html]));
  const { read } = await cli(t, ['site', '--write', 'suggestions'], { files });
  t.deepEqual(
    (await rowsOf(read('suggestions.csv'))).map(({ anchor, target }) => [anchor, target]),
    [['AutoLyse', 'http://localhost/long.html']],
  );
});

test('German and Japanese mentions are found, in their own forms and not inside other words', async (t) => {
  const sites = {
    de: [
      ['Frische Hefewürfel', 'Frische Hefewürfel lassen den Teig gehen.'],
      'Mit frischen Hefewürfeln wird der Teig gehen.',
      'frischen Hefewürfeln',
      'Die frische Hefewürfelpresse steht im Teig.',
    ],
    ja: [
      ['天然酵母の育て方', '天然酵母は小麦粉と水で育てます。天然酵母は温かい所に置きます。'],
      'このパンは天然酵母と小麦粉で作ります。',
      '天然酵母',
      'この天然酵母菌研究所は小麦粉を売ります。',
    ],
  };
  for (const [lang, [[title, text], mention, anchor, other]] of Object.entries(sites)) {
    const pages = {
      'a.html': post(title, `<p>${text}`, '', lang),
      'b.html': post('B', `<p>${mention}`, '', lang),
      'c.html': post('C', `<p>${other}`, '', lang),
    };
    const { read } = await cli(t, ['.', '--write', 'suggestions'], { cwd: scratch(t, withIndex(pages, lang)) });
    t.deepEqual(
      (await rowsOf(read('suggestions.csv'))).map((it) => [it.source, it.anchor, it.sentence]),
      [['http://localhost/b.html', anchor, mention]],
    );
  }
});

test("a site's own links teach which words mean a page, and which words its editors pass over", async (t) => {
  const pages = {
    'ref.html': post('Reference', '<p>All about it.'),
    'misc.html': post('Miscellany', '<p>The rest of it.'),
  };
  for (let at = 0; at < 240; at++) {
    const [code, word] = [
      at < 230 ? '<a href="ref.html#open"><code>open()</code></a>' : '<code>open()</code>',
      at < 5 ? '<a href=misc.html>the file</a>' : 'the file',
    ];
    pages[`${at}.html`] = post(`Page${at}`, `<p>In step${at}, call ${code} to open ${word} now.`);
  }
  const cwd = scratch(t, withIndex(pages));
  const rows = await rowsOf((await cli(t, ['.', '--write', 'suggestions'], { cwd })).read('suggestions.csv'));
  t.is(rows.length, 10);
  t.deepEqual(
    [...new Set(rows.map(({ anchor, target }) => `${anchor} ${target}`))],
    ['open() http://localhost/ref.html#open'],
  );
  t.true(rows.every(({ confidence }) => Math.abs(confidence - 230 / 240) < 0.15));
  t.deepEqual(
    await rowsOf(
      (await cli(t, ['.', '--write', 'suggestions', '--focus', 'http://localhost/7.html'], { cwd })).read(
        'suggestions.csv',
      ),
    ),
    [],
  );
  t.regex(
    (await cli(t, ['.', '--write', 'suggestions', '--focus', 'http://localhost/none'], { cwd })).stderr,
    /--focus: .* is no page of the crawl/,
  );
});

test('a gain is what a full ranking with that link gives, under any options', async (t) => {
  const node = fc.nat(11);
  const options = fc.record({ reverse: fc.boolean(), damping: fc.constantFrom(0.5, 0.85, 0.95) });
  async function holds(edges, link, given, teleport) {
    const graph = linkGraph();
    const [links, url, chosen] = [
      graph.links,
      (at) => `http://a.test/${at.toString(16)}`,
      { ...given, tolerance: 1e-12 },
    ];
    for (let at = 0; at < 12; at++)
      links.add({
        url: url(at),
        outcome: 'ok',
        links: edges.flatMap(([from, to]) => (from === at ? { url: url(to) } : [])),
      });
    const jumps = teleport === null ? undefined : { [url(link[1])]: 0.1, [url(teleport)]: 1 };
    const ranked = () => pageRank(graph, { ...chosen, teleport: jumps }).ranking();
    const before = await ranked();
    const [gain] = linkGains(before, [link], chosen);
    links.added.set(links.table.find(url(link[0])), [links.table.find(url(link[1]))]);
    const truth = (await ranked()).scores[link[1]] / before.scores[link[1]] - 1;
    t.true(Math.abs(gain - truth) <= 0.01 * Math.abs(truth) + 1e-6, `${gain} is not ${truth}`);
  }
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(node, node), { maxLength: 40, size: 'max' }),
      fc.tuple(node, node),
      options,
      fc.option(node),
      holds,
    ),
    { seed: 1, numRuns: 200 },
  );
});

test('--add-links takes a list as users save it, and names a link that fits no page', async (t) => {
  const site = await serve(t, { '/': '<a href=/a>a</a><a href=/b>b</a>', '/a': 'a', '/b': 'b' });
  const { cwd, read } = await cli(t, [site.url(), '--state', 'c.db']);
  const [plain, a, b] = [read('pages.csv'), site.url('/a'), site.url('/b')];
  async function exported(text) {
    writeFileSync(join(cwd, 'add.csv'), text);
    const { stderr, status } = await cli(t, ['export', 'c.db', '--add-links', 'add.csv'], { cwd });
    return { stderr, status, pages: read('pages.csv') };
  }
  const { pages } = await exported(`source,target\n${a},${b}\n`);
  t.not(pages, plain);
  for (const text of [`${a} ${b}#part`, `\ufeffTarget;Source\r\n${b};${a}\r\n`])
    t.like(await exported(text), { pages });
  t.regex((await exported(`${a},${b}\n${a},${b}x`)).stderr, /line 2: .* is no page of the crawl; 1 such link left out/);
  t.like(await exported(`${a},${b}x`), { status: 1 });
  t.regex((await exported('source,target\n')).stderr, /it has no link/);
  t.regex((await cli(t, ['export', 'c.db', '--write', 'suggestions'], { cwd })).stderr, /needs kept pages/);
});

test('a byline is no content, an audited state knows that, and links.csv says it', async (t) => {
  const byline = (at) =>
    `<div class=wp-block-post-author-name><a href=/ann${at % 2}>Ann</a></div><p>Filed in <a href=/t${at % 2} rel=tag>Bread</a>`;
  const posts = [0, 1, 2].map((at) => [
    `/${at}`,
    `<main><article class="post tag-bread author">${byline(at)}<p>Go on to <a href=/${(at + 1) % 3}>part ${at}</a>.`,
  ]);
  const site = await serve(t, { ...Object.fromEntries(posts), '/ann0': 'a', '/ann1': 'a', '/t0': 't', '/t1': 't' });
  const { cwd } = await cli(t, [site.url('/0'), '--state', 'c.db', '--audit']);
  const { read } = await cli(t, ['export', 'c.db', '--links', 'content', '--write', 'links'], { cwd });
  const links = await rowsOf(read('links.csv'));
  t.deepEqual(
    links.filter(({ content }) => content === 'true').map(({ text }) => text),
    ['part 0', 'part 1', 'part 2'],
  );
  t.is(links.filter(({ content }) => content === 'false').length, 6);
  t.is((await cli(t, [site.url('/0'), '--audit', '--write', 'links'])).read('links.csv'), read('links.csv'));
  t.regex((await rowsOf(read('pages.csv')))[2].url, /\/\d$/);
});

test("why explains a domain's score too", async (t) => {
  const site = await serve(t, { '/': '<a href="http://b.test/">b</a>' });
  const { cwd } = await cli(t, [site.url(), '--state', 'c.db']);
  const { domain } = JSON.parse((await cli(t, ['why', 'c.db', 'b.test', '--json'], { cwd })).stdout);
  t.like(domain, { domain: 'b.test', place: 1, sources: [{ domain: `127.0.0.1:${site.port}` }] });
});
