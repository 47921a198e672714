import { chmodSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { filesUnder, MAINTENANCE, manual } from '../support/manual.js';
import { cli, scratch, startCli } from '../support/run.js';
import { hang, linking, redirect, reply, serve, until } from '../support/server.js';

const WRITE = ['--write', 'markdown,sitemap', '--retries', '0', '--patience', '0'];
const names = (cwd) => Object.keys(filesUnder(cwd, /^markdown\//));
const listed = (run) => Array.from(run.read('llms.txt').matchAll(/\]\((.*)\)/g), ([, path]) => path).sort();

async function written(t) {
  const site = await manual(t, 2);
  const run = await cli(t, [site.url(), ...WRITE]);
  const again = (...flags) => cli(t, [site.url(), ...WRITE, ...flags], { cwd: run.cwd });
  return { site, run, cwd: run.cwd, again };
}

test('a partial run removes no file and shrinks no sitemap, and says so', async (t) => {
  const { site, run, cwd, again } = await written(t);
  const [files, sitemap] = [names(cwd), run.read('sitemap.xml')];
  const from = (first, route) => site.trouble((_, count) => (count >= first ? route : undefined));
  const failing = (route) => site.trouble((path) => (path === '/s1/' ? route : undefined));
  const ways = {
    'a page limit': () => again('--max-pages', '3'),
    'a depth limit': () => again('--max-depth', '1'),
    'status 429': () => (from(4, reply(429, { 'retry-after': '9999' })), again()),
    'status 403': () => (from(4, reply(403)), again()),
    'an outage': () => (from(4, reply(503)), again()),
    'one page that fails': () => (failing(reply(500)), again()),
    'a login': () => (site.trouble((path) => (/^\/s[12]\/$/.test(path) ? redirect('/') : undefined)), again()),
    async 'Ctrl-C'() {
      from(4, hang);
      const running = startCli(t, [site.url(), ...WRITE], { cwd });
      await until(() => site.paths().length === 5);
      running.child.kill('SIGINT');
      return running.done;
    },
  };
  for (const [name, way] of Object.entries(ways)) {
    const { stderr } = await way();
    t.deepEqual([names(cwd), listed(run), run.read('sitemap.xml')], [files, files, sitemap], name);
    t.regex(stderr, /partial.*markdown. keeps the files of \d+ pages[^]*partial.*sitemap.xml keeps \d+ URLs/, name);
    t.regex(run.read('llms.txt'), /was partial/);
  }
  site.trouble(null);
  site.remove('/s0/p0');
  await again();
  t.deepEqual(filesUnder(cwd), filesUnder((await cli(t, [site.url(), ...WRITE])).cwd));
});

test('without a state too, maintenance removes and replaces nothing', async (t) => {
  const { site, cwd, again } = await written(t);
  const lasting = () => filesUnder(cwd, /markdown|llms|sitemap/);
  const before = lasting();
  for (const isDown of [(path) => path === '/', (path) => /p\d/.test(path)]) {
    site.trouble((path) => (isDown(path) ? MAINTENANCE : undefined));
    const held = await again();
    t.deepEqual([held.status, lasting()], [3, before]);
    t.regex(held.stderr, /left as it was.*--accept-losses/);
  }
  site.trouble(() => MAINTENANCE);
  t.deepEqual([(await again('--accept-losses')).status, names(cwd).length], [0, 1]);
});

test('several sites share a folder, even on one host', async (t) => {
  const { site, run, cwd } = await written(t);
  const ofFirst = filesUnder(cwd, /^markdown\//);
  site.pages.set('/blog/', { text: 'blog', links: ['/blog/1'] }).set('/blog/1', { text: 'post', links: [] });
  const other = await serve(t, { '/': 'other' });
  for (const seed of [other.url(), site.url('/blog/')]) await cli(t, [seed, '--write', 'markdown'], { cwd });
  t.like(filesUnder(cwd), ofFirst);
  t.deepEqual([listed(run), names(cwd).length], [names(cwd), 19]);
  site.remove('/blog/1');
  await cli(t, [site.url('/blog/'), '--write', 'markdown'], { cwd });
  t.deepEqual([listed(run), names(cwd).length], [names(cwd), 18]);
});

test("the user's own files are refused before the first request, unless --overwrite says otherwise", async (t) => {
  const site = await serve(t, { '/': linking('/p'), '/p': 'page' });
  const own = {
    'llms.txt': '# My site\n',
    'sitemap.xml': `<urlset><url><loc>${site.url()}</loc><lastmod>2020-01-01</lastmod></url></urlset>`,
    [`markdown/127.0.0.1_${site.port}/p.md`]: '---\nurl: mine\n---\n',
  };
  for (const [name, text] of Object.entries(own)) {
    const run = await cli(t, [site.url(), ...WRITE], { files: { [name]: text } });
    t.deepEqual([run.status, filesUnder(run.cwd), site.log], [1, { [name]: text }, []]);
    t.true(run.stderr.includes(`${name}: crawlrank did not write it`), run.stderr);
  }
  const run = await cli(t, [site.url(), ...WRITE, '--overwrite'], { files: own });
  for (const [name, text] of Object.entries(own)) t.not(run.read(name), text);
  const asSeeds = await cli(t, ['--seeds', 'sitemap.xml', '--write', 'sitemap'], { cwd: run.cwd });
  t.regex(asSeeds.stderr, /^crawlrank: --seeds sitemap.xml: --write sitemap would replace it/);
});

test('a note that a new page would replace stays, and the other files are written', async (t) => {
  const { site, run, cwd, again } = await written(t);
  const note = `markdown/127.0.0.1_${site.port}/notes.md`;
  writeFileSync(join(cwd, note), 'mine');
  site.pages.set('/notes', { text: 'new', links: ['/more'] }).set('/more', { text: 'new', links: [] });
  site.pages.get('/').links.push('/notes');
  const { status, stderr } = await again();
  t.deepEqual([status, run.read(note), listed(run).length], [1, 'mine', 17], stderr);
});

test('a file that is replaced keeps its mode', async (t) => {
  const { site, cwd, again } = await written(t);
  await again('--save', 'saved');
  const paths = Object.keys(filesUnder(cwd)).map((path) => join(cwd, path));
  for (const path of paths) chmodSync(path, 0o600);
  site.pages.forEach((page) => (page.text += ' again'));
  await again('--save', 'saved');
  t.deepEqual([...new Set(paths.map((path) => statSync(path).mode & 0o777))], [0o600]);
});

test('the next run puts right what a kill or a full disk left', async (t) => {
  const { site, cwd, again } = await written(t);
  const faults = `const fs = require('node:fs'), write = fs.writeFileSync;
    fs.writeFileSync = (file, text) => {
      if (!String(text).includes('url: "${site.url('/new3')}"')) return write(file, text);
      if (process.env.FAULT === 'kill') process.kill(process.pid, 'SIGKILL');
      throw Object.assign(new Error(), { errno: -28, code: 'ENOSPC' });
    };`;
  const added = ['/new1', '/new2', '/new3'];
  const hook = join(scratch(t, { 'faults.cjs': faults }), 'faults.cjs');
  for (const FAULT of ['kill', 'full']) {
    added.forEach((path, at) => site.pages.set(path, { text: 'new', links: added.slice(at + 1, at + 2) }));
    site.pages.get('/').links.push('/new1');
    await cli(t, [site.url(), ...WRITE], { cwd, env: { FAULT, NODE_OPTIONS: `--require ${hook}` } });
    t.is(names(cwd).length, 18);
    for (const path of added) site.remove(path);
    await again();
    t.deepEqual(filesUnder(cwd), filesUnder((await cli(t, [site.url(), ...WRITE])).cwd));
  }
});

test('a folder without records, as the release left it, carries on', async (t) => {
  const { site, cwd, again } = await written(t);
  rmSync(join(cwd, '.crawlrank'), { recursive: true });
  site.remove('/s0/p0');
  t.is((await again()).status, 0);
  t.deepEqual(filesUnder(cwd), filesUnder((await cli(t, [site.url(), ...WRITE])).cwd));
});

test('a second check of a folder does not take its own report for a page', async (t) => {
  const cwd = scratch(t, { 'index.html': '<title>Home</title>' });
  mkdirSync(join(cwd, 'docs'));
  writeFileSync(join(cwd, 'docs/report.html'), '<title>Annual report</title>');
  const check = () => cli(t, ['check', '.', '--base-url', 'https://a.test/', '--write', 'report,sitemap'], { cwd });
  const sitemap = (await check()).read('sitemap.xml');
  const second = await check();
  t.regex(second.stderr, /Checked 2 pages/);
  t.is(second.read('sitemap.xml'), sitemap);
});

test('the ranks are written although the temporary folder takes no Markdown', async (t) => {
  const { site, cwd } = await written(t);
  const before = filesUnder(cwd);
  rmSync(join(cwd, 'pages.csv'));
  const run = await cli(t, [site.url(), ...WRITE], { cwd, env: { TMPDIR: join(cwd, 'none') } });
  t.deepEqual([run.status, filesUnder(cwd)], [1, before]);
  t.regex(run.stderr, /cannot write to the temporary folder/);
});
