import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { ask, search } from '../../lib/index.js';
import { useCluster } from '../support/postgres.js';
import { cli, scratch } from '../support/run.js';
import { serve } from '../support/server.js';
import { sql } from '../support/sql.js';

const db = useCluster();

const TOPICS = {
  brewing:
    '<h2 id=heat>Water temperature</h2><p>Green tea is brewed at eighty degrees.<h2 id=time>Steeping time</h2><p>Leaves steep for three minutes.',
  storage: '<h2 id=tins>Tins</h2><p>Tea is stored in closed tins, away from light.',
  japan: '<h2 id=matcha>抹茶</h2><p>抹茶は茶筅で点てます。',
  prices: '<p>In stock<p class=price>$20',
};
const MENU = `<div>${['', 'index.html', 'copy', ...Object.keys(TOPICS)].map((path) => `<div><a href="/${path}">Zebra ${path}</a></div>`).join('')}<div>Our sponsor grows bananas in the tropics.</div></div>`;
const page = (title, body, head = '') => `<title>${title}</title>${head}<div><h2>${title}</h2>${body}</div>${MENU}`;
const routes = () => ({
  '/': page('Home [1]', '<p>Welcome to the shop.'),
  '/index.html': page('Home [1]', '<p>Welcome to the shop.'),
  '/copy': page('storage', TOPICS.storage, '<link rel=canonical href=/storage>'),
  // A wrong canonical URL costs no page.
  ...Object.fromEntries(
    Object.entries(TOPICS).map(([name, body]) => [
      `/${name}`,
      page(name, body, name === 'japan' ? '<link rel=canonical href=/>' : ''),
    ]),
  ),
});
const filesIn = (cwd) =>
  readdirSync(cwd, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.md$|llms.txt$|markdown-/.test(name))
    .sort();

db.dbTest('files, chunks and the index have each page once, and nothing that the site repeats', async (t) => {
  const site = await serve(t, routes());
  const cwd = scratch(t);
  const states = [join(cwd, 'c.db'), db.fresh()];
  const runs = await Promise.all(
    [[], ...states.map((state) => ['--state', state, '--index'])].map((more, at) =>
      cli(t, [site.url(), '--write', 'markdown,chunks', '--out', `${at}`, ...more], { cwd }),
    ),
  );
  const [chunks, ...others] = runs.map(({ read }, at) => read(`${at}/chunks.jsonl`));
  t.deepEqual(others, [chunks, chunks]);
  t.notRegex(chunks, /Zebra|bananas/);
  t.regex(chunks, /In stock/);
  t.deepEqual(Object.keys(JSON.parse(chunks.split('\n')[0])), ['id', 'url', 'title', 'headings', 'text', 'pagerank']);
  const listed = Array.from(
    runs[0].read('0/llms.txt').matchAll(/^- \[([^\]]+)\]\([^)]+\/([^)]+)\)/gm),
    ([, title, file]) => `${title} ${file}`,
  );
  t.deepEqual(listed.sort(), [
    'Home (1) index.md',
    'brewing brewing.md',
    'japan japan.md',
    'prices prices.md',
    'storage storage.md',
  ]);

  const questions = ['How long should the leaves be steeped?', 'Where do I store tea?', '抹茶の点て方は？'];
  const [answers, fromDatabase] = await Promise.all(
    states.map((state) => Promise.all(questions.map((it) => ask(state, it)))),
  );
  t.deepEqual(fromDatabase, answers);
  t.deepEqual(
    answers.map(([best]) => best.url),
    ['/brewing#time', '/storage#tins', '/japan#matcha'].map((path) => site.url(path)),
  );
  t.is(answers[1].length, 2);
  for (const state of states) {
    t.deepEqual(await search(state, 'bananas'), []);
    t.deepEqual([(await search(state, 'welcome')).length, (await search(state, 'tins')).length], [1, 1]);
  }
  t.deepEqual(
    JSON.parse((await cli(t, ['ask', states[0], questions[1], '--json', '--limit', '1'])).stdout),
    answers[1].slice(0, 1),
  );
});

test('a recrawl with nothing changed converts no page and touches no file', async (t) => {
  const site = await serve(t, routes());
  const { cwd } = await cli(t, [site.url(), '--state', 'c.db', '--write', 'markdown']);
  const times = () => filesIn(cwd).map((name) => [name, statSync(join(cwd, name)).mtimeMs]);
  const before = times();
  await cli(t, ['recrawl', 'c.db', '--all', '--write', 'markdown'], { cwd });
  t.deepEqual(times(), before);
  // Only a run that takes the stored content can write this.
  sql(join(cwd, 'c.db'), "UPDATE contents SET json = replace(json, 'Welcome', 'Stored')");
  const home = () => readFileSync(join(cwd, `markdown/127.0.0.1_${site.port}/index.md`), 'utf8');
  await cli(t, ['recrawl', 'c.db', '--all', '--write', 'markdown'], { cwd });
  t.regex(home(), /Stored to/);
  await cli(t, ['export', 'c.db', '--write', 'markdown', '--drop', 'h2'], { cwd });
  t.regex(home(), /---\n\nWelcome to/);
});

