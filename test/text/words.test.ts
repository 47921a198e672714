import { pipeline } from 'node:stream/promises';
import test from 'ava';
import { countWords, crawl } from '../../lib/index.js';
import { wholeJavaPattern } from '../../lib/products/words/java-pattern.js';
import { cli, scratch } from '../support/run.js';
import { after, linking, serve, text } from '../support/server.js';

const counted = (site, options) => pipeline(crawl(site.url(), options), countWords(), (rows) => rows.toArray());

test.serial('words are what a reader sees, without case or punctuation, in any script', async (t) => {
  const page = `<title>no</title><style>no</style><h1>Caf&eacute;</h1><p>CAFÉ, don't un<b>bro</b>ken<br>हिन्दी&nbsp;2024 -- <li>z<li>y<script>no</script><template>no</template>`;
  const site = await serve(t, { '/': page });
  const rows = await counted(site, { keep: ['text'] });
  t.is(rows.map(({ word, count }) => `${word}:${count}`).join(' '), 'café:2 unbroken:1 हिन्दी:1 2024:1 dont:1 y:1 z:1');
  await t.throwsAsync(counted(site), { message: /need keep: \['text'\]/ });
});

test.serial('words.csv is the same from a live crawl, a resumed one and an export', async (t) => {
  const site = await serve(t, { '/': `one two ${linking('/2')}`, '/2': 'two' });
  const live = await cli(t, [site.url(), '--write', 'words', '--ndjson']);
  t.is(live.read('words.csv'), 'word,count\ntwo,2\nlink,1\none,1\n');
  t.notRegex(live.stdout, /"text"/);
  const cwd = scratch(t);
  await cli(t, [site.url(), '--state', 'a.db', '--keep-pages', '--max-pages', '1'], { cwd });
  for (const args of [
    [site.url(), '--state', 'a.db', '--out', 'resumed'],
    ['export', 'a.db', '--out', 'exported'],
  ]) {
    t.is(
      (await cli(t, [...args, '--write', 'words'], { cwd })).read(`${args.at(-1)}/words.csv`),
      live.read('words.csv'),
    );
  }
  await cli(t, [site.url(), '--state', 'b.db'], { cwd });
  const [, command] = /run: crawlrank (.*)/.exec(
    (await cli(t, ['export', 'b.db', '--write', 'words'], { cwd })).stderr,
  );
  t.is((await cli(t, command.split(' '), { cwd })).read('words.csv'), live.read('words.csv'));
});

const words = (t, config, ...flags) =>
  cli(t, ['words', 'c.json', ...flags], { files: { 'c.json': JSON.stringify(config) } });
const resultOf = (run) => run.stdout.split('\n')[0];
const PATIENT = { maxDepth: 9, timeoutSeconds: 60, popularWordCount: 9 };

test.serial('the words command follows its file, across domains and within robots.txt', async (t) => {
  const site = await serve(t, {
    'a.test/robots.txt': text('User-agent: *\nDisallow: /secret'),
    '/': 'the the the 2024 2024 zebra apple <a href=/secret></a><a href=/missing></a><a href=/SKIP></a><a href="http://b.test:PORT/skipper"></a>',
    '/skipper': 'The banana <a href=/deep></a>',
  });
  const config = {
    ...PATIENT,
    startPages: [site.url('/', 'a.test'), site.url('', 'ignored.test')],
    ignoredUrls: ['(?i).*/skip', 'http://ignored\\.test:\\d+'],
    ignoredWords: ['z.*', 'app'],
    maxDepth: 2,
    popularWordCount: 4,
  };
  const run = await words(t, config, ...site.flags);
  t.is(resultOf(run), '{"wordCounts": {"the": 4, "2024": 2, "banana": 1, "apple": 1}, "urlsVisited": 3}');
  t.regex(run.stdout, /\nRun at \w+, \d+ \w+ \d{4}.*\nfetch took [\d.]+ ms\nextract took/);
});

test.serial('the defaults visit nothing, and an empty crawl is valid', async (t) => {
  const site = await serve(t, {});
  const runs = [await words(t, { startPages: [site.url()], maxdept: 1 }), await words(t, PATIENT)];
  for (const run of runs) t.deepEqual([run.status, resultOf(run)], [0, '{"wordCounts": {}, "urlsVisited": 0}']);
  t.regex(runs[0].stderr, /unknown key "maxdept"; did you mean maxDepth\?[^]*maxDepth is 0/);
  t.deepEqual(site.log, []);
});

test.serial('sequential means one at a time, and no request starts after the timeout', async (t) => {
  const site = await serve(t, (path) => after(50, `page ${linking(`${path}a`, `${path}b`)}`));
  const config = {
    ...PATIENT,
    startPages: [site.url()],
    parallelism: 8,
    implementationOverride: 'com.x.SequentialWebCrawler',
    timeoutSeconds: 1,
  };
  const { wordCounts, urlsVisited } = JSON.parse(resultOf(await words(t, config)));
  t.true(site.log.every(({ start }, at) => at === 0 || start >= site.log[at - 1].end));
  t.deepEqual([wordCounts.page, urlsVisited], Array(2).fill(site.paths().length));
  t.true(urlsVisited <= 20);
});

test.serial('the result replaces its file, and the profile is appended to its own', async (t) => {
  const first = await words(t, { resultPath: 'out/result.json', profileOutputPath: 'profile.txt' });
  const run = await cli(t, ['words', 'c.json'], { cwd: first.cwd });
  t.deepEqual(
    [run.stdout, JSON.parse(run.read('out/result.json')).urlsVisited, run.read('profile.txt').match(/Run at/g).length],
    ['', 0, 2],
  );
});

test.serial('a wrong value is named by its key', async (t) => {
  const configs = [
    { maxDepth: -1 },
    { implementationOverride: 'Other' },
    { startPages: ['file:///x'] },
    { ignoredWords: ['a*+'] },
    { timeoutSeconds: 'soon' },
  ];
  for (const config of configs) {
    const run = await words(t, config);
    t.like(run, { status: 1, stdout: '' });
    t.regex(run.stderr, new RegExp(`^crawlrank: c.json: ${Object.keys(config)[0]}: .*\n$`));
  }
});

test("Java's patterns match whole texts, and what JavaScript would misread is refused by name", (t) => {
  const matches = {
    'a|b': 'b',
    '^.{1,3}$': '𐐨𐐨𐐨',
    '(?i)THE': 'the',
    'a\\-\\:[\\w-.]]}': 'a-:-]}',
    '\\p{L}+?': 'é',
    '[*+]\\++': '*++',
  };
  for (const [pattern, text] of Object.entries(matches)) t.regex(text, wholeJavaPattern(pattern));
  t.notRegex('ab', wholeJavaPattern('a|b'));
  const refused = {
    'a++': 'possessive',
    '(?>a)': 'atomic',
    '\\Qa\\E': '\\Q',
    '\\p{Alpha}': 'Alpha',
    '[a&&b]': '&&',
    '[a[b]]': 'nested',
    'a(?i)b': 'flag',
    'a\\z': '\\z',
    'a)(b': 'not a valid',
  };
  for (const [pattern, name] of Object.entries(refused))
    t.true(t.throws(() => wholeJavaPattern(pattern)).message.includes(name), pattern);
});
