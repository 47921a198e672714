import test from 'ava';
import fc from 'fast-check';
import { linkResolver, resolveLink } from '../../lib/core/url/resolve-link.js';

test('a link loses its fragment and credentials, and nothing else', (t) => {
  t.is(resolveLink('//me:secret@B.test:80/a%2Fb?z=1&a=#top', 'http://a.test/'), 'http://b.test/a%2Fb?z=1&a=');
  t.is(resolveLink('ftp://a.test/'), null);
  t.is(resolveLink('http://[bad'), null);
});

test('joining strings gives what the URL parser gives', (t) => {
  const parts =
    "/ / / .. ../ ../ . ./ a b.html ? & = % %2e : - -- _ ~ \\ @ # ' é A 0 1 0x1 80 :80 :443 :8080 :65536 :08 xn-- .test";
  const tail = fc.array(fc.constantFrom(...parts.split(' '), ' ', '\n'), { maxLength: 7 }).map((list) => list.join(''));
  const starts = fc.constantFrom('', '', '../', 'http://', 'https://a', 'http://a.test/', 'https://a.test');
  const url = fc.tuple(starts, tail).map((pair) => pair.join(''));
  const bases = [
    'http://a.test/',
    'https://a.test/x/y/z?q=/r/',
    'http://a.test:81/x//y/',
    'http://u:p@a.test/x/#f/',
    'ftp://a.test/x',
  ];
  const property = fc.property(
    url,
    fc.constantFrom(...bases),
    (href, base) => linkResolver(base)(href) === resolveLink(href, base),
  );
  t.notThrows(() => fc.assert(property, { seed: 1, numRuns: 50_000 }));
});

test('an address is joined as it is only where the URL parser would leave it so', (t) => {
  const resolve = linkResolver('http://a.test/');
  for (const host of ['10.0.199.255', '10.0.0.256', '010.0.0.1', '1.2.3', '1.2.3.4.5', '1.2.3.04', '1.2.3.4:8080']) {
    t.is(resolve(`http://${host}/a`), resolveLink(`http://${host}/a`));
  }
});

test('an international name that no name server could know is no link', (t) => {
  const name = 'é'.repeat(300);
  const hrefs = [
    `//${name}/`,
    `ht\ttp://${encodeURI(name)}`,
    `//${'é.'.repeat(40)}test/;jsessionid=1`,
    `//u:${name}@a.test/${name}`,
    `//${'é'.repeat(20)}.test/${'a'.repeat(300)}`,
  ];
  t.deepEqual(
    hrefs.map((href) => resolveLink(href, 'http://a.test/') !== null),
    [false, false, false, true, true],
  );
});
