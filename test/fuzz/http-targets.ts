// What comes with an answer: its headers, its cookies, its framing and its codings.
import assert from 'node:assert/strict';
import { validateHeaderValue } from 'node:http';
import type { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { MIMEType } from 'node:util';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { forbidsFollowing, isUnendorsed } from '../../lib/core/facts/directives.js';
import { codingsOf, decoding } from '../../lib/core/http/body.js';
import { classify, looksComplete, looksLikeHtml } from '../../lib/core/http/classify.js';
import { Failure } from '../../lib/core/http/failure.js';
import { headerLinks, refreshTarget } from '../../lib/core/http/header-links.js';
import { MAX_HEAD_BYTES } from '../../lib/core/http/lenient-head.js';
import { mediaTypeOf } from '../../lib/core/http/media-type.js';
import { bareAnswer } from '../../lib/core/http/messages.js';
import { retryAfterMs } from '../../lib/core/http/retry.js';
import { quoted, withoutPasswords } from '../../lib/core/printable.js';
import { srcsetUrls } from '../../lib/extract/facts/references.js';
import { Cookies } from '../../lib/fetch/cookies/cookie-jars.js';
import { repairing } from '../../lib/fetch/network/repair.js';
import type { Random } from './random.js';
import { bytesOf, chunksOf, type Target } from './target.js';

const HEADER_VALUES =
  `text/html; charset=UTF-8|application/xhtml+xml;charset="koi8-r"|120|Sun, 06 Nov 1994 08:49:37 GMT|0; url='/next'|
noindex, max-snippet:20, otherbot: nofollow|gzip, chunked|</a,b>; rel="canonical", <c>; hreflang=de|http://u:p@a.test/caf\xc3\xa9?q|<?xml version="1.0"?><html>`.replace(
    '\n',
    '',
  );

/** Each value goes to the reader of every header. The authority for media types is Node's. */
export const headers: Target = {
  name: 'headers',
  tokens: 'charset= / : // @ url= . GMT 00:00:00 max- none nofollow a'.split(' '),
  maxBytes: MAX_HEAD_BYTES,
  generate: (random) => random.of(HEADER_VALUES),
  read(value) {
    const all = { location: value, 'retry-after': value, date: value, 'content-encoding': value };
    assert.ok(retryAfterMs({ ...bareAnswer('failed', null), headers: all }) >= 0);
    const readers = [mediaTypeOf, refreshTarget, headerLinks, srcsetUrls, forbidsFollowing, isUnendorsed];
    for (const read of [...readers, quoted, withoutPasswords]) read(value);
    return [
      classify('http://a.test/', 302, all),
      codingsOf(all),
      looksLikeHtml(bytesOf(value)),
      looksComplete(bytesOf(value)),
    ];
  },
  compare(value) {
    // Ours is the more lenient, and takes the last of several.
    if (!/^[a-z]+\/[a-z+]+(?:;[^,]*)?$/i.test(value)) return;
    assert.equal(mediaTypeOf(value)?.essence, new MIMEType(value).essence);
  },
};

/** Whatever a site sets, the next request to it has to be one that can be sent. */
export const cookies: Target = {
  name: 'cookies',
  tokens: [
    '; Path=/',
    '; Domain=',
    '; Expires=',
    '; Max-Age=',
    '; Secure',
    '__Host-',
    '__proto__',
    '.',
    '%E9',
    '\x7f',
    'a.test',
    '\n',
  ],
  generate: (random) =>
    random.text(
      3,
      () =>
        `${random.of('id|__Secure-a|')}=${random.of('1|"a b"|\xc3\xa9')}${random.of('|; Path=/caf%C3%A9|; Domain=.a.test.|; Expires=Wed, 21 Oct 2099 07:28:00 GMT')}`,
      '\n',
    ),
  read(input, random) {
    const url = `https://${random.of('a.test|www.a.test.|127.0.0.1:8|[::1]|localhost|test|..|__proto__|a..test')}/caf%C3%A9/%zz`;
    const jar = new Cookies();
    jar.remember(url, input.split('\n'));
    validateHeaderValue('cookie', jar.headerFor(url));
  },
};

async function repaired(chunks: Buffer[]): Promise<string | null> {
  try {
    return (await buffer(repairing(Readable.from(chunks) as Socket))).toString('latin1');
  } catch (error) {
    if (error instanceof Failure) return null;
    throw error;
  }
}

export const sloppyAnswers: Target = {
  name: 'answers that are not quite HTTP',
  tokens: [
    'HTTP/1.1 100 Continue\r\n\r\n',
    '\r\n\r\n',
    '\n ',
    'Transfer-Encoding: chunked\n',
    'Content-Length: ',
    '1\r\nx\r\n',
    'ffffffffffffffff',
    ':',
  ],
  async generate(random) {
    const parts = random.list(3, () => random.of('<html>|a\r\n|0\r\n\r\n'));
    const end = random.of('\r\n|\n');
    const [framing, body] = random.pick([
      [`Content-Length: ${parts.join('').length}`, parts.join('')],
      [
        'Transfer-Encoding: chunked',
        `${parts.map((part) => `${part.length.toString(16)}${end}${part}${end}`).join('')}0${end}${end}`,
      ],
    ]);
    const answer = ['HTTP/1.1 200 OK', random.of('A: b|bad header|Folded: a\r\n b'), framing, '', body].join(end);
    const read = (await repaired(chunksOf(answer, random)))!;
    assert.equal(read.slice(read.indexOf('\r\n\r\n') + 4), parts.join(''), answer);
    return answer;
  },
  read: (input, random) => repaired(chunksOf(input, random)),
};

/** `<html><a href=/z>`, then `zstd ` 50 times, then `</a></html>`, as the zstd program packs it. */
export const ZSTD_PAGE = Buffer.from(
  'KLUv/QRYTQEAFAI8aHRtbD48YSBocmVmPS96PnpzdGQgPC9hPjwvaHRtbD4BAOSgShONcvnQ',
  'base64',
);
const CODINGS = ['gzip', 'deflate', 'br', 'zstd', 'utf-8'];

function decoded(coding: string, chunks: Buffer[]): Promise<string | null> {
  return new Promise((resolve) => {
    let text = '';
    const finish = (result: string | null): void => {
      resolve(result);
      sink.destroy?.();
    };
    const target = { write: (chunk: Buffer) => (text += chunk.toString('latin1')), end: () => finish(text) };
    const sink = decoding([coding], 2 ** 20, target, () => finish(null));
    for (const chunk of chunks) sink.write(chunk);
    sink.end();
  });
}

function packed(random: Random): [coding: string, body: Buffer, text: string] {
  const text = `<p>${random.text(200, () => random.of('a|word |<b>'))}`;
  return random.pick<() => [string, Buffer, string]>([
    () => ['gzip', gzipSync(text), text],
    () => ['deflate', random.pick([deflateSync, deflateRawSync])(text), text],
    () => ['br', brotliCompressSync(text), text],
    () => ['zstd', ZSTD_PAGE, `<html><a href=/z>${'zstd '.repeat(50)}</a></html>`],
  ])();
}

/** Every body has to come to an end or a failure. */
export const codings: Target = {
  name: 'codings',
  tokens: [
    '\x1f\x8b\x08',
    '\x28\xb5\x2f\xfd',
    '\x50\x2a\x4d\x18\0\0\0\0',
    '\0\0\0',
    '\x02\0\x10a',
    '\x00\x68',
    '\xff\xff\xff\x7f',
  ],
  async generate(random) {
    const [coding, body, text] = packed(random);
    assert.equal(await decoded(coding, chunksOf(body.toString('latin1'), random)), text);
    return body.toString('latin1');
  },
  read: (input, random) => Promise.all(CODINGS.map((coding) => decoded(coding, chunksOf(input, random)))),
};
