import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { Folder } from '../../lib/core/url/folder.js';
import { cli, scratch } from '../support/run.js';
import { linking, redirect, reply, serve } from '../support/server.js';
import { check, foundIn, inFolder, page } from '../support/sites.js';

const BASE = 'https://acme.example/docs/';
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

test.serial('a link that forgets the sub-path is an error, and others beside it are unchecked', async (t) => {
  const links = linking('/guide.html', '/pricing', '/', 'guide.html', 'https://acme.example/guide.html');
  const files = inFolder({
    'index.html': page(`${links}<img alt src=/logo.png>`),
    'guide.html': page(),
    'logo.png': '',
  });
  const run = await cli(t, ['check', 'site', '--offline', '--base-url', BASE], { files });
  t.is(run.status, 2);
  t.regex(
    run.stdout,
    /broken-link: https:..acme.example.guide.html: it leaves out .docs.*\n {2}did you mean .docs.guide.html\?/,
  );
  t.regex(run.stdout, /broken-asset: .*\n {2}did you mean .docs.logo.png\?/);
  t.regex(run.stderr, /2 errors .* and 3 warnings \(3 unchecked\)/);
});

test.serial('_redirects is obeyed, and a rule without its target is an error', async (t) => {
  const files = {
    'index.html': page(
      linking(
        '/old',
        '/old/',
        '/blog/a',
        '/blog/none',
        '/app/settings#x',
        '/_vercel/a',
        '/.netlify/b',
        '/cdn-cgi/c',
        '/fr',
      ),
    ),
    'new/index.html': page(),
    'posts/a.html': page(),
    'app/index.html': page('<p id=x><script src=/app/none.js></script>'),
    _redirects:
      '\ufeff# Moves\r\n/old /new/ 301\r\n/blog/*  /posts/:splat\r\n/app/* /app/index.html 200\r\n/lost /nowhere\r\n/x/* /none/:splat\r\n/fr /new/ 302 Country=fr',
  };
  const run = await check(t, ['site', '--offline'], { files: inFolder(files) });
  t.deepEqual(run.found, [
    'broken-asset /app/ /app/none.js',
    'broken-link / /blog/none',
    'broken-link /_redirects /none/',
    'broken-link /_redirects /nowhere',
  ]);
  t.like(
    run.findings.find(({ target }) => target.endsWith('nowhere')),
    { file: 'site/_redirects', line: 5 },
  );
  const onGithub = await check(t, ['site', '--offline', '--hosting', 'github'], { files: inFolder(files) });
  t.is(errorsOf(onGithub).length, 9);
  const faulty = await cli(t, ['check', 'site'], { files: inFolder({ ...files, _redirects: '/a /b\n/alone' }) });
  t.regex(faulty.stderr, /site._redirects: line 2: expected a path and its target/);
});

test('each host answers by its own rules', (t) => {
  const site = {
    'site/index.html': '',
    'site/file.html': '',
    'site/dir/index.html': '',
    'site/404.html': '',
    '.git/HEAD': '',
  };
  function answers(hosting, more, paths) {
    const folder = new Folder(
      { path: join(scratch(t, { ...site, ...more }), 'site'), base: 'http://a.test/' },
      hosting,
    );
    const inWords = ({ kind, path, status, to }) => (kind === 'file' ? path : to ? `${status} ${to.slice(13)}` : kind);
    return paths
      .split(' ')
      .map((path) => inWords(folder.find(`http://a.test${path}`)))
      .join(', ');
  }
  const forms = '/file /file/ /file.html /dir /dir/index.html /FILE';
  t.is(answers('github', {}, forms), 'file.html, missing, file.html, 301 /dir/, dir/index.html, missing');
  t.is(answers('netlify', {}, forms), 'file.html, 301 /file, file.html, 301 /dir/, dir/index.html, 200 /file.html');
  t.is(answers('cloudflare', {}, forms), 'file.html, 308 /file, 308 /file, 308 /dir/, 308 /dir/, missing');
  t.is(answers('vercel', {}, forms), 'missing, missing, file.html, dir/index.html, dir/index.html, missing');
  const clean = {
    'vercel.json': JSON.stringify({
      cleanUrls: true,
      trailingSlash: false,
      redirects: [{ source: '/a/:rest*', destination: '/b/:rest*', permanent: false }],
      rewrites: [{ source: '/(.*)', destination: '/file' }],
    }),
  };
  t.is(
    answers('vercel', clean, '/file /file.html /dir/ /a/x/y /none'),
    'file.html, 308 /file, 308 /dir, 307 /b/x/y, 200 /file',
  );
  const rules = { 'site/_redirects': '/file /dir/\n/gone / 410\n/ p=:id /posts/:id 301!\n/u/:name/x /users/:name' };
  t.is(
    answers('netlify', rules, '/file /gone /?p=7 / /u/ann/x/'),
    'file.html, missing, 301 /posts/7, index.html, 301 /users/ann',
  );
  t.is(answers('cloudflare', rules, '/file /u/ann/x/'), '302 /dir/, missing');
  t.is(
    answers('netlify', { 'netlify.toml': '[[redirects]]\nfrom = "/file"\nto = "/dir/"\nforce = true' }, '/file'),
    '301 /dir/',
  );
  t.throws(() => answers('vercel', { 'vercel.json': '{' }, '/'), { message: /vercel.json: / });
});

