import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import test from 'ava';
import { byDomain, crawl, linkGraph, pageRank, readState, writeResults } from '../../lib/index.js';
import { page } from '../support/pages.js';
import { useCluster } from '../support/postgres.js';
import { BIN, cli, scratch, start } from '../support/run.js';
import { linking, serve } from '../support/server.js';

const db = useCluster();
const a = (href, text = href) => `<a href="${href}">${text}</a>`;
const path = (url) => new URL(url).pathname;

async function columnOf(run, name, file = 'pages.csv') {
  const rows = (await run.rows(file)).filter(({ outcome = 'ok' }) => outcome === 'ok');
  return Object.fromEntries(rows.map((row) => [row.url ? path(row.url) : row.domain, row[name]]));
}

async function graphOf(pages) {
  const graph = linkGraph();
  await pipeline(pages, graph);
  return graph;
}

test.serial('markup puts links in the template, or keeps them out of it', async (t) => {
  const site = await serve(
    t,
    (target) =>
      ({
        '/': `<link rel=next href=/no1><header>${a('/no2')}</header><div role=navigation><div></div>${a('/no3')}</div><aside>${a('/no4')}</aside>
      <article><header>${a('/yes1')}</header><aside role=note>${a('/yes2')}</aside></article><p>${a('/yes3?PHPSESSID=1')}<footer>${a('/yes3')}${a('/no5')}${a('/main')}</footer>`,
        '/main': `<nav>${a('/no6')}<div role=main><div></div><footer>${a('/yes4')}</footer><nav>${a('/no7')}</nav>${a('/yes5')}</div>${a('/no8')}`,
      })[target] ?? '',
  );
  const run = await cli(t, [site.url(), '--links', 'content', '--measure', 'indegree', '--ignore-robots']);
  const counted = Object.entries(await columnOf(run, 'indegree')).filter(([, degree]) => degree === '1');
  t.deepEqual(counted.map(([url]) => url).sort(), ['/yes1', '/yes2', '/yes3', '/yes4', '/yes5']);
  t.is((await columnOf(run, 'inlinks'))['/no8'], '1');
});

/** No markup says what is template. The first six pages have a menu of their own, and each third page cites the first. */
function plainSite(target) {
  const at = Number(target.slice(1));
  if (Number.isNaN(at)) return target === '/robots.txt' ? undefined : `<table><tr><td>${a('/0', 'Home')}</table>`;
  const menu = at < 6 ? `<ul><li>${a('/x')}<li>${a('/y')}<li>${a('/z')}<ul><li>Page ${at}</ul></ul>` : '';
  const cited = at % 3 === 2 ? a('/1', `as page ${at} says`) : '';
  return `<table><tr><td>${a('/0', 'Home')}<td>${a(`/${(at + 1) % 30}`, 'Next')}<td>${a('/legal')}</table>${menu}<div><p>${cited}${at === 7 ? a('/legal') : ''}</div>`;
}

db.dbTest('what a site repeats is template, with the same ranks in every store and in the library', async (t) => {
  const site = await serve(t, plainSite);
  const plain = await cli(t, [site.url('/0'), '--precision', '17']);
  t.regex(plain.stderr, /2 pages that most others link to hold \d+% of the rank.*--links content/);
  const flags = [site.url('/0'), '--links', 'content', '--measure', 'indegree', '--precision', '17'];
  const run = await cli(t, flags);
  const degrees = Object.entries(await columnOf(run, 'indegree')).filter(([, degree]) => degree !== '0');
  t.deepEqual(degrees, [
    ['/1', '10'],
    ['/legal', '1'],
  ]);
  t.notRegex(run.stderr, /--links content/);

  const expected = (await run.rows('pages.csv')).map(({ url, pagerank }) => ({ node: url, score: Number(pagerank) }));
  const options = { links: 'content', precision: 17 };
  t.deepEqual(await pageRank(await graphOf(crawl([site.url('/0')], options)), options).toArray(), expected);
  for (const state of [join(scratch(t), 'crawl.db'), db.fresh()]) {
    await cli(t, [...flags, '--state', state, '--max-pages', '9']);
    t.is((await cli(t, ['--state', state, '--max-pages', '99'])).read('pages.csv'), run.read('pages.csv'));
    t.deepEqual(await pageRank(await graphOf(readState(state)), options).toArray(), expected);
    t.regex(
      (await cli(t, ['why', state, site.url('/legal')])).stdout,
      /with --links content. Content links: 1 of the 30 from other pages, and 0 of the 1 to them[^]*comes from:\n.*\/7\n/,
    );
    const all = await cli(t, ['export', state, '--links', 'all', '--measure', 'none', '--precision', '17']);
    t.is(all.read('pages.csv'), plain.read('pages.csv'));
  }
});

test.serial('a state or a graph that lacks what an option needs names that option', async (t) => {
  const site = await serve(t, { '/': '' });
  const { cwd } = await cli(t, [site.url(), '--state', 'crawl.db']);
  for (const flags of [['--links', 'content'], ['--merge-duplicates']])
    for (const command of ['export', '--state'])
      t.like(await cli(t, [command, 'crawl.db', ...flags], { cwd }), {
        status: 1,
        stderr: `crawlrank: crawl.db: it lacks what ${flags.join(' ')} needs; crawl into a new state with that option\n`,
      });
  await t.throwsAsync(pageRank(await graphOf([page(site.url())]), { links: 'content' }).toArray(), {
    message: /give it to the crawl too/,
  });
  const before = site.log.length;
  t.regex((await cli(t, [site.url(), '--teleport', 'none.csv'])).stderr, /--teleport none.csv: no such file/);
  t.is(site.log.length, before);
});

