import test from 'ava';
import { quoted } from '../../lib/core/printable.js';
import { domainOf } from '../../lib/core/url/names.js';
import { parseSeed } from '../../lib/core/url/seed.js';
import { siteOfHost } from '../../lib/core/url/site.js';

test('a domain is the host, with its port, less www', (t) => {
  t.is(domainOf('https://www.a.test:8443/www.b'), 'a.test:8443');
  t.is(domainOf('http://www2.a.test/'), 'www2.a.test');
});

test('a site follows the Public Suffix List, private suffixes included', (t) => {
  const hosts = ['a.b.example.co.uk:81', 'x.me.github.io', '127.0.0.1:81', '[::1]:81', 'intranet', 'co.uk'];
  t.deepEqual(hosts.map(siteOfHost), ['example.co.uk', 'me.github.io', '127.0.0.1', '[::1]', 'intranet', 'co.uk']);
});

test('a seed without a scheme is localhost, a full address, or has a dot or a port', (t) => {
  const urls = ['localhost', '10.0.0.1', '::1', 'a.test/x', 'box:81', 'bücher.test', 'HTTP://A.test'].map(
    (text) => parseSeed(text).url,
  );
  t.deepEqual(urls, [
    'https://localhost/',
    'https://10.0.0.1/',
    'https://[::1]/',
    'https://a.test/x',
    'https://box:81/',
    'https://xn--bcher-kva.test/',
    'http://a.test/',
  ]);
  for (const text of [
    'word',
    '12',
    '1.5',
    '12:30',
    'ftp://a.test',
    'mailto:me@a.test',
    'me@a.test',
    'two words.test',
    './file.txt',
  ]) {
    t.is(parseSeed(text), null, text);
  }
});

test('quoted text shows no password and no control character', (t) => {
  t.is(quoted('ftp://me:p@ss@a.test/\u001b[2J'), '"ftp://me:***@a.test/[2J"');
});
