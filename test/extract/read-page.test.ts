import test from 'ava';
import { readPage } from '../support/read-page.js';

/** Reads with and without the skimmer, which have to agree. */
function read(t, markup, keep = [], contentType = 'text/html') {
  const source = { url: 'http://a.test/x/y', contentType, body: Buffer.from(markup) };
  const content = readPage(source, { keep });
  t.deepEqual(content, readPage(source, { keep }, 'sax'));
  return content;
}

const XHTML = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">';
const LINKS = {
  'climb from a base that has a fragment': ['<base href="/a/b/c#f"><a href="../"></a><a href="../../"></a>', '/a/ /'],
  'are kept as written': [
    '<a href="/p?x"><a href="/p?b=2&a=1"><a href="/a%252Fb"><a href="/Case">',
    '/p?x /p?b=2&a=1 /a%252Fb /Case',
  ],
  'differ by a final slash': ['<a href="/a"><a href="/a/"><a href="/a#top"><a href="../a">', '/a /a/'],
  'are http or https': [
    '<a href="/1"><a href="http://[bad"><a href="javascript:x"><a href="mailto:x"><a href="/2">',
    '/1 /2',
  ],
  'follow the first base with an href': [
    '<a href=o><base target=t><base href="/d/"><base href="/e/"><a href="p">',
    '/d/o /d/p',
  ],
  'ignore a base that is no URL': ['<base href="http://["><a href="p">', '/x/p'],
  'decode references as attributes do': [
    '<a href="/e?a=1&amp;b=2&copy=3"><a href="/f?&Amp;&AMP;&#x41;">',
    '/e?a=1&b=2&copy=3 /f?&Amp;&A',
  ],
  'take any quoting': [`<A HREF=/u><a href = '/s'><a title=">" href="/t"><a data-href="/no">`, '/u /s /t'],
  'take the first of two hrefs': ['<a href="/1" href="/2"><a href href="/3">', '/1 /x/y'],
  'come from noscript, but not its refresh': [
    '<noscript><meta http-equiv=refresh content="0;url=/no"><a href=/n></noscript>',
    '/n',
  ],
  'are not in raw text or comments': [
    '<script>i<n</script><title><a href=/no></title><!-- <a href=/no> --><a href=/ok>',
    '/ok',
  ],
  'are not in a doubly escaped script': ['<script><!--<script></script><a href=/no></script><a href=/ok>', '/ok'],
  'are not in templates': ['<template><template></template><a href="{{u}}"></a></template>', ''],
  'come from areas and frames': [
    '<area href=/1><frame src=/2><iframe src=/3><a href=/no></iframe><iframe src=""></iframe><img src=/no><link href=/no>',
    '/1 /2 /3',
  ],
  'come from a meta refresh': [
    `<meta content="5; URL='/1'x" http-equiv=Refresh><meta http-equiv=refresh content="0,/2"><meta http-equiv=refresh content="9">`,
    '/1 /2',
  ],
  'come from SVG, where style is not raw': ['<svg><style><a href=/1></style></svg><a href=/2>', '/1 /2'],
  'keep a space before the fragment': ['<a href="/a #x">', '/a%20'],
  'are UTF-8': ['<a href="/é?q=é">', '/%C3%A9?q=%C3%A9'],
  'are found after an XML declaration': [`${XHTML}<a href="/1"/>`, '/1'],
  'are found at the end of a large page': [`${'<p>filler</p>'.repeat(81_000)}<a href=/last>`, '/last'],
};

for (const [name, [markup, paths]] of Object.entries(LINKS)) {
  test(`links ${name}`, (t) => t.is(read(t, markup).urls.join(' ').replaceAll('http://a.test', ''), paths));
}

test('in XHTML a script can close itself', (t) => {
  const { urls } = read(t, `${XHTML}<title/><script src="s.js"/><a href="/1">1</a>`, [], 'application/xhtml+xml');
  t.deepEqual(urls, ['http://a.test/1']);
});

test('the title is the first outside SVG, on one line, without control characters', (t) => {
  t.is(
    read(t, '<svg><title>icon</title></svg><title>\n A &amp; é\u001b &lt;b>\u009b </title><title>2</title>').title,
    'A & é <b>',
  );
  t.is(read(t, `<title>${'x'.repeat(5000)}`).title.length, 1000);
});

test('a link takes its text and rel from the first anchor that has text, or from an alt', (t) => {
  const markup =
    '<a href=/1 rel=me></a><a href=/1 rel=next>O<b>ne</b><br>&hellip;<script>no</script></a><a href=/1>3</a><a href=/2><img alt=Two></a>no';
  t.deepEqual(read(t, markup, ['anchors']).anchors, '[["One …","next"],"Two"]');
});

test('text and HTML are kept on request only', (t) => {
  const markup = '<style>no</style><p>One<p>t<i>w</i>o &amp; <template>no</template>three<script>no</script>';
  t.like(read(t, markup, ['text', 'html']), { title: '', urls: [], text: 'One two & three', html: markup });
  t.deepEqual(read(t, markup), { title: '', urls: [], feeds: [], facts: [] });
});

test('an end tag in noscript ends the hidden text around it', (t) => {
  t.deepEqual(read(t, '<svg><title><noscript></title><a href=/1>seen</a>', ['anchors']).anchors, '["seen"]');
});

test('an empty textarea does not eat a later newline', (t) => {
  t.is(read(t, '<textarea></textarea>one<b>\n&lt;two</b>', ['text']).text, 'one <two');
});

test('a URL past 16,000 characters is no link, and a page is refused whose links pass 16 million', (t) => {
  const hrefs = Array.from({ length: 1200 }, (_, at) => `<a href="${at}"></a>`).join('');
  for (const keep of [[], ['anchors']]) {
    t.deepEqual(read(t, `<base href="/${'d'.repeat(17_000)}/">${hrefs}<a href="/a">`, keep).urls, ['http://a.test/a']);
    t.true(read(t, `<base href="/${'d'.repeat(15_000)}/">${hrefs}<a href="/b">`, keep).hasTooManyLinks);
    t.deepEqual(read(t, '<a href="/b">', keep).urls, ['http://a.test/b']);
  }
});
