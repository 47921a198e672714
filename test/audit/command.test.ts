import { readdirSync } from 'node:fs';
import test from 'ava';
import { sitemapFiles } from '../../lib/products/export/sitemap.js';
import { cli, scratch } from '../support/run.js';
import { linking } from '../support/server.js';
import { check, inFolder, page } from '../support/sites.js';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
const TEMPLATE = linking('/', '/abuot.html', 'logo');
const files = inFolder({
  'index.html': page(`${linking(...NAMES.map((name) => `/${name}/`), '/about.html#instal')}\n<img src=Logo.png>`),
  'about.html': page(`<p id=install>${linking('/', '=1+1:x', 'http://[=bad')}`, { description: '' }),
  ...Object.fromEntries(NAMES.map((name) => [`${name}/index.html`, page(TEMPLATE)])),
  'logo.png': '',
});

test.serial(
  'the text has one group for a link in a template, the most rank first, and guesses near misses',
  async (t) => {
    const run = await cli(t, ['check', 'site'], { files });
    const groups = run.stdout
      .replaceAll('http://localhost', '')
      .replace(/ \([\d.]+% of rank\)/g, '')
      .trim()
      .split('\n\n');
    const places = (note) =>
      `${NAMES.slice(0, 5)
        .map((name) => `\n  site/${name}/index.html:4${note}`)
        .join('')}\n  and 2 more places`;
    t.deepEqual(groups, [
      `error broken-link: /abuot.html: status 404\n  did you mean /about.html?${places('  /abuot.html')}`,
      `error broken-link: logo: status 404${places('')}`,
      'error broken-asset: /Logo.png: status 404\n  did you mean /logo.png?\n  site/index.html:5  Logo.png',
      'error broken-fragment: /about.html#instal: the page has no id "instal"\n  did you mean #install?\n  site/index.html:4  /about.html#instal',
      'error broken-link: /=1+1:x: status 404\n  site/about.html:4  =1+1:x',
      'error malformed-link: http://[=bad: it is no valid URL\n  site/about.html:4',
      'warning missing-alt: /Logo.png: the image has no alt attribute\n  site/index.html:5  Logo.png',
      'warning missing-description: the page has no description\n  site/about.html',
    ]);
    t.regex(run.stderr, /Found 18 errors \(15 broken-link, .*\) and 2 warnings/);
    t.deepEqual([run.status, readdirSync(run.cwd)], [2, ['site']]);
  },
);

test.serial('thousands of findings are all printed, with no warning from Node', async (t) => {
  const many = { 'index.html': page('<a href=gone>a</a>\n'.repeat(4000)) };
  const { stdout, stderr } = await cli(t, ['check', '.', '--format', 'json', '--quiet'], { files: many });
  t.deepEqual([stdout.match(/"broken-link"/g).length, stderr], [4000, '']);
});

