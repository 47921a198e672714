import { openStore } from '../../lib/store/open-state.js';
import { useCluster } from '../support/postgres.js';
import { storeContract } from './contract.js';

const db = useCluster();

async function open(t, url = db.fresh(), options = {}) {
  const { store } = await openStore(url, options, { purpose: 'crawl', inherits: false });
  t.teardown(() => store.close());
  return store;
}

storeContract('PostgreSQL', open, db.dbTest);
