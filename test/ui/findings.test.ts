import { parseString } from 'fast-csv';
import { browserTest } from '../support/browser.js';
import { nameServer } from '../support/name-server.js';
import { linking, redirect, reply, serve, text } from '../support/server.js';
import { page as html } from '../support/sites.js';
import { serveTls } from '../support/tls.js';
import { bothOf, downloaded, pagedThrough, paths, press, reported, shows, texts, wording } from '../support/views.js';

const resultOf = (page, heading) => wording(page.locator('.checks tr', { hasText: heading }).locator('td'));

browserTest('two links that redirect to one 404 are two findings, under the URLs on the page', async (t, page) => {
  const site = await serve(t, { '/': html(linking('/a', '/b')), '/a': redirect('/gone'), '/b': redirect('/gone') });
  for (const url of await bothOf(t, await reported(t, [site.url()]))) {
    await page.goto(`${url}#findings`);
    await shows(t, paths(page.locator('.subject')), '/a /b');
    const cause = `It redirects to ${site.url('/gone')}: the server has no such page http-status 404`;
    await shows(t, texts(page.locator('.cause')), [cause, cause]);
  }
});

browserTest('a host that was given up is named at the top of every view, and its URLs are listed', async (t, page) => {
  const many = Array.from({ length: 40 }, (_, at) => `/${at}`);
  const site = await serve(t, (path) =>
    path === '/'
      ? html(linking(...many))
      : path === '/robots.txt'
        ? reply(404)
        : reply(429, { 'retry-after': '86400' }),
  );
  const run = await reported(t, [site.url(), '--host-concurrency', '1']);
  const lost = (await run.rows('pages.csv')).filter(({ reason }) => reason === 'rate-limited');
  t.true(lost.length > 30);
  for (const url of await bothOf(t, run)) {
    await page.goto(`${url}#graph`);
    await shows(
      t,
      wording(page.locator('.notice:visible')),
      new RegExp(`incomplete: ${lost.length} URLs lost.*Given up: 127.0.0.1:${site.port}`),
    );
    await page.getByRole('link', { name: 'List the URLs: rate-limited' }).click();
    await shows(
      t,
      texts(page.locator('tbody a')),
      lost.map((row) => row.url),
    );
    await shows(
      t,
      wording(page.locator('tbody tr').first()),
      /limited our requests rate-limited\s+Crawl again with a longer --delay/,
    );
  }
});

browserTest('links that a limit or robots.txt left unchecked are said at the top, and listed', async (t, page) => {
  const site = await serve(t, {
    '/': html(linking('/a', '/private')),
    '/a': html(linking('/b', '/c')),
    '/robots.txt': text('User-agent: *\nDisallow: /private'),
  });
  await page.goto(`${(await reported(t, [site.url(), '--max-depth', '1'])).url}#findings`);
  await shows(
    t,
    wording(page.locator('.notice')),
    /partial, because a limit cut the crawl short: 2 linked URLs not checked[^]*1 URL could not be checked/,
  );
  await shows(t, resultOf(page, /^Unchecked URLs/), '2');
  await page.getByRole('link', { name: 'List the unchecked URLs' }).click();
  await shows(t, paths(page.locator('tbody a')), '/b /c');
  await page.getByRole('link', { name: 'List the URLs: robots' }).click();
  await shows(t, paths(page.locator('tbody a')), '/private');
});

browserTest('a check that was not made names its option, and a limit makes no orphans', async (t, page) => {
  const site = await serve(t, {
    '/': html(linking('/a', 'http://other.test:PORT/')),
    'other.test/': '',
    '/a': html(linking('/deep')),
    '/deep': html(linking('/listed')),
    '/listed': html(),
    '/alone': html(),
    '/sitemap.xml': text('<urlset><url><loc>/listed</loc></url><url><loc>/alone</loc></url></urlset>'),
  });
  const open = async (...flags) =>
    page.goto(`${(await reported(t, [site.url(), ...site.flags, ...flags])).url}#findings`);
  await open();
  await shows(t, resultOf(page, 'nothing links to'), 'Not checked without --sitemaps');
  await shows(t, resultOf(page, 'Links to other sites'), 'Not checked without --check-links');
  await shows(t, resultOf(page, 'Broken fragments'), 'Not checked without --audit');
  await shows(t, resultOf(page, 'Redirect loops'), 'None found');

  await open('--sitemaps', '--max-depth', '1');
  await shows(t, resultOf(page, 'nothing links to'), 'Not checked without a whole crawl');
  await open('--sitemaps', '--check-links');
  await shows(t, paths(page.locator('.group', { hasText: 'nothing links to' }).locator('.references a')), '/alone');
  t.is(await resultOf(page, 'Links to other sites')(), '');
  await open('--sitemaps', '--exclude', 'deep');
  await shows(t, wording(page.locator('.group .cause')), /No link that the crawl was allowed to read leads to it/);
});

