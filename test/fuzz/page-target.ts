import assert from 'node:assert/strict';
import { SAXParser } from 'parse5-sax-parser';
import { AUDITING, type ReadOptions, readPage } from '../support/read-page.js';
import { realisticPage } from './markup.js';
import type { Random } from './random.js';
import { bytesOf, type Target } from './target.js';

const TOKENS =
  `< > </ /> <!-- --> --!> <![CDATA[ ]]> <? & &amp; &# <a </a> <a/href= href=" <svg> </svg> <svg/> <path> </path> <g/>
  <math> <script> </script> <style> <title> </title> <textarea> <noscript> </noscript> <template> </template> <plaintext>
  <meta <link <base charset rel=next <foreignObject> id= style=url( <h1> </h1> <main> </nav> <img srcset= <p> ../ //u:p@`.split(
    /\s+/,
  );

function contentOf(input: string, random: Random): (parser: 'skim' | 'sax') => object {
  const contentType = random.of(
    'text/html|text/html|text/html; charset=utf-8|text/html; charset=big5|application/xhtml+xml',
  );
  const options = random.pick<ReadOptions>([
    {},
    {},
    { keep: ['anchors'] },
    { keep: ['text'] },
    { keep: ['anchors', 'text'] },
    { obeyNofollow: true },
    AUDITING,
  ]);
  const source = { url: 'http://a.test/x/y/z?q', contentType, body: bytesOf(input) };
  return (parser) => readPage(source, options, parser);
}

/** The authority is parse5 alone. */
export function pageTarget(name: string, generate: (random: Random) => string = realisticPage): Target {
  return {
    name,
    tokens: TOKENS,
    generate,
    read: (input, random) => contentOf(input, random)('skim'),
    compare(input, random) {
      const read = contentOf(input, random);
      assert.deepEqual(read('skim'), read('sax'));
    },
    readByDependency: (input) => new SAXParser().end(input),
  };
}
