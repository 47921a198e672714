import test from 'ava';
import fc from 'fast-check';
import { productToken } from '../../lib/core/http/header-line.js';
import { matchTarget, Pattern } from '../../lib/frontier/robots/pattern.js';
import { compileRules, forbiddingRule, MAX_ROBOTS_BYTES, parseRobots } from '../../lib/frontier/robots/rules.js';

const parse = (file, agent = 'mybot') => parseRobots(Buffer.from(file), agent);
const forbidden = (file, paths, agent) =>
  paths
    .split(' ')
    .filter((path) => forbiddingRule(compileRules(parse(file, agent)), path))
    .join(' ');

const CASES = {
  'the longest match wins, and allow wins a tie': [
    'User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /c\nAllow: /c',
    '/a /a/b /c /A',
    '/a',
  ],
  'wildcards and anchors': [
    'User-agent: *\nDisallow: /*.pdf$\nDisallow: /*?*id=\nDisallow: /x$y',
    '/a.pdf /a.pdfs /p?a&id=1 /id= /x$y /x',
    '/a.pdf /p?a&id=1 /x$y',
  ],
  'groups for the agent merge, and replace the general one': [
    'User-agent: *\nDisallow: /\nUser-agent: MyBot/2\nDisallow: /a\n\nuser-agent: mybot\nDisallow: /b',
    '/ /a /b',
    '/a /b',
  ],
  'an empty group for the agent allows all': ['User-agent: *\nDisallow: /\nUser-agent: mybot\nDisallow:', '/a', ''],
  'a longer name is another agent': ['User-agent: mybot-news\nDisallow: /', '/a', ''],
  'rules before any group are ignored': ['Disallow: /\nUser-agent: *\nDisallow: /a # note', '/a /b', '/a'],
  'other records do not end a group': [
    'User-agent: mybot\nSitemap: /s\nCrawl-delay: 1\nUser-agent: other\nDisallow: /a',
    '/a',
    '/a',
  ],
  'escapes are compared by meaning': [
    'User-agent: *\nDisallow: /%7ea\nDisallow: /à\nDisallow: /x%2fy\nDisallow: /s t',
    '/~a /%c3%a0 /x%2Fy /x/y /s%20t',
    '/~a /%c3%a0 /x%2Fy /s%20t',
  ],
  'a URL in a query matches in both spellings': [
    'User-agent: *\nDisallow: /go?to=https://',
    '/go?to=https%3A%2F%2Fx /go?to=https://x',
    '/go?to=https%3A%2F%2Fx /go?to=https://x',
  ],
  'an escaped star is no wildcard': ['User-agent: *\nDisallow: /%2A', '/* /a', '/*'],
  'robots.txt itself is allowed': ['User-agent: *\rDisallow: /', '/robots.txt /a', '/a'],
};
for (const [name, [file, paths, expected]] of Object.entries(CASES))
  test(name, (t) => t.is(forbidden(file, paths), expected));

test('after a byte-order mark, two agents over one rule both obey it', (t) => {
  const file = '\ufeffUser-Agent: one\r\nUser-Agent: two\r\nDisallow: /a';
  t.deepEqual(
    ['one', 'two', 'three'].map((agent) => forbidden(file, '/a', agent)),
    ['/a', '/a', ''],
  );
});

test('a delay belongs to the agents just above it', (t) => {
  const file = 'User-agent: other\nCrawl-delay: 99\n\nUser-agent: *\nCrawl-delay: 0.3\nCrawl-delay: soon';
  t.is(parse(file).crawlDelayMs, 300);
  t.is(productToken('MyBot/1.0 (+about)'), 'mybot');
});

test('a line that the size limit cuts is left out', (t) => {
  const file = `${'User-agent: *\nDisallow: /\n#'.padEnd(MAX_ROBOTS_BYTES - 9)}\nAllow: /`;
  t.is(forbidden(file, '/a'), '/a');
});

test('a pattern matches what the same regular expression does', (t) => {
  const run = (...units) => fc.array(fc.constantFrom(...units), { maxLength: 7 }).map((list) => `/${list.join('')}`);
  const long = 'aab'.repeat(6);
  const property = fc.property(
    run('a', 'b', '*', '*', long),
    fc.constantFrom('', '$'),
    run('a', 'b', 'aab', long),
    (body, end, path) => {
      return (
        new Pattern(body + end).matches(matchTarget(path)) ===
        new RegExp(`^${body.replaceAll('*', '.*')}${end}`).test(path)
      );
    },
  );
  t.notThrows(() => fc.assert(property, { seed: 5, numRuns: 20_000 }));
});

test('a pattern that would make a backtracking matcher hang is answered', (t) => {
  t.is(forbidden(`User-agent: *\nDisallow: /${'*a'.repeat(1000)}b$`, `/${'a'.repeat(4000)}`), '');
});
