import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import test from 'ava';
import { zipSync } from 'fflate';
import { parseWeight } from '../../lib/graph/edge-lists/weights.js';
import { readSeeds, readWarc } from '../../lib/index.js';
import { gzipEach, message, record, response } from '../support/archives.js';
import { cli, crawled, listening, scratch } from '../support/run.js';
import { html, linking, serve } from '../support/server.js';
import { stateKinds } from '../support/states.js';

test('a page in Shift_JIS without a declaration is read as that', async (t) => {
  const title = Buffer.from('93fa967b8cea82cc8379815b835782c582b7814282b182ea82cd83658358836782c582b7', 'hex');
  const site = await serve(t, { '/': html(Buffer.concat([Buffer.from('<title>'), title, Buffer.from('</title>')])) });
  t.is((await crawled([site.url()]))['/'].title, '日本語のページです。これはテストです');
});

for (const kind of stateKinds()) {
  kind.test('a caret is one URL, escaped or not', async (t) => {
    const site = await serve(t, (path) =>
      path === '/' ? linking('/quote/%5EGSPC.html') : linking('/quote/^GSPC.html'),
    );
    const state = kind.fresh(scratch(t));
    await crawled([site.url()], { state });
    await crawled([site.url('/quote/^GSPC.html')], { state });
    t.is(site.paths().length, 2);
    t.regex((await cli(t, ['why', state, site.url('/quote/^GSPC.html')])).stdout, /A page at depth/);
  });
}

const PAGES = ['a', 'b', 'c'].map((name) => [`http://a.test/${name}`, `<title>${name}</title>`]);
const responses = PAGES.map(([url, body]) => response(url, body));
const ARCHIVES = {
  'records without their closing blank lines': Buffer.concat(responses.map((it) => it.subarray(0, -4))),
  'such records in gzip members': gzipEach(responses.map((it) => it.subarray(0, -4))),
  'lengths that are two bytes short': Buffer.concat(
    PAGES.map(([url, body]) => record('response', url, message(body), { 'Content-Length': message(body).length - 2 })),
  ),
  'a WACZ file': zipSync({
    'datapackage.json': Buffer.from('{}'),
    'archive/one.warc.gz': [gzipEach(responses.slice(0, 2)), { level: 0 }],
    'archive/two.warc': responses[2],
  }),
};

for (const [name, bytes] of Object.entries(ARCHIVES)) {
  test(`every page is read from ${name}`, async (t) => {
    const options = listening();
    const pages = await readWarc(join(scratch(t, { file: bytes }), 'file'), options).toArray();
    t.deepEqual(pages.map((page) => [page.url, page.html]).sort(), PAGES);
    t.deepEqual(options.warnings, []);
  });
}

test('a zip file without an archive, or cut short, is an error', async (t) => {
  const cwd = scratch(t, {
    none: zipSync({ 'a.txt': Buffer.from('a') }),
    cut: ARCHIVES['a WACZ file'].subarray(0, 200),
  });
  await t.throwsAsync(readWarc(join(cwd, 'none')).toArray(), { message: /holds no WARC file/ });
  await t.throwsAsync(readWarc(join(cwd, 'cut')).toArray(), { message: /zip file is damaged/ });
});

test('an undirected edge list is read both ways, by its header or by the flag', async (t) => {
  const ranked = async (stdin, ...flags) => (await cli(t, ['rank', '--weighted', ...flags], { stdin })).stdout;
  const edges = '1\t2\t1\n2\t3\t5\n3\t3\t2\n';
  const [both, directed, ...others] = await Promise.all([
    ranked(`${edges}2\t1\t1\n3\t2\t5\n`),
    ranked(`# Directed graph, not an undirected one\n% asym posweighted\n${edges}`),
    ranked(edges, '--undirected'),
    ranked(`# Undirected graph: a.txt\n# FromNodeId\tToNodeId\n${edges}`),
    ranked(`% sym posweighted\n${edges}`),
  ]);
  t.deepEqual(others, [both, both, both]);
  t.not(directed, both);
});

test('columns whose names end alike are a header', async (t) => {
  const run = await cli(t, ['rank'], { stdin: 'POST_ID\tTARGET_SUBREDDIT\tSOURCE_SUBREDDIT\nx1\tpics\tfunny\n' });
  t.regex(run.stdout, /^node,pagerank_score\npics,.*\nfunny,.*\n$/);
});

test('a weight may have its digits in threes', (t) => {
  const texts = ['1,200.25', '1.200,25', '1 200,25', "1'200.25", '1,200,000', '1.200', '1,5', '1,200', '1,20.5'];
  t.deepEqual(texts.map(parseWeight), [1200.25, 1200.25, 1200.25, 1200.25, 1_200_000, 1.2, 1.5, null, null]);
});

test('an empty teleport weight among others gets a warning', async (t) => {
  const run = await cli(t, ['rank', '--teleport', 't.csv'], {
    stdin: 'a,b\nb,c\n',
    files: { 't.csv': 'a,50\nb,\nc,20\n' },
  });
  t.regex(run.stderr, /t\.csv: line 2 has no weight/);
});

test('a list in a packing that is not read is refused by its name', async (t) => {
  const cwd = scratch(t, { 'list.txt': 'a.test\n' });
  execFileSync('tar', ['cf', 'list.tar', 'list.txt'], { cwd });
  const packed = {
    '.tar.gz': gzipSync(readFileSync(join(cwd, 'list.tar'))),
    '.bz2': Buffer.from('BZh91AY&SY\x9a\x00\x01', 'latin1'),
    '.xz': Buffer.from('fd377a585a000004e6d6b446', 'hex'),
    '.zst': Buffer.from('28b52ffd0458390000612e74', 'hex'),
  };
  for (const [name, bytes] of Object.entries(packed))
    await t.throwsAsync(readSeeds([bytes]).toArray(), {
      message: (text) => text.includes(name) && /unpack it/.test(text),
    });
});