test('--compare content sees a value of --extract, and no change in a new converter or selector', async (t) => {
  let [price, time] = [1, 1];
  const body = (main) => (_, response) =>
    response
      .setHeader('content-type', 'text/html')
      .end(`<main>${main}</main><footer>${time} <b>${main === 'B' ? price : 0}</b></footer>`);
  const site = await serve(t, { '/': body('<i>A</i> <a href=/b>b</a>'), '/b': body('B') });
  for (const more of [[], ['--keep-pages']]) {
    const { cwd } = await cli(t, [
      site.url(),
      '--state',
      'c.db',
      '--compare',
      'content',
      '--extract',
      'price=b',
      ...more,
    ]);
    // As the release wrote them: the hash of the Markdown alone, and for a kept page that of other Markdown.
    sql(
      join(cwd, 'c.db'),
      `UPDATE results SET content_digest = ${more.length > 0 ? "'old'" : 'substr(content_digest, 1, 44)'}`,
    );
    [price, time] = [price + 1, time + 1];
    const { read } = await cli(t, ['recrawl', 'c.db', '--all', ...(more.length > 0 ? ['--drop', 'i'] : [])], { cwd });
    t.is(read('changes.csv'), `url,change\n${site.url('/b')},changed\n`);
  }
});

test('read prints a page or a section, from the web or a state, and writes no file', async (t) => {
  const terms = '<dl><dt id=a.f>f()<dd>Does f.<dt id=a.g>g()<dd>Does g.</dl>';
  const site = await serve(t, {
    ...routes(),
    '/api': `<main>${terms}`,
    '/menu': '<main><h2>Tea</h2><p>Green.<h2 id=café>Coffee</h2><p>Black.',
    '/old': (_, response) => response.writeHead(301, { location: '/brewing' }).end(),
  });
  const section = await cli(t, ['read', site.url('/old#heat')]);
  t.is(section.stdout, '## Water temperature\n\nGreen tea is brewed at eighty degrees.\n');
  t.deepEqual(readdirSync(section.cwd), []);
  t.is((await cli(t, ['read', site.url('/api#a.f')])).stdout, 'f()\n\nDoes f.\n');
  t.regex((await cli(t, ['read', site.url('/brewing#none')])).stderr, /has no section "none"; it has .*#heat, #time/);
  t.is((await cli(t, ['read', site.url('/menu#caf%C3%A9')])).stdout, '## Coffee\n\nBlack.\n');
  t.like(await cli(t, ['read', site.url('/gone')]), { status: 1, stdout: '' });

  const { cwd } = await cli(t, [site.url(), '--state', 'c.db', '--keep-pages']);
  const requests = site.log.length;
  t.is(
    (await cli(t, ['read', site.url(), '--state', 'c.db'], { cwd })).stdout,
    '## Home \\[1]\n\nWelcome to the shop.\n',
  );
  t.regex((await cli(t, ['ask', 'c.db', 'what?'], { cwd })).stderr, /run: crawlrank index c.db/);
  t.is(site.log.length, requests);
});

test('--item gives a row for each thing, with its own values', async (t) => {
  const site = await serve(t, {
    '/': '<div class=p id=1><h3>=Tea</h3><i>2</i><i>3</i></div><div class=p id=2><h3>Cup</h3></div><i>9</i>',
  });
  const args = [
    site.url(),
    '--item',
    '.p',
    ...['name=h3', 'price=i', 'id=:scope@id'].flatMap((it) => ['--extract', it]),
  ];
  const { read, stdout, cwd } = await cli(t, [...args, '--ndjson', '--state', 'c.db']);
  const rows = `url,name,price,id\n${site.url()},'=Tea,"2 | 3",1\n${site.url()},Cup,,2\n`;
  t.is(read('items.csv'), rows);
  t.deepEqual(JSON.parse(stdout).items[1], { name: 'Cup', price: '', id: '2' });
  t.is((await cli(t, ['export', 'c.db', '--out', 'again'], { cwd })).read('again/items.csv'), rows);
  for (const state of [[], ['--state', 'new.db']])
    t.regex((await cli(t, [site.url(), '--item', '.p', ...state])).stderr, /--item: needs --extract/);
  const files = { 'c.json': '{ "item": ".p" }' };
  t.like(await cli(t, ['rank', '--config', 'c.json'], { files, stdin: 'a,b\n' }), { status: 0, stderr: '' });
  t.regex((await cli(t, [site.url(), '--item', '.p', '--extract', 'url=a'])).stderr, /another name/);
});
