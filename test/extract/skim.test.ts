import { isDeepStrictEqual } from 'node:util';
import test from 'ava';
import fc from 'fast-check';
import { AUDITING, readPage } from '../support/read-page.js';

const words = (text) => fc.constantFrom(...text.split(/\s+/));
const joined = (...parts) => fc.tuple(...parts).map((list) => list.join(''));
const several = (part, maxLength) => fc.array(part, { maxLength, size: 'max' }).map((list) => list.join(''));
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const names =
  words(`a a a a A area base frame iframe link meta META title title script SCRIPT style textarea noscript noframes
  noembed xmp template svg math mi foreignObject desc path g p br pre div b img image font abbr a-b scripty table h1 main nav`);
const noise = fc.constantFrom(
  ...`< > </ /> / <! <!-- --> --!> <!--> <!---> - <? <![CDATA[ ]]> " ' = & &amp; &Amp; &lt &#x41; &copy # é <a </a </script <script </title </> <!DOCTYPE`.split(
    ' ',
  ),
  ...' ,\n,\r,\r\n,\t,\f,\0,\u00a0,word'.split(','),
);
const link = fc.nat(999).map((number) => `/${number}`);
const value = weighted(
  [4, link],
  [1, words('refresh 0;url=/r text/html robots nofollow url(/u) canonical main')],
  [3, joined(link, several(noise, 3))],
  [1, several(noise, 2)],
);
const assignment = weighted(
  [6, value.map((text) => `="${text}"`)],
  [1, value.map((text) => `='${text}'`)],
  [2, value.map((text) => `=${text}`)],
  [1, value.map((text) => ` = "${text}"`)],
  [1, fc.constant('')],
);
const gap = weighted([12, fc.constant(' ')], [1, fc.constantFrom('', '/', '\n', '\r', '\f')]);
const attribute = joined(
  gap,
  words(
    'href href href HREF hreflang src rel alt name type http-equiv content encoding color xlink:href id id ID style srcset role aria-label',
  ),
  assignment,
);
const attributes = several(attribute, 3);
const tagEnd = weighted([12, fc.constant('>')], [2, fc.constantFrom('/>', ' />', ' >', '')]);
const startTag = joined(fc.constant('<'), names, attributes, tagEnd);
const endTag = joined(fc.constant('</'), names, weighted([9, fc.constant('')], [1, attributes]), tagEnd);
const anchor = joined(
  link.map((href) => `<a href="${href}"`),
  weighted([3, fc.constant('')], [1, attribute]),
  fc.constant('>'),
  several(weighted([4, noise], [1, startTag], [1, endTag]), 3),
  fc.constantFrom('</a>', '</a>', ''),
);
const piece = weighted([4, startTag], [3, endTag], [3, noise], [3, anchor]);
const element = fc
  .tuple(names, attributes, several(piece, 3))
  .map(([name, rest, inner]) => `<${name}${rest}>${inner}</${name}>`);
const shape = words('<g> </g> <path/> <title>t</title> <title/>t</title> <style>s</style> <desc>d&lt;</desc> text');
const icon = joined(words('<svg> <svg> <svg/>'), several(shape, 4), fc.constant('</svg>'));
const refresh = words('http-equiv="refresh" name="robots" name=x').chain((kind) =>
  link.map(
    (href) =>
      `<meta ${kind} content="1;${href}?,none"><link href="${href}" rel="alternate" type="application/atom+xml">`,
  ),
);
const fragment = several(weighted([10, piece], [8, element], [2, icon], [1, refresh]), 14);
// The skimmer reads through a window of 2,048 bytes, and the scanner 16 or 64 at a step. These put their edges anywhere.
const filler = fc.integer({ min: 1400, max: 2050 }).map((length) => 'x'.repeat(length));
const opener = words(
  '<title> <script> <!-- <svg> <a/href="/l <meta/name=" <textarea> <area> <noscript> <base/href=/b/',
);
const markup = weighted([3, fragment], [1, joined(fragment, opener, filler, fragment)]);

for (const options of [
  {},
  { keep: ['anchors'] },
  { keep: ['text'] },
  { keep: ['anchors', 'text'] },
  { obeyNofollow: true },
  AUDITING,
]) {
  test(`the skimmer agrees with parse5 on malformed markup, with ${options === AUDITING ? 'an audit' : JSON.stringify(options)}`, (t) => {
    let links = 0;
    const property = fc.property(markup, (text) => {
      const source = { url: 'http://a.test/x/y', contentType: 'text/html; charset=utf-8', body: Buffer.from(text) };
      const skimmed = readPage(source, options);
      links += skimmed.urls.length;
      return isDeepStrictEqual(skimmed, readPage(source, options, 'sax'));
    });
    const numRuns = Number(process.env.SKIM_RUNS ?? 1500);
    fc.assert(property, { seed: Number(process.env.SKIM_SEED ?? 1), numRuns });
    t.true(links > numRuns / 2, 'the markup has to hold links for the test to mean anything');
  });
}