test.serial('--teleport from a pipe ranks as from a file, in every command', async (t) => {
  const site = await serve(t, { '/': linking('/a', '/b'), '/a': linking('/b'), '/b': '' });
  const files = {
    'jumps.csv': `${site.url('/a')},1\nconstructor,2\n${site.url('/a')},2\n${site.url('/b')},1\n`,
    'edges.csv': `${site.url('/a')},constructor\nconstructor,${site.url('/b')}\n`,
  };
  const outputWith = async (jumps) => {
    const run = (args) => `"${process.execPath}" "${BIN}" ${args} --quiet --teleport ${jumps}`;
    const commands = [
      run(`${site.url()} --state crawl.db`),
      run('recrawl crawl.db'),
      run('export crawl.db --ndjson'),
      run(`why crawl.db ${site.url('/b')}`).replace('--quiet', ''),
      run('rank edges.csv'),
      `"${process.execPath}" "${BIN}" export crawl.db --quiet`,
      'cat pages.csv',
    ];
    return start(t, 'bash', ['-c', commands.join(' && ')], { files }).done;
  };
  const { stdout } = await outputWith('jumps.csv');
  t.regex(stdout, /constructor,0\.\d+\n[^]*url,outcome/);
  t.like(await outputWith('<(cat jumps.csv)'), { status: 0, stdout });
});

test.serial('duplicates are one node, which has the links of all', async (t) => {
  const site = await serve(t, {
    '/': linking('/copy', '/c', '/p', '/product'),
    '/c': 'same',
    '/copy': 'same',
    '/p': `<link rel=canonical href=/product>${linking('/')}`,
    '/product': '<link rel=canonical href=/gone>',
  });
  const merged = await serve(t, { '/': linking('/c', '/product'), '/c': '', '/product': linking('/') });
  const expected = { ...(await columnOf(await cli(t, [merged.url()]), 'pagerank')), '/copy': '', '/p': '' };
  const { cwd } = await cli(t, [site.url(), '--audit', '--state', 'crawl.db']);
  for (const args of [[site.url()], ['export', 'crawl.db']])
    t.deepEqual(
      Object.entries(await columnOf(await cli(t, [...args, '--merge-duplicates'], { cwd }), 'pagerank')),
      Object.entries(expected),
    );
  t.regex(
    (await cli(t, ['why', 'crawl.db', site.url('/p'), '--merge-duplicates'], { cwd })).stdout,
    /ranked as one with \S+\/product\./,
  );
});

test.serial('export ranks without pages or links as a crawl without them would', async (t) => {
  const site = await serve(t, {
    '/': `${linking('/a', '/tag', 'http://ads.test/')}<a rel=nofollow href=/b>b</a>`,
    '/a': linking('/b', '/'),
    '/b': '',
    '/tag': linking('/a'),
  });
  const flags = ['--exclude', 'tag', '--obey-nofollow'];
  const expected = await columnOf(await cli(t, [site.url(), ...flags]), 'pagerank');
  const { cwd } = await cli(t, [site.url(), '--state', 'crawl.db']);
  t.deepEqual(await columnOf(await cli(t, ['export', 'crawl.db', ...flags], { cwd }), 'pagerank'), {
    ...expected,
    '/tag': '',
  });
  const domains = await columnOf(
    await cli(t, ['export', 'crawl.db', '--exclude', 'ads'], { cwd }),
    'pagerank_score',
    'pagerank_results.csv',
  );
  t.deepEqual(domains, { [`127.0.0.1:${site.port}`]: '1.000000', 'ads.test': '' });

  // A script may hand the crawl's own options to writeResults.
  const own = await cli(t, [site.url(), '--state', 'crawl.db', '--exclude', 'ads']);
  const before = own.read('pagerank_results.csv');
  await writeResults(join(own.cwd, 'crawl.db'), { out: own.cwd, exclude: /ads/ });
  t.is(own.read('pagerank_results.csv'), before);
});

test('a domain edge weighs as many as the pages that link, and a teleport may name a domain or a page', async (t) => {
  const [A, B, C] = ['a', 'b', 'c'].map((name) => `http://${name}.test/`);
  const graph = await graphOf([page(A, B, `${B}2`, C), page(`${A}1`, B), page(`${A}2`, B), page(C)]);
  const once = { damping: 1, iterations: 1 };
  const scores = async (of, options) =>
    (await pageRank(of, { ...once, ...options }).toArray()).map(({ node, score }) => `${node} ${score}`);
  t.deepEqual(await scores(byDomain(graph), { weighted: true, teleport: [`${A}1`] }), [
    'b.test 0.75',
    'c.test 0.25',
    'a.test 0',
  ]);
  t.deepEqual(await scores(graph, { damping: 0, teleport: { 'A.test': 3, [C]: 5 } }), [
    `${C} 0.625`,
    ...['', 1, 2].map((end) => `${A}${end} 0.125`),
  ]);
});