test.serial('a page that a host serves from another folder has other relative links', async (t) => {
  const files = {
    'index.html': page(linking('/dir')),
    'dir/index.html': page(linking('b.html')),
    'dir/b.html': page(),
    '404.html': page(linking('dir/', '/', '#top')),
  };
  t.deepEqual(await foundIn(t, files), ['broken-link /404.html /dir/']);
  t.deepEqual(await foundIn(t, files, '--hosting', 'vercel'), [
    'broken-link /404.html /dir/',
    'broken-link /dir /b.html',
  ]);
});

test.serial('where a host answers any path with the home page, a link to nothing is still broken', async (t) => {
  const files = { 'index.html': page(`${linking('a.html', 'none')}<img alt src=none.png>`), 'a.html': page() };
  t.deepEqual(await foundIn(t, files, '--hosting', 'cloudflare'), ['broken-asset / /none.png', 'broken-link / /none']);
});

test.serial('the link cache spares the good outside links for a week', async (t) => {
  const other = await serve(t, {
    '/good': '',
    '/a.png': reply(200),
    '/twice': redirect('/once'),
    '/once': redirect('/good'),
  });
  const out = other.url('', 'b.test');
  const cwd = scratch(t, {
    'site/index.html': page(`${linking(`${out}/good`, `${out}/twice`, `${out}/bad`)}<img alt src=${out}/a.png>`),
    'notes.txt': 'mine',
  });
  async function requests(file = 'links.cache') {
    other.log.length = 0;
    const run = await check(t, ['site', '--link-cache', file, ...other.flags], { cwd });
    return { ...run, paths: [...new Set(other.paths())].join(' ') };
  }
  const [first, second] = [await requests(), await requests()];
  t.deepEqual([first.paths, second.paths, second.stdout], ['/a.png /bad /good /once /twice', '/bad', first.stdout]);
  const old = new Date(Date.now() - 8 * 86_400_000).toISOString();
  writeFileSync(join(cwd, 'links.cache'), readFileSync(join(cwd, 'links.cache'), 'utf8').replace(/\d{4}-[^"]*Z/g, old));
  t.is((await requests()).paths, first.paths);
  const refused = await requests('notes.txt');
  t.deepEqual([refused.status, refused.paths, refused.read('notes.txt')], [1, '', 'mine']);
});

test.serial('a sitemap has only published pages, and one host in a file', async (t) => {
  const files = inFolder({
    'index.html': page(linking('a|b.html')),
    'a|b.html': page(),
    '404.html': page(),
    '.draft/a.html': page(),
  });
  const locs = (run, name) => Array.from(run.read(name).matchAll(/<loc>(.*?)</g), ([, url]) => url);
  const unasked = await cli(t, ['site', '--write', 'sitemap'], { files });
  t.deepEqual([unasked.status, /--base-url/.test(unasked.stderr)], [1, true]);
  t.throws(() => unasked.read('sitemap.xml'));
  t.deepEqual(locs(await cli(t, ['site', '--write', 'sitemap', '--base-url', BASE], { files }), 'sitemap.xml'), [
    BASE,
    `${BASE}a%7Cb.html`,
  ]);
  const site = await serve(t, (path) => page(path === '/' ? linking(`/${'x'.repeat(2048)}`) : ''));
  const [a, b] = [site.url('/', 'a.test'), site.url('/', 'b.test')];
  const both = await cli(t, [a, b, '--write', 'sitemap', ...site.flags]);
  t.deepEqual([locs(both, 'sitemap.xml'), locs(both, `sitemap.b.test_${site.port}.host.xml`)], [[a], [b]]);
});
