import { createHmac } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { flagsOf } from '../lib/cli/flags.js';
import { crawl } from '../lib/index.js';
import { BIN, ROOT, scratch, start } from './support/run.js';
import { html, linking, reply, serve, text } from './support/server.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');

/** The commands that crawl, and the scripts, of a page. */
function examples(name) {
  const blocks = [...read(name).matchAll(/^```(sh|js)\n([^]*?)^```/gm)].map(([, language, code]) => ({
    language,
    code,
  }));
  return blocks.filter(({ language, code }) => language === 'js' || code.includes('npx crawlrank'));
}

/** A user's project with the example in it, pointed at a loopback site. */
function project(t, code, site) {
  const local = code.replaceAll('https://example.com/', site.url()).replace('npm install && ', '');
  const cwd = scratch(t, { 'seeds.txt': site.url(), 'example.mjs': local });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/crawlrank'));
  symlinkSync(join(ROOT, 'node_modules/stream-chain'), join(cwd, 'node_modules/stream-chain'));
  return { cwd, local };
}

for (const name of ['README.md', 'docs/library.md']) {
  for (const [index, { language, code }] of examples(name).entries()) {
    test.serial(`example ${index + 1} of ${name} runs`, async (t) => {
      const site = await serve(t, { '/': `<title>Home</title>${linking('/about')}`, '/about': '<title>About</title>' });
      const { cwd, local } = project(t, code, site);
      const node = `"${process.execPath}"`;
      const script =
        language === 'js' ? `${node} example.mjs < seeds.txt` : local.replaceAll('npx crawlrank', `${node} "${BIN}"`);
      const run = await start(t, 'bash', ['-ec', script], { cwd }).done;
      t.is(run.status, 0, run.stderr);
      t.true(site.paths().includes('/'));
      const file =
        language === 'sh'
          ? code.includes(' check ')
            ? 'report.html'
            : 'pages.csv'
          : /csvSink\('(.*?)'/.exec(code)?.[1];
      t.regex(file ? run.read(file) : run.stdout, /127\.0\.0\.1/);
    });
  }
}

test('the README has its examples, and the manual every flag', (t) => {
  t.true(examples('README.md').length >= 4);
  const manual = read('docs/command-line.md');
  const missing = flagsOf('crawl').filter(({ name }) => !new RegExp(`\`--${name}[ \`]`).test(manual));
  t.deepEqual(missing, []);
});

const [FETCHER, EXTRACTOR, SIGNED, INDEX, IN_STEP] = examples('docs/examples.md').map(({ code }) => code);
const SITE = {
  '/robots.txt': text('User-agent: *\nDisallow: /no'),
  '/': `<title>Home</title>${linking('/a', '/no')}<p data-href="/hidden">`,
  '/a': '<title>A</title>',
  '/hidden': '<title>Hidden</title>',
};
const startExample = (t, cwd) => start(t, process.execPath, ['example.mjs'], { cwd, env: { SIGNING_KEY: 'key' } });

function ifSigned(path) {
  const route = typeof SITE[path] === 'string' ? html(SITE[path]) : SITE[path];
  const signature = createHmac('sha256', 'key').update(`GET ${path}`).digest('hex');
  return (request, response) => (request.headers['x-signature'] === signature ? route : reply(403))(request, response);
}

for (const [name, [code, routes, lines]] of Object.entries({
  'a fetcher': [FETCHER, SITE, ['/ Home', '/a A', '/no ']],
  'an extractor': [EXTRACTOR, SITE, ['/ Home', '/a A', '/hidden Hidden', '/no ']],
  'a signed request': [SIGNED, ifSigned, ['/ Home', '/a A', '/no ']],
})) {
  test.serial(`the example of ${name} crawls a site`, async (t) => {
    const site = await serve(t, routes);
    const run = await startExample(t, project(t, code, site).cwd).done;
    t.deepEqual(run.stdout.replaceAll(site.url(''), '').split('\n').sort(), ['', ...lines], run.stderr);
    t.false(site.paths().includes('/no'));
  });
}

test.serial('the example of an index misses no page across 8 kills', async (t) => {
  const PAGES = 600;
  const site = await serve(t, (path) => {
    const at = Number(path.slice(1));
    const children = [1, 2, 3, 4].map((child) => 4 * at + child).filter((child) => child < PAGES + 20);
    return at < PAGES ? `page ${at} ${linking(...children.map((child) => `/${child}`))}` : undefined;
  });
  const { cwd } = project(t, INDEX, site);
  for (let kill = 0; kill < 8; kill++) {
    const run = startExample(t, cwd);
    run.child.stdout.on('data', () => run.stdout.split('\n').length > 5 * kill && run.child.kill('SIGKILL'));
    t.is((await run.done).status, null, run.stderr);
  }
  t.is((await startExample(t, cwd).done).status, 0);
  const entries = readdirSync(join(cwd, 'index')).map((name) =>
    JSON.parse(readFileSync(join(cwd, 'index', name), 'utf8')),
  );
  const numbers = entries.map((entry) => Number(entry.text.split(' ')[1])).sort((a, b) => a - b);
  t.deepEqual(numbers, [...Array(PAGES).keys()]);
});

test.serial('the example of an index in step writes what has changed, and removes what is gone', async (t) => {
  const routes = { '/': linking('/a', '/b'), '/a': 'one', '/b': 'two' };
  const site = await serve(t, routes);
  const { cwd } = project(t, IN_STEP, site);
  await crawl(site.url(), { state: join(cwd, 'crawl.db'), keep: ['text'], threads: 1 }).toArray();
  Object.assign(routes, { '/a': 'three', '/b': reply(404) });
  const run = await startExample(t, cwd).done;
  t.is(run.stdout.replaceAll(site.url(''), ''), 'changed /a\ngone /b\n', run.stderr);
  t.like(
    readdirSync(join(cwd, 'index')).map((name) => JSON.parse(run.read(`index/${name}`))),
    [{ text: 'three' }],
  );
});
