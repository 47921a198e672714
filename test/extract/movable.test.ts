import test from 'ava';
import { movable } from '../../lib/extract/movable.js';

const alone = (text) => Buffer.from(new TextEncoder().encode(text).buffer);
const HEAD = 'HTTP/1.1 200 OK\r\nA: b\r\n\r\n';

test('only memory that holds nothing else is given away', (t) => {
  const isGiven = (part, isOurs = true) => {
    const [moved] = movable([part], isOurs);
    t.deepEqual([...moved], [...part]);
    return moved.buffer === part.buffer;
  };
  t.true(isGiven(alone('body')));
  t.true(isGiven(alone(`${HEAD}body`).subarray(HEAD.length)));
  t.false(isGiven(alone('body'), false));
  t.false(isGiven(alone('body and more').subarray(0, 4)));
  t.false(isGiven(alone('other body').subarray(6)));
  t.false(isGiven(alone(`${HEAD}other${HEAD}body`).subarray(-4)));
});

test('a body in very many parts travels as one', (t) => {
  const moved = movable(
    Array.from({ length: 1000 }, () => alone('x')),
    true,
  );
  t.deepEqual(moved.map(String), ['x'.repeat(1000)]);
});
