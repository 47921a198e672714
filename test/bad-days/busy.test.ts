import { join } from 'node:path';
import test from 'ava';
import { fetchPages } from '../../lib/index.js';
import { filesUnder, manual } from '../support/manual.js';
import { cli, scratch, FAST_DEADLINES } from '../support/run.js';
import { html, serve } from '../support/server.js';
import { sql } from '../support/sql.js';

/** Has each thread run a statement whenever it makes Markdown of a link to one of two addresses. */
function faulty(t, slow, bad = '') {
  const faults = `const parse = URL.parse;
    URL.parse = (href, base) => {
      if (!base && href === 'mailto:slow@a.test') ${slow};
      if (!base && href === 'mailto:bad@a.test') ${bad};
      return parse(href, base);
    };${bad && FAST_DEADLINES}`;
  return { NODE_OPTIONS: `--require ${join(scratch(t, { 'faults.cjs': faults }), 'faults.cjs')}` };
}

test('a thread that waits for a processor is not past its deadline', async (t) => {
  const site = await serve(t, { '/': '<p>Write to <a href="mailto:slow@a.test">us</a>' });
  const env = faulty(t, 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 11_500)');
  const run = await cli(t, [site.url(), '--write', 'markdown'], { env });
  t.regex(Object.values(filesUnder(run.cwd, /\.md$/)).join(), /Write to \[us\]/, run.stderr);
});

test("a failed conversion keeps the page's links and its old file", async (t) => {
  const site = await manual(t, 1);
  site.pages.get('/s1/').links.push('mailto:bad@a.test');
  const args = [site.url(), '--write', 'markdown'];
  const { cwd } = await cli(t, [...args, '--state', 'crawl.db']);
  const before = filesUnder(cwd);
  sql(join(cwd, 'crawl.db'), 'DELETE FROM contents');
  for (const [command, fault] of [
    [args, 'throw new RangeError("no good")'],
    [['export', 'crawl.db', '--write', 'markdown'], 'for (;;)'],
  ]) {
    const { stderr } = await cli(t, command, { cwd, env: faulty(t, '', fault) });
    t.deepEqual(filesUnder(cwd), before);
    t.is(stderr.match(/s1\/: not converted to Markdown/g).length, 1, stderr);
  }
});

test.serial("a request's timeout does not count a stall of this process", async (t) => {
  const site = await serve(t, {
    '/'(request, response) {
      html('in time')(request, response);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
    },
  });
  t.like(await fetchPages({ timeoutMs: 2000 }).end(site.url()).toArray(), [{ outcome: 'ok' }]);
});
