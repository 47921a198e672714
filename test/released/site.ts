import { html, linking, redirect, text } from '../support/server.js';

export const SEED = 'http://a.test/';
/** The first request of the killed crawls that got no answer. */
export const STALLED = 'http://a.test/slow';

/** The site behind the fixtures, as a proxy serves it. */
export const SITE = {
  'http://a.test/robots.txt': text('User-agent: *\nDisallow: /private'),
  'http://a.test/': html(
    `<title>Home</title>river ${linking('/old', '/gone', '/slow', '/private', 'http://b.test/')}`,
    {
      etag: '"1"',
    },
  ),
  'http://a.test/old': redirect('/new', 301),
  'http://a.test/new': '<title>=New, "café"</title><a href="/" rel="home">river bank</a>',
  'http://a.test/slow': `<title>Slow</title>${linking('/last')}`,
  'http://a.test/last': `<title>Last</title>${linking('/new')}`,
};

export const ALL_FILES = ['--write', 'links,edges,graphml,broken,tree,report,words,stats'];
