import { readdirSync } from 'node:fs';
import test from 'ava';
import { progressLine } from '../../lib/cli/progress.js';
import { parseDuration, parseSize } from '../../lib/core/options/units.js';
import { Tally } from '../../lib/crawl/finished/stats.js';
import { cli, startCli } from '../support/run.js';

const files = {
  'list.txt': '',
  'typo.json': '{"maxPage": 1}',
  'value.json': '{"timeout": 30}',
  'comma.json': '{\n  "maxPages": 1,\n}',
  'word.json': '{\n  "scope": all\n}',
};

const MISTAKES = {
  '': /no seeds/,
  '--max-pages 0': /--max-pages: expected a whole number, 1 or more; got "0"/,
  '--max-pages': /'--max-pages <n>' argument missing/,
  '--out --quiet': /--out: expected a value before --quiet/,
  '--max-page 5': /unknown option '--max-page'; did you mean --max-pages\?/,
  '--timeout 30': /--timeout: expected a number with a unit/,
  '--max-body 1TB': /--max-body: expected a size/,
  '--scope world': /--scope: expected domain, site, prefix or all/,
  '--include (': /--include: expected a regular expression/,
  '--write links,nope': /--write: expected links, /,
  '--resolve a.test:80': /--resolve: expected HOST:PORT:ADDRESS/,
  '--damping 2': /--damping: expected a number from 0 to 1/,
  '--quiet --verbose': /only one/,
  '--seeds missing.txt': /--seeds missing.txt: no such file/,
  '--seeds .': /--seeds \.: it is a folder/,
  '--config typo.json': /unknown option "maxPage"; did you mean maxPages\?/,
  '--config value.json': /timeout: expected a number with a unit/,
  '--config comma.json': /line 3, column 1: not valid JSON/,
  '--config word.json': /line 2, column 12: not valid JSON/,
  'localhost 500': /--max-pages 500/,
  'localhost 5 65': /THREADS: expected a whole number from 1 to 64/,
  'localhost many 4': /MAX_PAGES: expected a whole number/,
  'list.txt': /--seeds list.txt/,
  frobnicate: /neither a command/,
  'ftp://me:secret@localhost/': /"ftp:\/\/me:\*\*\*@localhost\/" is not a seed/,
  'rank missing.csv': /missing.csv: no such file/,
  'rank --max-pages 1': /unknown option '--max-pages'/,
};

for (const [args, message] of Object.entries(MISTAKES)) {
  test.serial(`crawlrank ${args} gets one line`, async (t) => {
    const run = await cli(t, args.split(' ').filter(Boolean), { files });
    t.like(run, { status: 1, stdout: '' });
    t.regex(run.stderr, /^crawlrank: .*\n$/);
    t.regex(run.stderr, message);
    t.is(readdirSync(run.cwd).length, Object.keys(files).length);
  });
}

test('-h gives the common options on one screen', async (t) => {
  for (const command of [[], ['check']]) {
    const { stdout } = await cli(t, [...command, '-h']);
    t.regex(stdout, /Common options:[^]*--write/);
    t.true(stdout.trimEnd().split('\n').length <= 24, stdout);
  }
});

test('--help and --version print on stdout', async (t) => {
  t.regex((await cli(t, ['--help'])).stdout, /^Usage: crawlrank[^]*--max-pages <n>/);
  t.regex((await cli(t, ['--version'])).stdout, /^\d+\.\d+\.\d+\n$/);
});

test('rank prints the scores of an edge list', async (t) => {
  const run = await cli(t, ['rank', '--iterations', '1'], { stdin: 'source,target\n=a,b\n' });
  t.like(run, { status: 0, stderr: '', stdout: "node,pagerank_score\nb,0.712500\n'=a,0.287500\n" });
});

test('durations and sizes need a unit', (t) => {
  t.deepEqual(['250ms', '1.1s', '5m', '2h', '7d', '0', '5', '-1s'].map(parseDuration), [
    250,
    1100,
    3e5,
    72e5,
    6048e5,
    0,
    NaN,
    NaN,
  ]);
  t.deepEqual(['512KB', '10mb', '10'].map(parseSize), [524_288, 10_485_760, NaN]);
});

test('progress has a bar where there is a budget and a terminal', (t) => {
  const tally = new Tally();
  Object.assign(tally.outcomes, { ok: 1500, failed: 2 });
  t.regex(
    progressLine(tally, { queueSize: 7, progress: { pagesBefore: 0 } }, 6000)(true).line,
    /^█{5}░{15} 1,500\/6,000 pages, \S+\/s, 7 queued, 2 failed/,
  );
  t.regex(progressLine(tally, { queueSize: 7, progress: { pagesBefore: 0 } })(false).line, /^1,500 pages, /);
});

test('help for a reader that has gone is no error', async (t) => {
  const run = startCli(t, ['--help']);
  run.child.stdout.destroy();
  t.like(await run.done, { status: 0, stderr: '' });
});

test('the help of check leaves out what a checker has no use for, and still takes it', async (t) => {
  t.notRegex((await cli(t, ['check', '--help'])).stdout, /--damping|--warc|--extract/);
  t.is((await cli(t, ['check', '.', '--offline', '--damping', '0.5'], { files: { 'index.html': 'a' } })).status, 0);
});
