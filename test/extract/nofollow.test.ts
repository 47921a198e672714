import test from 'ava';
import { forbidsFollowing } from '../../lib/core/facts/directives.js';
import { crawled } from '../support/run.js';
import { html, linking, serve } from '../support/server.js';

test('obeyNofollow neither follows nor keeps unendorsed links', async (t) => {
  const marked = ['nofollow', 'noopener UGC', 'sponsored']
    .map((rel, at) => `<a href="/no${at}" rel="${rel}">`)
    .join('');
  const site = await serve(t, {
    '/': `${marked}<a href=/meta rel=nofollow>${linking('/meta', '/header')}`,
    '/meta': `${linking('/no3')}<meta name="ROBOTS" content="noindex, nofollow">`,
    '/header': html(linking('/no4'), { 'x-robots-tag': 'none' }),
  });
  const pages = await crawled(site.url(), { obeyNofollow: true });
  t.deepEqual(site.paths(), ['/', '/header', '/meta']);
  t.is(Object.values(pages).flatMap((page) => page.links).length, 2);
  t.is(Object.keys(await crawled(site.url())).length, 8);
});

test('a directive for another agent, or with a value, is not nofollow', (t) => {
  t.deepEqual(
    ['otherbot: noindex, nofollow', 'max-image-preview:none', 'max-snippet:9, nofollow'].map(forbidsFollowing),
    [false, false, true],
  );
});
