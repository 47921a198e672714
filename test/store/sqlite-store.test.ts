import { join } from 'node:path';
import test from 'ava';
import { nextIntervalMs, rankShare } from '../../lib/store/revisit-intervals.js';
import { BloomFilter } from '../../lib/store/sqlite/bloom-filter.js';
import { SqliteStore } from '../../lib/store/sqlite/sqlite-store.js';
import { openStateFile } from '../../lib/store/sqlite/state-file.js';
import { scratch } from '../support/run.js';
import { storeContract } from './contract.js';

function open(t) {
  const store = new SqliteStore(openStateFile(join(scratch(t), 'crawl.db'), 'create'), { options: {}, facts: [] });
  t.teardown(() => store.close());
  return store;
}

storeContract('SQLite', open);

storeContract('SQLite with a full filter and no cache', (t) => {
  const store = open(t);
  const flush = store.urls.flush.bind(store.urls);
  store.urls.flush = () => [flush(), store.urls.forget()];
  store.urls.filter.mayHave = () => true;
  return store;
});

test('the filter never forgets as it grows, and seldom errs', (t) => {
  const filter = new BloomFilter();
  const urls = Array.from({ length: 500_000 }, (_, at) => `http://site${at % 100}.test/page/${at}`);
  const [added, others] = [urls.slice(0, 400_000), urls.slice(400_000)];
  t.false(filter.mayHave(added[0]));
  for (const url of added) filter.add(url);
  t.true(added.every((url) => filter.mayHave(url)));
  t.true(others.filter((url) => filter.mayHave(url)).length < 1500);
});

test('an interval halves after a change, grows otherwise, and is shorter for a high rank', (t) => {
  const hours = (count) => count * 3_600_000;
  t.deepEqual([nextIntervalMs(hours(24), true), nextIntervalMs(hours(24), false)], [hours(12), hours(36)]);
  t.deepEqual([nextIntervalMs(hours(1), true), nextIntervalMs(hours(700), false)], [hours(1), hours(720)]);
  t.deepEqual([0.1, 4, 100].map(rankShare), [1, 0.5, 0.25]);
});
