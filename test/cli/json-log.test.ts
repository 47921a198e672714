import test from 'ava';
import { BIN, cli, start } from '../support/run.js';
import { linking, serve } from '../support/server.js';

function entriesOf(t, { stderr }) {
  const entries = stderr
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const { time, level, message } of entries) {
    t.is(new Date(time).toISOString(), time);
    t.regex(level, /^(info|warn|error)$/);
    t.regex(message, /^(?!crawlrank: )\S/);
  }
  return entries;
}

test.serial('every command logs objects, with fields for its figures', async (t) => {
  const site = await serve(t, { '/': linking('/gone') });
  const files = { 'seeds.txt': `${site.url()}\nnot a seed\n`, 'empty.csv': '' };
  const run = await cli(t, ['--seeds=seeds.txt', '--log', 'json', '--verbose', '--state=c.db', '--keep-pages'], {
    files,
  });
  const entries = entriesOf(t, run);
  t.is(run.stdout, '');
  t.true(entries.some(({ level }) => level === 'warn'));
  t.like(
    entries.findLast(({ event }) => event === 'url'),
    { url: site.url('/gone'), outcome: 'failed', status: 404 },
  );
  t.like(entries.at(-2), { event: 'summary', outcomes: { ok: 1, failed: 1 }, reasons: { 'http-status': 1 } });
  t.true(entries.at(-1).paths.includes('pages.csv'));
  for (const [line, last] of [
    [`check ${site.url()}`, { event: 'findings', errors: 1 }],
    ['recrawl c.db', { event: 'changes', new: 0 }],
    ['export c.db --quiet --fail-on-broken', { level: 'error' }],
    ['index c.db', { level: 'info' }],
    ['search c.db nothing', { message: 'No page holds every word.' }],
    ['diff c.db c.db', { level: 'info' }],
    ['rank empty.csv', { level: 'warn' }],
    ...['why', 'words', 'import', 'ui a b'].map((line) => [line, { level: 'error' }]),
  ]) {
    const entry = entriesOf(t, await cli(t, [...line.split(' '), '--log=json'], { cwd: run.cwd })).at(-1);
    t.like(entry, last, line);
    t.notRegex(entry.message, /unknown option/);
  }
});

test.serial('usage errors are objects, wherever the format is given, and a flag wins', async (t) => {
  const files = { 'good.json': '{"log":"json"}', 'bad.json': '{"nope":1,"log":"json"}' };
  for (const line of ['--nope --log json', '--max-pages x --config good.json', '--config bad.json']) {
    const run = await cli(t, line.split(' '), { files });
    t.like([run.status, ...entriesOf(t, run)], [1, { level: 'error' }]);
  }
  t.regex((await cli(t, ['--config=bad.json', '--log=text'], { files })).stderr, /^crawlrank: --config/);
  t.regex((await cli(t, ['--log=xml'])).stderr, /^crawlrank: --log: expected text or json/);
});

test.serial("Node's warnings and a crash are objects too, without passwords", async (t) => {
  const fault = `process.once('beforeExit', () => {
    process.emitWarning('odd');
    setImmediate(() => { throw new Error('at http://me:secret@a.test/'); });
  });`;
  const args = ['--require=./fault.cjs', BIN, 'rank', '--log=json', '--quiet'];
  const run = await start(t, process.execPath, args, { files: { 'fault.cjs': fault } }).done;
  const [warning, crash] = entriesOf(t, run);
  t.regex(warning.message, /Warning: odd/);
  t.like(crash, { level: 'error', event: 'crash', message: 'at http://me:***@a.test/' });
  t.regex(crash.stack, /fault\.cjs/);
  t.false(run.stderr.includes('secret'));
  t.is(run.status, 1);
});