test('very long tags and runs of tags do not overflow the regex stack', (t) => {
  for (const start of [`<p${' a=b'.repeat(300_000)}>`, '<b>'.repeat(1_000_000), `<!--${'-x'.repeat(2_000_000)}-->`]) {
    const body = Buffer.from(`${start}<a href=/end>`);
    t.deepEqual(readPage({ url: 'http://a.test/', contentType: 'text/html', body }, {}).urls, ['http://a.test/end']);
  }
});

test('an href that was met on other pages still resolves against its own base', (t) => {
  const steps = several(words('../ ../ ./ a/ b/ / // %2e%2e/ \\\\'), 4);
  const start = weighted([6, fc.constant('')], [1, words('http: https: http:// HTTP:// ? // mailto: &amp;')]);
  const deep = fc.constant(`${'../'.repeat(17)}z`);
  const href = weighted([9, joined(start, steps, fc.constantFrom('', 'p', '?q', '#f', 'p'.repeat(130)))], [1, deep]);
  const folders = weighted([9, several(words('a/ b/ /'), 3)], [1, fc.constantFrom('a/'.repeat(19), 'b/'.repeat(300))]);
  const url = joined(words('http://a.test/ https://a.test/ http://b.test:81/'), folders, words('p p?x/y q'));
  const base = weighted(
    [6, fc.constant('')],
    [1, words('../ ftp://f/g/ //u:p@a.test/a/ ?b#c').map((to) => `<base href=${to}>`)],
  );
  const links = several(
    href.map((text) => `<a href="${text}">`),
    12,
  );
  const property = fc.property(url, joined(links, base), (url, text) => {
    const source = { url, contentType: 'text/html', body: Buffer.from(text) };
    return isDeepStrictEqual(readPage(source, {}), readPage(source, {}, 'sax'));
  });
  t.notThrows(() => fc.assert(property, { seed: Number(process.env.SKIM_SEED ?? 1), numRuns: 1500 }));
});

test('a link inside an attribute is none, wherever the quotes and brackets fall', (t) => {
  for (const hiding of [
    '<p title="><a href="/no">',
    '<p title = \'>x<a href="/no">\'>',
    '<p a=b=" c=">"d <a href="/no">',
  ]) {
    const body = Buffer.from(`${hiding}<a href="/yes">`);
    t.deepEqual(readPage({ url: 'http://a.test/', contentType: 'text/html', body }, {}).urls, ['http://a.test/yes']);
  }
});

/** A fact that notes all that it hears. With `listensIn`, that is everything within such an element. */
const noting = (tags, listensIn) => ({
  tags,
  collector() {
    const heard = [];
    return {
      isListening: false,
      startTag(tag) {
        heard.push([tag.name, tag.attribute('href'), tag.attribute('name')]);
        this.isListening ||= tag.name === listensIn;
      },
      rawText: (text) => heard.push(text),
      text: (text) => heard.push(...text.replaceAll('\n', '')),
      endTag(name) {
        this.isListening = name !== listensIn;
      },
      value: () => heard,
    };
  },
});

for (const [tags, listensIn] of [
  [{ meta: { name: ['HTML', '/1'] }, link: true }],
  [{ p: true, br: { href: ['/2'] }, img: true, 'a-b': true }, 'p'],
  [{ a: { href: ['/3'] }, path: true, style: true, script: { src: ['/'] } }],
]) {
  test(`the fast path passes over nothing that a fact declares: ${JSON.stringify(tags)}`, (t) => {
    const options = { facts: [noting(tags, listensIn)] };
    let heard = 0;
    const property = fc.property(markup, (text) => {
      const source = { url: 'http://a.test/', contentType: 'text/html; charset=utf-8', body: Buffer.from(text) };
      const skimmed = readPage(source, options);
      heard += skimmed.facts[0].length;
      return isDeepStrictEqual(skimmed, readPage(source, options, 'sax'));
    });
    fc.assert(property, { seed: Number(process.env.SKIM_SEED ?? 1), numRuns: Number(process.env.SKIM_RUNS ?? 1500) });
    t.true(heard > 300);
  });
}
