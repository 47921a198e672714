import { setTimeout } from 'node:timers/promises';
import test from 'ava';
import { DEFAULT_WEB, GeneratedWeb } from '../../lib/products/bench/generated-web.js';
import { useCluster } from '../support/postgres.js';
import { cli, startCli } from '../support/run.js';
import { gaps, html, redirect, reply, serve, text, until } from '../support/server.js';

const db = useCluster({ needsOwn: true });
const WEB = { ...DEFAULT_WEB, pages: 900, hosts: 9, pageBytes: 600, links: 4, errors: 0.03 };
const DELAY_MS = 30;
/** site0 asks for more in its robots.txt. */
const CRAWL_DELAY_MS = 45;
const WRITE = ['--write', 'links,edges,tree,broken,graphml'];
const FILES = `pages.csv crawled_pages.csv pagerank_results.csv links.csv domain_links.csv broken_links.csv
  tree.json domains.graphml`.split(/\s+/);

let site;
let alone;
test.after.always(() => site?.close());
/** One web for all tests, since its port is in the files. */
async function serveOnce(t) {
  if (site) return void (site.log.length = 0);
  site = await serve(null, (path, host) => {
    if (path === '/robots.txt')
      return text(
        `User-agent: *\nDisallow: /page/88\n${host === 'site0.test' ? `Crawl-delay: ${CRAWL_DELAY_MS / 1000}` : ''}`,
      );
    const page = web.pageAt(`${host}:${site.port}`, path);
    if (web.isBroken(page)) return reply(404);
    return page > 450 && page % 25 === 0 ? redirect(web.urlOf(page - 401)) : html(web.html(page));
  });
  const web = new GeneratedWeb(WEB, site.port);
  alone = await cli(t, [web.urlOf(0), '--scope', 'all', ...site.flags, ...WRITE]);
  alone.files = FILES.map(alone.read);
  alone.places = site.places();
  site.log.length = 0;
}

/** `fault` gets the workers, and returns those that have to end well, and how many it hit. */
function faultTest(title, { starting = 3 }, fault) {
  db.dbTest(`three workers write the files of one, ${title}`, async (t) => {
    await serveOnce(t);
    const state = db.fresh();
    const first = [
      site.url('/', 'site0.test'),
      '--scope',
      'all',
      '--delay',
      `${DELAY_MS}ms`,
      '--lease',
      '3s',
      ...site.flags,
    ];
    let count = 0;
    const join = () => {
      const own = ['--state', state, '--user-agent', `crawlrank worker${count}`, ...WRITE];
      const agent = own[3];
      const run = startCli(t, count++ === 0 ? [...first, ...own] : own);
      return Object.assign(run, { requests: () => site.log.filter(({ headers }) => headers['user-agent'] === agent) });
    };
    const workers = Array.from({ length: starting }, join);
    await until(() => workers.every((worker) => worker.requests().length > 30 || worker.status !== undefined));
    const { survivors = workers, hit = 0 } = await fault(t, workers, { join, state });

    for (const worker of survivors) {
      t.is((await worker.done).status, 0, worker.stderr);
      t.deepEqual(FILES.map(worker.read), alone.files);
    }
    t.deepEqual([...new Set(site.places())], alone.places);
    t.true(site.places().length - alone.places.length <= 200 * hit, `${site.places().length} requests`);
    for (let at = 0; at < WEB.hosts; at++) {
      const shortest = Math.min(...gaps(site.log.filter(({ host }) => host === `site${at}.test`)));
      t.true(shortest >= (at === 0 ? CRAWL_DELAY_MS : DELAY_MS), `site${at}: ${shortest} ms`);
    }
  });
}

faultTest('when one is killed', {}, async (_t, [seeder, ...survivors]) => {
  seeder.child.kill('SIGKILL');
  return { survivors, hit: 1 };
});

faultTest('when one is paused past its lease', {}, async (t, [paused], { state }) => {
  paused.child.kill('SIGSTOP');
  await until(async () => (await db.sql(state, 'SELECT FROM workers')).length < 3);
  // By then its hosts have gone to the others, who are asking them.
  await setTimeout(500);
  paused.child.kill('SIGCONT');
  t.regex((await paused.done).stderr, /silent for longer than its lease/);
  return { hit: 1 };
});

faultTest('when one joins late', { starting: 2 }, async (t, workers, { join }) => {
  const late = join();
  await late.done;
  t.true(new Set(late.requests().map(({ host }) => host)).size >= 2);
  return { survivors: [...workers, late] };
});

faultTest('when the database is restarted', {}, async (t, workers) => {
  await db.cluster.stop('immediate');
  await until(() => workers.every(({ stderr }) => stderr.includes('trying again')));
  await setTimeout(200);
  const requests = site.log.length;
  await setTimeout(500);
  t.is(site.log.length, requests);
  await db.cluster.start();
  return { hit: 3 };
});