browserTest('DNS and TLS failures are findings, in words, with their code and what to do', async (t, page) => {
  const secure = await serveTls(t, { '/': '' });
  const { env } = await nameServer(t, () => null);
  const unknown = 'http://missing.test/';
  const site = await serve(t, { '/': html(linking(secure.url(), unknown)) });
  const run = await reported(t, [site.url(), '--check-links', ...secure.flags], { env });
  for (const url of await bothOf(t, run)) {
    await page.goto(`${url}#findings?kind=broken-link`);
    await shows(t, texts(page.locator('.subject')), [unknown, secure.url()]);
    await shows(t, texts(page.locator('.cause')), [
      'Its host name was not found dns',
      'No secure connection could be made tls',
    ]);
    await shows(
      t,
      wording(page.locator('.advice')),
      /^Check the spelling of the host.*\nCheck that the host's certificate/,
    );
  }
});

const NAMES = Array.from({ length: 60 }, (_, at) => `/${at < 20 ? 'blog' : 'docs/v1'}/${at}`);
/** Every page has two broken links of its template. The blog has no descriptions, and one page a fault of its own. */
const templated = (path) =>
  (path === '/' || NAMES.includes(path)) &&
  html(
    linking('/', '/legal', '/=1,"2"', ...(path === '/' ? NAMES : []), ...(path === '/docs/v1/30' ? ['#nowhere'] : [])),
    {
      ...(path.startsWith('/blog') && { description: '' }),
    },
  );

browserTest('the findings are a list of things to mend, which filters and downloads', async (t, page) => {
  const site = await serve(t, (path) => templated(path) || reply(404));
  const run = await reported(t, [site.url(), '--audit', '--ignore', 'vague-anchor', '--ignore', 'few-inlinks']);
  const rows = await run.rows('findings.csv');
  const saved = async () => (await downloaded(page, () => press(page, 'Download these findings'))).text;
  const savedRows = async () => parseString(await saved(), { headers: true }).toArray();
  for (const url of await bothOf(t, run)) {
    await page.goto(`${url}#findings`);
    const kinds = texts(page.locator('.group:visible h3 code'));
    await shows(t, kinds, ['broken-link', 'broken-link', 'broken-fragment', 'missing-description']);
    await shows(t, wording(page.locator('.found')), `${rows.length} findings`);
    // The two links stand on all pages, so their stakes would add up to 200%.
    await shows(
      t,
      async () => (await texts(page.locator('.stake'))()).map((it) => /^(?:100|\d\d?(?:\.\d+)?)%$/.test(it)),
      Array(4).fill(true),
    );
    t.is(await page.locator('.stake').first().textContent(), '100%');
    t.is(await saved(), run.read('findings.csv'));

    await page.getByLabel('Severity').selectOption('warning');
    await shows(t, kinds, ['missing-description']);
    t.deepEqual(
      await savedRows(),
      rows.filter(({ severity }) => severity === 'warning'),
    );
    await page.goBack();
    await page.getByLabel('Kind').selectOption('broken-link');
    await page.getByLabel('Folder').fill('docs');
    await page.reload();
    await shows(t, wording(page.locator('.found')), '80 findings');
    t.deepEqual(
      await savedRows(),
      rows.filter((row) => row.kind === 'broken-link' && row.page.includes('/docs/')),
    );

    await page.getByLabel('Folder').fill('');
    await page.getByRole('link', { name: 'Show all 61' }).first().click();
    const list = page.locator('.list:visible');
    await list.locator('.references.card').waitFor();
    const listed = await pagedThrough(list, texts(list.locator('li > a')));
    t.deepEqual(
      listed,
      rows.slice(0, 61).map((row) => row.page),
    );
  }
});
