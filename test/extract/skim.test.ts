import { isDeepStrictEqual } from 'node:util';
import test from 'ava';
import fc from 'fast-check';
import { readUrls } from '../support/read-page.js';

const words = (text) => fc.constantFrom(...text.split(/\s+/));
const joined = (...parts) => fc.tuple(...parts).map((list) => list.join(''));
const several = (part, maxLength) => fc.array(part, { maxLength, size: 'max' }).map((list) => list.join(''));
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const names =
  words(`a a a a A area base frame iframe link meta META title title script SCRIPT style textarea noscript noframes
  noembed xmp template svg math mi foreignObject desc path g p br pre div b img image font abbr a-b scripty table`);
const noise = fc.constantFrom(
  ...`< > </ /> / <! <!-- --> --!> <!--> <!---> - <? <![CDATA[ ]]> " ' = & &amp; &Amp; &lt &#x41; &copy # é <a </a </script <script </title </> <!DOCTYPE`.split(
    ' ',
  ),
  ...' ,\n,\r,\r\n,\t,\f,\0,\u00a0,word'.split(','),
);
const link = fc.nat(999).map((number) => `/${number}`);
const value = weighted(
  [4, link],
  [1, words('refresh 0;url=/r text/html robots nofollow')],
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
  words('href href href HREF hreflang src rel alt name type http-equiv content encoding color xlink:href'),
  assignment,
);
const attributes = several(attribute, 3);
const tagEnd = weighted([12, fc.constant('>')], [2, fc.constantFrom('/>', ' />', ' >', '')]);
const startTag = joined(fc.constant('<'), names, attributes, tagEnd);
const endTag = joined(fc.constant('</'), names, weighted([9, fc.constant('')], [1, attributes]), tagEnd);
const anchor = joined(
  link.map((href) => `<a href="${href}">`),
  several(noise, 2),
  fc.constantFrom('</a>', ''),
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
const markup = several(weighted([10, piece], [8, element], [2, icon], [1, refresh]), 14);

for (const options of [{}, { keep: ['anchors'] }, { keep: ['text'] }, { obeyNofollow: true }]) {
  test(`the skimmer agrees with parse5 on malformed markup, with ${JSON.stringify(options)}`, (t) => {
    let links = 0;
    const property = fc.property(markup, (text) => {
      const source = { url: 'http://a.test/x/y', contentType: 'text/html; charset=utf-8', body: Buffer.from(text) };
      const skimmed = readUrls(source, options);
      links += skimmed.urls.length;
      return isDeepStrictEqual(skimmed, readUrls(source, options, 'sax'));
    });
    const numRuns = Number(process.env.SKIM_RUNS ?? 6000);
    fc.assert(property, { seed: Number(process.env.SKIM_SEED ?? 1), numRuns });
    t.true(links > numRuns / 2, 'the markup has to hold links for the test to mean anything');
  });
}

test('very long tags and runs of tags do not overflow the regex stack', (t) => {
  for (const start of [`<p${' a=b'.repeat(300_000)}>`, '<b>'.repeat(1_000_000), `<!--${'-x'.repeat(2_000_000)}-->`]) {
    const body = Buffer.from(`${start}<a href=/end>`);
    t.deepEqual(readUrls({ url: 'http://a.test/', contentType: 'text/html', body }, {}).urls, ['http://a.test/end']);
  }
});
