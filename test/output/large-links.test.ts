import { readdirSync } from 'node:fs';
import test from 'ava';
import { BIN, scratch, start, startCli } from '../support/run.js';
import { serve } from '../support/server.js';

// Each page links to every other, which makes enough links for a thread.
const PATHS = Array.from({ length: 230 }, (_, at) => `/${1000 + at}`);
const othersOf = (path) => PATHS.filter((other) => other !== path);
const denseSite = (t) =>
  serve(t, (path) =>
    othersOf(path)
      .map((other) => `<a href="${other}">=é, "${other}"</a>`)
      .join(''),
  );

test('a large links.csv is whole and in order, beside the other files, in memory and from a state', async (t) => {
  const site = await denseSite(t);
  const rows = PATHS.flatMap((path) =>
    othersOf(path).map((other) => `${site.url(path)},${site.url(other)},"'=é, ""${other}""",\n`),
  );
  for (const flags of [[], ['--state', 'c.db']]) {
    const run = await startCli(t, [site.url(PATHS[0]), '--write', 'links,broken,report', ...flags]).done;
    t.is(run.status, 0);
    t.true(run.read('links.csv') === `source,target,text,rel\n${rows.join('')}`);
    t.regex(run.read('report.html'), /<\/html>/);
  }
});

test('a disk that fills under a large links.csv is named, and the old file and the other results are kept', async (t) => {
  const site = await denseSite(t);
  const cwd = scratch(t, { 'links.csv': 'source,target,text,rel\n' });
  const args = [process.execPath, BIN, site.url(PATHS[0]), '--write', 'links,broken'];
  const run = await start(t, 'sh', ['-c', 'ulimit -f 1000; exec "$@"', 'sh', ...args], { cwd }).done;
  t.is(run.status, 1);
  t.regex(run.stderr, /crawlrank: cannot write links\.csv: .*too large/);
  t.is(run.read('links.csv'), 'source,target,text,rel\n');
  t.deepEqual(readdirSync(cwd).sort(), [
    'broken_links.csv',
    'crawled_pages.csv',
    'links.csv',
    'pagerank_results.csv',
    'pages.csv',
  ]);
});
