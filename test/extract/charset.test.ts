import test from 'ava';
import { readPage } from '../support/read-page.js';

const latin1 = (text) => Buffer.from(text, 'latin1');
const CASES = {
  'a meta charset': ['text/html', latin1('<meta charset=windows-1251><a href="/\xe0">'), '/%D0%B0'],
  'a meta charset after one that names none': [
    'text/html',
    latin1('<meta name=keywords content="charset"><meta charset=windows-1251><a href="/\xe0">'),
    '/%D0%B0',
  ],
  'an unknown label': ['text/html; charset=utf-99', Buffer.from('<a href="/é">'), '/%C3%A9'],
  'a query in the encoding of the page': [
    'text/html; charset=windows-1252',
    latin1('<a href="/\xe9?q=\xe9&#1078;#\xe9">'),
    '/%C3%A9?q=%E9%26%231078%3B',
  ],
  'Latin-1 as windows-1252': ['text/html;charset="ISO-8859-1"', latin1('<a href="/\x80">'), '/%E2%82%AC'],
  'the header over the meta': [
    'text/html; charset=utf-8',
    Buffer.from('<meta charset=koi8-r><a href="/é">'),
    '/%C3%A9',
  ],
  'a byte-order mark over the header': [
    'text/html; charset=koi8-r',
    Buffer.from('\ufeff<a href="/é?é">', 'utf16le'),
    '/%C3%A9?%C3%A9',
  ],
  'Shift_JIS with an ASCII trail byte': [
    'text/html; charset=shift_jis',
    latin1('<a href="/\x95\x5c?\x95\x5c">'),
    '/%E8%A1%A8?%95\\',
  ],
  'a late meta': [
    'text/html',
    latin1(`<!--${' '.repeat(2000)}--><meta charset=windows-1251><a href="/\xe0">`),
    '/%D0%B0',
  ],
  'undeclared bytes that are not UTF-8': ['text/html', latin1('<a href="/\xe9">'), '/%C3%A9'],
  'an XML declaration': [
    'application/xhtml+xml',
    latin1('<?xml version="1.0" encoding="windows-1251"?><a href="/\xe0"/>'),
    '/%D0%B0',
  ],
};

for (const [name, [contentType, body, path]] of Object.entries(CASES)) {
  test(`reads ${name}`, (t) => {
    for (const parser of ['skim', 'sax'])
      t.deepEqual(readPage({ url: 'http://a.test/', contentType, body }, {}, parser).urls, [`http://a.test${path}`]);
  });
}

test('the title and the kept HTML are decoded too', (t) => {
  const source = {
    url: 'http://a.test/',
    contentType: 'text/html; charset=koi8-r',
    body: latin1('<title>\xc4\xc1</title>'),
  };
  t.like(readPage(source, { keep: ['html'] }), { title: 'да', html: '<title>да</title>' });
});
