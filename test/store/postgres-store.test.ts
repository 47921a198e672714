import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { openStore } from '../../lib/store/open-state.js';
import { LOCK_CLASS } from '../../lib/store/postgres/schema.js';
import { page } from '../support/pages.js';
import { useCluster } from '../support/postgres.js';
import { until } from '../support/server.js';
import { RULES, seeds, settlements, storeContract } from './contract.js';

const db = useCluster({ needsOwn: true });

async function open(t, url = db.fresh(), options = {}) {
  const { store } = await openStore(url, options, { purpose: 'crawl', inherits: false });
  t.teardown(() => store.close());
  return store;
}

storeContract('PostgreSQL', open, db.dbTest);

const SEED = 'http://a.test/';
const REPORT = { isBusy: true, takesDomains: true, hasUnread: false, needed: [] };

async function started(t, url, options) {
  const store = await open(t, url, options);
  await store.resume(RULES);
  await store.addSeeds(seeds(SEED), RULES);
  return store;
}

db.dbTest('a worker that was taken for dead stores nothing, and another gets its URLs', async (t) => {
  const url = db.fresh();
  const [late, other] = [await started(t, url), await started(t, url)];
  t.deepEqual([await late.fleet.claim(5), await other.fleet.claim(5)], [1, 0]);
  await late.take(['a.test'], 1);
  await db.sql(url, 'UPDATE workers SET expires_at = 0 WHERE id = 1');
  t.like(await other.fleet.renew(REPORT), { hasDead: true, held: [] });
  await other.fleet.reap();
  t.is(await other.fleet.claim(5), 1);
  await other.take(['a.test'], 1);
  await other.settle(settlements({ ...page(SEED), title: 'Other' }), RULES);

  t.like(await late.settle(settlements({ ...page(SEED, `${SEED}more`), title: 'Late' }), RULES), { isRefused: true });
  t.deepEqual([await late.fleet.renew(REPORT), late.fleet.mayRequest, await late.fleet.claim(5)], [null, false, 0]);
  t.deepEqual([(await other.rows([SEED]))[0].title, await other.has(`${SEED}more`)], ['Other', false]);
});

db.dbTest('a session that stalls with the write lock is ended', async (t) => {
  const url = db.fresh();
  const store = await started(t, url, { leaseMs: 1000 });
  const stalled = new pg.Client(url).on('error', () => {});
  await stalled.connect();
  const key = `'${new URL(url).searchParams.get('schema')}.totals'::regclass::oid::integer`;
  await stalled.query(`BEGIN; SELECT pg_advisory_xact_lock(${LOCK_CLASS}, ${key})`);
  t.deepEqual((await store.addSeeds(seeds(`${SEED}next`), RULES)).queued, [`${SEED}next`]);
  await t.throwsAsync(stalled.query('COMMIT'));
});

db.dbTest('a write whose answer was lost is not made twice', async (t) => {
  const store = await started(t, db.fresh());
  await store.take(['a.test'], 1);
  const query = Object.getOwnPropertyDescriptor(pg.Client.prototype, 'query').value;
  t.teardown(() => (pg.Client.prototype.query = query));
  pg.Client.prototype.query = async function (config) {
    const result = await query.call(this, config);
    if (!config.text?.endsWith('COMMIT')) return result;
    pg.Client.prototype.query = query;
    throw new Error('Connection terminated');
  };
  t.deepEqual((await store.settle(settlements(page(SEED, `${SEED}1`)), RULES)).queued, [`${SEED}1`]);
  t.like(await store.fleet.renew(REPORT), { pages: 1, waiting: 1 });
});

db.dbTest('what the web sends cannot break a write', async (t) => {
  const store = await started(t, db.fresh());
  const noise = Array.from({ length: 3000 }, (_, at) => ((at * 7919) % 46_649).toString(36)).join('');
  const links = [`${SEED}${noise}`, `http://${noise}.test/`, `${SEED}?'"{\\u0000}`].map((url) => ({
    url,
    text: '\0\ud800',
    rel: '',
  }));
  await store.take(['a.test'], 1);
  await store.settle(settlements({ ...page(SEED), title: 'a\0\ud800\\u0000', links }), RULES);
  t.deepEqual([(await store.rows([SEED]))[0].title, await store.links([SEED])], ['a\ufffd\ufffd\\u0000', [links]]);
  t.is(await store.fleet.claim(5), 2);
  t.like(await store.take([`${noise}.test`], 1), [[{ url: links[1].url }]]);
});

db.dbTest("a write that waits for a table puts no URL or title in the server's log", async (t) => {
  const url = db.fresh();
  const store = await started(t, url, { leaseMs: 1000 });
  await store.take(['a.test'], 1);
  const log = () => readFileSync(join(db.cluster.folder, 'log'), 'utf8');
  for (const table of ['results', 'urls']) {
    const holder = new pg.Client(url);
    await holder.connect();
    await holder.query(`BEGIN; LOCK ${new URL(url).searchParams.get('schema')}.${table}`);
    const before = log().length;
    const secret = `${SEED}?token=hunter2${table}`;
    const writing =
      table === 'results'
        ? store.settle(settlements({ ...page(SEED, secret), title: 'hunter2' }), RULES)
        : store.addSeeds(seeds(secret), RULES);
    await until(() => /lock timeout[^]*STATEMENT/.test(log().slice(before)));
    await holder.end();
    t.deepEqual((await writing).queued, [secret]);
  }
  t.false(log().includes('hunter2'));
});
