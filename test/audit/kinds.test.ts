import test from 'ava';
import { FINDING_KINDS, severityOf } from '../../lib/core/options/finding-kinds.js';
import { useCluster } from '../support/postgres.js';
import { cli, scratch } from '../support/run.js';
import { closedPort, linking, redirect, reply, serve } from '../support/server.js';
import { check, inFolder, page, prose, staticHost } from '../support/sites.js';
import { serveTls } from '../support/tls.js';

const db = useCluster();
const alternate = (code, href) => `<link rel=alternate hreflang=${code} href=${href}>`;

/** A site with every kind of finding, or its twin with none. `out` is the origin of another site. */
function generated(isFaulty, base, out, away) {
  const either = (faulty, clean) => (isFaulty ? faulty : clean);
  const files = {
    'links.html': page(
      linking(either('gone.html', 'a/'), either('a/#nowhere', 'a/#here'), either('http://[bad', 'tel:1')),
    ),
    'outside.html': page(
      linking(
        ...either(['/loop', '/private', '/twice'], ['/good', '/once']).map((path) => out + path),
        either(away, out),
        either('http://localhost:1313/', out),
      ) + either(`<script src=${out}/good></script>`, ''),
    ),
    'assets.html': page(`<img src=${either('gone.png', 'logo.png alt=""')}>`, {
      head: '<link rel=stylesheet href=css/a.css>',
    }),
    'css/a.css': '@import "b.css";',
    'css/b.css': `\np { background: url(${either('gone.png', '../logo.png')}) }`,
    'logo.png': 'png',
    'a/index.html': page(`<p id=here>${linking('index.html', '../a', '/links')}`),
    'bare.html': page('', either({ title: '', description: '', h1: '' }, {})),
    'same1.html': page('', either({ name: 'Same' }, {})),
    'same2.html': page('', either({ name: 'Same' }, {})),
    'copy1.html': page('', { text: prose(1e6) }),
    'copy2.html': page('', { text: `${prose(1e6)} again`, head: either('', '<link rel=canonical href=copy1.html>') }),
    'canonical.html': page('', { head: `<link rel=canonical href=${either('nothing.html', 'canonical.html')}>` }),
    'en.html': page('', { head: alternate('en', `${base}/en.html`) + alternate('de', `${base}/de.html`) }),
    'de.html': page('', { head: either('', alternate('en', `${base}/en.html`)) }),
    'hidden.html': page('', { head: '<meta name=robots content=noindex>' }),
    ...either({ 'huge.html': page('x'.repeat(30_000)) }, {}),
  };
  const paths = Object.keys(files).filter((path) => path.endsWith('.html'));
  const listed = ['alone.html', either('hidden.html', 'en.html')].map(
    (path) => `<url><loc>${base}/${path}</loc></url>`,
  );
  return {
    ...files,
    'index.html': page(linking(...paths.map((path) => path.replace('index.html', '')), ...either([], ['alone.html']))),
    'alone.html': page(),
    'sitemap.xml': `<urlset>${listed.join('')}</urlset>`,
  };
}

const PLANTED = [
  'bad-canonical /canonical.html /nothing.html',
  'bad-hreflang /en.html /de.html',
  'blocked-link /outside.html OUT/private',
  'broken-asset /assets.html /gone.png',
  'broken-asset /css/b.css /css/gone.png',
  'broken-fragment /links.html /a/#nowhere',
  'broken-link /links.html /gone.html',
  'duplicate-description /same1.html',
  'duplicate-description /same2.html',
  'duplicate-page /copy1.html /copy2.html',
  'duplicate-page /copy2.html /copy1.html',
  'duplicate-title /same1.html',
  'duplicate-title /same2.html',
  'incomplete /huge.html',
  'local-link /outside.html http://localhost:1313/',
  'malformed-link /links.html http://[bad',
  'missing-alt /assets.html /gone.png',
  'missing-description /bare.html',
  'missing-h1 /bare.html',
  'missing-title /bare.html',
  'mixed-content /outside.html OUT/good',
  'orphan /alone.html',
  'redirect-chain /outside.html OUT/twice',
  'redirect-loop /outside.html OUT/loop',
  'sitemap-conflict /sitemap.xml /hidden.html',
  'unchecked /outside.html AWAY',
];

async function checkBoth(t, place, stateOf) {
  const other = await serve(t, {
    '/': '',
    '/good': '',
    '/loop': redirect('/loop'),
    '/private': reply(403),
    '/twice': redirect('/once'),
    '/once': redirect('/good'),
  });
  const [out, away] = [other.url('', 'b.test'), `http://c.test:${await closedPort()}/`];
  for (const isFaulty of [true, false]) {
    const files = {};
    const site = await serveTls(t, (path) => staticHost(files)(path));
    const origin = site.url().slice(0, -1);
    Object.assign(files, generated(isFaulty, origin, out, away));
    const seed = place === 'a folder' ? ['site', '--base-url', origin] : [origin, ...site.flags];
    const state = stateOf();
    const flags = [
      '--sitemaps',
      '--max-body',
      '20KB',
      '--out',
      'out',
      '--resolve',
      `*:${new URL(away).port}:127.0.0.1`,
    ];
    const cwd = scratch(t, inFolder(files));
    const run = await check(t, [...seed, ...flags, ...other.flags, ...(state ? ['--state', state] : [])], {
      cwd,
      origin,
      env: site.env,
    });
    const found = run.found.map((line) => line.replace(out, 'OUT').replace(away, 'AWAY'));
    t.deepEqual([run.status, found], isFaulty ? [2, PLANTED] : [0, []], run.stderr);
    t.is(site.log.length > 0, place !== 'a folder');
    const asText = (finding) => ({ ...finding, line: String(finding.line ?? '') });
    t.deepEqual(await run.rows('out/findings.csv'), run.findings.map(asText));
    if (!state) continue;
    await cli(t, ['export', state, '--out', 'again'], { cwd });
    for (const file of ['findings.csv', 'facts.csv']) t.is(run.read(`again/${file}`), run.read(`out/${file}`));
  }
}

test('every error and warning is planted, but for a hidden site', (t) => {
  const kinds = FINDING_KINDS.filter((kind) => severityOf(kind) !== 'notice' && kind !== 'site-hidden');
  t.deepEqual([...new Set(PLANTED.map((line) => line.split(' ')[0]))], kinds.toSorted());
});

for (const place of ['a folder', 'a server']) {
  const title = `all that is planted is found, and nothing in the twin: ${place}`;
  test.serial(`${title}, in memory`, (t) => checkBoth(t, place, () => null));
  test.serial(`${title}, on SQLite`, (t) => checkBoth(t, place, () => 'crawl.db'));
  db.dbTest(`${title}, on PostgreSQL`, (t) => checkBoth(t, place, db.fresh));
}