test.serial('text from a page drives no terminal and no CI runner', async (t) => {
  const hostile = { '::a,b.html': page('<a href="x%0A&#10;::error::\x1b[2J##[add-mask]\u202e">a</a>') };
  for (const format of ['text', 'json', 'github']) {
    const { stdout } = await cli(t, ['check', '.', '--format', format, '--ignore', 'orphan'], { files: hostile });
    t.notRegex(stdout, /[\x1b\u202e]|##\[/);
    t.is(stdout.match(/^\s*::/gm)?.length, format === 'github' ? 1 : undefined);
    if (format === 'github') t.regex(stdout, /^::error file=%3A%3Aa%2Cb.html,line=4,title=broken-link::x%250A.*404\n$/);
  }
});

test.serial('--fail-on and --ignore choose what counts, as flags or in a config file', async (t) => {
  const noErrors = ['broken-link', 'broken-asset=Logo', 'broken-fragment=localhost/$', 'malformed-link'];
  const ignoring = noErrors.flatMap((rule) => ['--ignore', rule]);
  const cwd = scratch(t, { ...files, 'c.json': JSON.stringify({ ignore: noErrors, failOn: 'missing-h1' }) });
  const cases = [
    [['--fail-on', 'none'], 0],
    [['--fail-on', 'orphan,missing-alt'], 2],
    [['--fail-on', 'warning', '--ignore', 'missing-alt', '--ignore', 'missing-description'], 2],
    [ignoring, 0],
    [[...ignoring, '--fail-on', 'warning'], 2],
    [['--config', 'c.json'], 0],
    [['--ignore', 'broken'], 1],
    [['--ignore', 'orphan=('], 1],
    [['--fail-on', 'errors'], 1],
  ];
  for (const [flags, status] of cases)
    t.is((await check(t, ['site', ...flags], { cwd })).status, status, flags.join(' '));
});

test.serial(
  'a baseline hides what it lists, wherever the lines move, also after a spreadsheet has saved it',
  async (t) => {
    const first = await cli(t, ['check', 'site', '--write', 'findings'], { files });
    const csv = first.read('findings.csv');
    const saved = [
      csv,
      `\ufeffsep=;\r\n${csv.replaceAll(',', ';').replaceAll('\n', '\r\n')};;;\r\n`,
      `Known faults; May\n\n${csv.trimEnd()},"a note\n\nof three lines"\n`,
      Buffer.from(`\ufeff${csv.replaceAll(',', '\t')}`, 'utf16le'),
    ];
    const changed = { ...files, 'site/a/index.html': page(`\n${TEMPLATE}${linking('new')}`) };
    for (const baseline of saved) {
      const run = await check(t, ['site', '--baseline', 'old.csv'], { files: { ...changed, 'old.csv': baseline } });
      t.deepEqual([run.status, run.found], [2, ['broken-link /a/ /a/new']]);
      t.regex(run.stderr, /36 more in the baseline/);
    }
    const again = await check(t, ['site', '--baseline', 'findings.csv', '--write', 'findings'], { cwd: first.cwd });
    t.deepEqual([again.status, again.stdout, again.read('findings.csv')], [0, '', csv]);
    for (const [content, message] of [
      ['', /is empty/],
      ['url,title\n', /expected a findings.csv/],
      ['kind,page,target\n"open,,\nx\n', /line 2: a quote is never closed/],
      ['kind,page,target\nodd,,\n', /line 2: "odd"/],
    ])
      t.regex(
        (await check(t, ['site', '--baseline', 'old.csv'], { files: { ...files, 'old.csv': content } })).stderr,
        message,
      );
  },
);

test.serial('each command writes the files that were asked for', async (t) => {
  const cwd = scratch(t, files);
  let runs = 0;
  const written = async (...args) => {
    const run = await cli(t, [...args, '--out', `out${++runs}`], { cwd });
    return run.status === 1 ? run.stderr : readdirSync(`${cwd}/out${runs}`).sort().join(' ');
  };
  const all = 'crawled_pages.csv facts.csv findings.csv pagerank_results.csv pages.csv';
  t.is(await written('check', 'site'), all);
  t.is(await written('check', 'site', '--write', 'facts'), 'facts.csv');
  t.is(await written('site', '--audit', '--state', 'a.db'), all);
  t.is(await written('export', 'a.db', '--write', 'findings'), 'findings.csv');
  t.is(await written('site', '--state', 'plain.db'), 'crawled_pages.csv pagerank_results.csv pages.csv');
  for (const flag of ['--write=findings', '--write=facts', '--write=sitemap', '--fail-on=error'])
    t.regex(await written('export', 'plain.db', flag), /crawl into a new state with --audit/);
  t.regex(await written('check', 'site', '--state', 'plain.db'), /--audit was off/);
});

test.serial('the report has the findings of findings.csv', async (t) => {
  const run = await cli(t, ['check', 'site', '--write', 'report,findings'], { files });
  const { checks } = JSON.parse(/>(\{"seeds".*?)<\/script>/s.exec(run.read('report.html'))[1]);
  t.deepEqual(
    checks.flatMap(({ kind, count }) => Array(count).fill(kind)).sort(),
    (await run.rows('findings.csv')).map(({ kind }) => kind).sort(),
  );
  t.like(
    checks.find(({ kind }) => kind === 'sitemap-conflict'),
    { lacks: '--sitemaps' },
  );
});

test.serial('a sitemap lists the indexable, canonical pages, in parts above 50,000', async (t) => {
  const site = {
    'index.html': page(),
    'a&b.html': page(),
    'copy.html': page('', { head: '<link rel=canonical href=/>' }),
    'hidden.html': page('', { head: '<meta name=robots content=none>' }),
  };
  const run = await cli(t, ['site', '--base-url', 'https://a.test/', '--write', 'sitemap'], { files: inFolder(site) });
  const locations = (xml) => Array.from(xml.matchAll(/<loc>(.*)<\/loc>/g), ([, url]) => url);
  t.deepEqual(locations(run.read('sitemap.xml')), ['https://a.test/', 'https://a.test/a&#38;b.html']);
  const parts = (count) =>
    sitemapFiles(
      Array.from({ length: count }, (_, at) => `https://a.test/${at}`),
      'https://a.test/',
    ).map(([name, text]) => [name, locations(text.join(''))]);
  t.is(parts(50_000).length, 1);
  t.deepEqual(parts(50_001).slice(1), [
    ['sitemap-2.xml', ['https://a.test/50000']],
    ['sitemap.xml', ['https://a.test/sitemap-1.xml', 'https://a.test/sitemap-2.xml']],
  ]);
});

test('a check that reads an old state, an empty folder or a baseline of another address says so', async (t) => {
  const cwd = scratch(t, { 'site/index.html': '<a href=gone.html>Gone</a>', 'empty/notes.txt': '' });
  const stderrOf = async (...args) => (await cli(t, [...args, '--offline'], { cwd })).stderr;
  t.notRegex(await stderrOf('check', 'site', '--state', 'c.db', '--write', 'findings'), /recrawl/);
  t.regex(await stderrOf('check', 'site', '--state', 'c.db', '--quiet'), /crawlrank recrawl c\.db --all/);
  t.notRegex(await stderrOf('recrawl', 'c.db'), /no page was fetched again/);
  t.regex(await stderrOf('check', 'empty'), /none was found in .*empty/);
  const withBaseline = ['check', 'site', '--baseline', 'findings.csv'];
  t.notRegex(await stderrOf(...withBaseline), /--base-url/);
  t.regex(await stderrOf(...withBaseline, '--base-url', 'https://a.test/'), /the same --base-url/);
});
