import test from 'ava';
import { freeBodies } from '../../lib/extract/free-bodies.js';

const alone = (text) => Buffer.from(new TextEncoder().encode(text).buffer);
const HEAD = 'HTTP/1.1 200 OK\r\nA: b\r\n\r\n';

test('only memory that holds nothing else is freed', (t) => {
  const isFreed = (...parts) => {
    freeBodies([parts]);
    return parts[0].buffer.byteLength === 0;
  };
  t.true(isFreed(alone('body')));
  t.true(isFreed(alone(`${HEAD}body`).subarray(HEAD.length)));
  t.false(isFreed(alone('body and more').subarray(0, 4)));
  t.false(isFreed(alone('other body').subarray(6)));
  t.false(isFreed(alone(`${HEAD}other${HEAD}body`).subarray(-4)));
  t.false(isFreed(Buffer.from(new SharedArrayBuffer(8), 4)));
  t.false(isFreed(...Array.from({ length: 1000 }, () => alone('x'))));
});
