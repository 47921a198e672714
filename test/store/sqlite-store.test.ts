import { join } from 'node:path';
import test from 'ava';
import { nextIntervalMs, rankShare } from '../../lib/store/revisit-intervals.js';
import { BloomFilter } from '../../lib/store/sqlite/bloom-filter.js';
import { SqliteStore } from '../../lib/store/sqlite/sqlite-store.js';
import { openStateFile } from '../../lib/store/sqlite/state-file.js';
import { scratch } from '../support/run.js';
import { storeContract } from './contract.js';

function open(t, filterBits) {
  const store = new SqliteStore(openStateFile(join(scratch(t), 'crawl.db'), 'create'), {}, filterBits);
  t.teardown(() => store.close());
  return store;
}

storeContract('SQLite', open);

storeContract('SQLite with a full filter and no cache', (t) => {
  const store = open(t, 32);
  const flush = store.urls.flush.bind(store.urls);
  store.urls.flush = () => [flush(), store.urls.forget()];
  store.urls.filter.mayHave = () => true;
  return store;
});

test('the filter never forgets, and seldom errs', (t) => {
  const filter = new BloomFilter(2 ** 17);
  const urls = Array.from({ length: 20_000 }, (_, at) => `http://site${at % 100}.test/page/${at}`);
  for (const url of urls.slice(0, 10_000)) filter.add(url);
  t.true(urls.slice(0, 10_000).every((url) => filter.mayHave(url)));
  t.true(urls.slice(10_000).filter((url) => filter.mayHave(url)).length < 100);
});

test('an interval halves after a change, grows otherwise, and is shorter for a high rank', (t) => {
  const hours = (count) => count * 3_600_000;
  t.deepEqual([nextIntervalMs(hours(24), true), nextIntervalMs(hours(24), false)], [hours(12), hours(36)]);
  t.deepEqual([nextIntervalMs(hours(1), true), nextIntervalMs(hours(700), false)], [hours(1), hours(720)]);
  t.deepEqual([0.1, 4, 100].map(rankShare), [1, 0.5, 0.25]);
});
