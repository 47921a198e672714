import test from 'ava';
import { moved, page } from '../support/pages.js';

const at = (path, host = 'a.test') => `http://${host}/${path}`;
const [SEED, ONE, TWO, THREE] = ['', '1', '2', '3'].map((path) => at(path));
export const RULES = {
  maxDepth: Infinity,
  maxRedirects: 10,
  judge: () => 'admitted',
  isInScope: () => true,
  scopeKey: () => 'key',
};

export const seeds = (...urls) => urls.map((url) => ({ url, fallbackUrl: null, isNamed: false, hasFallenBack: false }));
export const settlements = (...pages) => pages.map((page) => ({ page, details: {} }));

async function all(batches) {
  const items = [];
  for await (const batch of batches) items.push(...batch);
  return items;
}

/** What every store has to do. `open` gives an empty one. */
export function storeContract(name, open, declare = test) {
  const contract = (title, changedRules, check) =>
    declare(`${name}: ${title}`, async (t) => {
      const store = await open(t);
      const rules = { ...RULES, ...changedRules };
      const take = async (host = 'a.test') => (await store.take([host], 100))[0].map(({ url }) => url);
      const settle = async (...pages) => {
        await take();
        return store.settle(settlements(...pages), rules);
      };
      await store.resume(rules);
      await store.addSeeds(seeds(SEED), rules);
      await check(t, { store, rules, take, settle });
    });

  contract('counts the final results by how they ended', {}, async (t, { store, settle }) => {
    await settle(page(SEED, ONE, TWO));
    await settle(page(TWO), moved(ONE, ONE));
    const endings = (await store.endings()).map(({ outcome, reason, count }) => [outcome, reason, count].join());
    t.deepEqual(endings.sort(), ['failed,redirect-loop,1', 'ok,,2']);
  });

  contract('keeps the facts of a page', {}, async (t, { store, rules, take }) => {
    await take();
    await store.settle([{ page: page(SEED), details: { facts: { text: 'é "\0"' } } }], rules);
    // No fact on the list is small enough to be stored, so one stands in.
    store.storedFacts = ['text'];
    t.deepEqual(await store.facts([SEED]), [{ text: 'é "\0"' }]);
  });

  contract('queues a URL once, for its host, in order', {}, async (t, { store, rules, take, settle }) => {
    t.deepEqual((await store.addSeeds(seeds(SEED), rules)).queued, []);
    const other = at('', 'b.test');
    t.deepEqual((await settle(page(SEED, TWO, other, ONE, SEED))).queued, [TWO, other, ONE]);
    t.deepEqual(await store.take(['a.test', 'c.test'], 1), [
      [{ url: TWO, depth: 1, priority: 0, fallbackUrl: null, validators: null }],
      [],
    ]);
    t.deepEqual([await take(), await take(), await take('b.test')], [[ONE], [], [other]]);
    t.deepEqual([await store.has(ONE), await store.has(THREE)], [true, false]);
    t.deepEqual(await all(store.seeds()), seeds(SEED));
  });

  contract('knows a URL by any of its spellings', {}, async (t, { store, settle }) => {
    await settle(page(SEED, at('~a'), at('%7eb')));
    for (const path of ['~a', '%7Ea', '~b', '%7eb', '%7Eb']) t.true(await store.has(at(path)), path);
    t.false(await store.has(at('~c')));
  });

  contract('passes a shorter path on through stored links', { maxDepth: 2 }, async (t, { store, rules, settle }) => {
    await settle(page(SEED, ONE));
    await settle(page(ONE, TWO));
    t.deepEqual((await settle(page(TWO, THREE))).queued, []);
    t.deepEqual(await store.addSeeds(seeds(ONE), rules), { queued: [THREE], landings: [ONE] });
    t.deepEqual(
      (await store.rows([TWO, ONE])).map((row) => row.depth),
      [1, 0],
    );
  });

  contract('gives a settled page its best depth', {}, async (t, { store, rules, settle }) => {
    await settle(page(SEED, ONE));
    const one = { ...page(ONE), depth: 9 };
    await settle(one);
    t.is(one.depth, 1);
    t.deepEqual((await store.addSeeds(seeds(ONE), rules)).queued, []);
  });

  contract('serves a redirect target first, at no cost in depth', {}, async (t, { store, rules, settle }) => {
    await settle(page(SEED, ONE, TWO));
    await store.take(['a.test'], 1);
    await store.settle(settlements(moved(ONE, THREE)), rules);
    t.deepEqual(await store.take(['a.test'], 1), [
      [{ url: THREE, depth: 1, priority: 0, fallbackUrl: null, validators: null }],
    ]);
  });

  contract('reports where a seed lands, whatever the scope', { judge: () => 'outside' }, async (t, { settle }) => {
    t.deepEqual(await settle(moved(SEED, ONE)), { queued: [ONE], landings: [], awaited: [ONE] });
    t.deepEqual(await settle(page(ONE, TWO)), { queued: [], landings: [ONE] });
  });

  contract('queues what a wider scope admits', { judge: () => 'outside' }, async (t, { store, rules, settle }) => {
    await settle(page(SEED, ONE, TWO));
    t.deepEqual((await store.widen(['other'], rules)).queued, []);
    t.deepEqual((await store.widen(['key'], { ...rules, isInScope: (url) => url === TWO })).queued, [TWO]);
    t.deepEqual((await store.widen(['key'], rules)).queued, [ONE]);
  });

  const judge = ({ url }) => (url === ONE ? 'refused' : 'excluded');
  contract('lets a seed override a pattern, but not a refusal', { judge }, async (t, { store, rules, settle }) => {
    await settle(page(SEED, ONE, TWO));
    t.deepEqual((await store.addSeeds(seeds(ONE, TWO), rules)).queued, [TWO]);
  });

  contract('marks every member of a redirect loop', {}, async (t, { store, settle }) => {
    await settle(moved(SEED, TWO));
    await settle(moved(TWO, ONE));
    const closing = moved(ONE, TWO);
    await settle(closing);
    t.is(closing.reason, 'redirect-loop');
    const rows = (await all(store.otherRows())).map(({ url, outcome }) => [url, outcome]);
    t.deepEqual(rows, [
      [SEED, 'redirect'],
      [ONE, 'failed'],
      [TWO, 'failed'],
    ]);
  });

  contract('resumes a long chain when a link shortens it', { maxRedirects: 1 }, async (t, { store, settle }) => {
    const late = at('late');
    await settle(page(SEED, ONE, late));
    await settle(moved(ONE, TWO));
    t.deepEqual((await settle(moved(TWO, THREE))).queued, []);
    t.like(await store.rows([TWO]), [{ outcome: 'failed', reason: 'redirect-loop' }]);
    t.deepEqual((await settle(page(late, TWO))).queued, [THREE]);
    t.like(await store.rows([TWO]), [{ outcome: 'redirect', reason: null, redirectTo: THREE }]);
  });

  contract(
    'queues a listed URL without depth, until a link gives it one',
    { maxDepth: 1 },
    async (t, { store, rules, settle }) => {
      t.deepEqual((await store.addListed([{ url: ONE, modifiedAt: null }], rules)).queued, [ONE]);
      t.deepEqual((await settle(moved(ONE, TWO))).queued, [TWO]);
      t.deepEqual((await settle(page(TWO, THREE))).queued, []);
      t.like(await store.rows([TWO]), [{ depth: null }]);
      await settle(page(SEED, ONE));
      t.like(await store.rows([TWO]), [{ depth: 1 }]);
    },
  );

  contract('puts a fallback in the place of its seed', {}, async (t, { store, rules }) => {
    const bare = { url: 'https://b.test/', fallbackUrl: 'http://b.test/' };
    await store.addSeeds([{ ...seeds(bare.url)[0], ...bare }], rules);
    t.deepEqual(await store.take(['b.test'], 9), [[{ ...bare, depth: 0, priority: 0, validators: null }]]);
    t.deepEqual((await store.fallBack(bare.url, rules)).queued, [bare.fallbackUrl]);
    t.like(await all(store.seeds()), [{ url: SEED }, { ...bare, hasFallenBack: true }]);
    t.deepEqual(await all(store.otherRows()), []);
  });

  contract('divides cash among links, and serves the richest first', { order: 'cash' }, async (t, { store, rules }) => {
    const next = async () => (await store.take(['a.test'], 1))[0].map(({ url, priority }) => [url, priority])[0];
    const settle = (done) => store.settle(settlements(done), rules);
    const [FOUR, FIVE] = [at('4'), at('5')];
    t.deepEqual(await next(), [SEED, 1]);
    await settle(page(SEED, ONE, TWO, THREE, SEED));
    t.deepEqual(await next(), [ONE, 1 / 4]);
    t.deepEqual((await settle(page(ONE, FOUR, THREE))).raised, [
      [FOUR, 1 / 8],
      [THREE, 3 / 8],
    ]);
    t.deepEqual(await next(), [THREE, 3 / 8]);
    await settle(moved(THREE, FIVE));
    t.deepEqual(
      [await next(), await next(), await next(), await next()],
      [[FIVE, 3 / 8], [TWO, 1 / 4], [FOUR, 1 / 8], undefined],
    );
  });

  const order = ({ url }) => ({ [ONE]: -1, [TWO]: 0.5 })[url] ?? 0;
  contract("serves by a script's priority", { order }, async (t, { settle, take }) => {
    await settle(page(SEED, ONE, THREE, TWO));
    t.deepEqual(await take(), [TWO, THREE, ONE]);
  });

  contract('reopens a redirect', {}, async (t, { store, rules, settle }) => {
    await settle(moved(SEED, ONE));
    t.deepEqual((await store.reopen(SEED, rules)).queued, [SEED]);
    await settle(moved(ONE, SEED), page(SEED));
    t.like(await store.rows([SEED, ONE]), [{ outcome: 'ok' }, { outcome: 'redirect' }]);
  });

  const withoutQuery = { nameOf: (url) => url.split('?')[0] };
  contract('keeps packed anchors with their links when a repeat is dropped', withoutQuery, async (t, it) => {
    const details = { anchors: '["one","again",["two","next"]]' };
    await it.take();
    await it.store.settle([{ page: page(SEED, ONE, `${ONE}?a`, TWO), details }], it.rules);
    t.deepEqual((await it.store.links([SEED]))[0], [
      { url: ONE, text: 'one', rel: '' },
      { url: TWO, text: 'two', rel: 'next' },
    ]);
  });

  contract('returns titles and anchors as they were', {}, async (t, { store, settle }) => {
    const links = [
      { url: TWO, text: "é'; --", rel: 'next' },
      { url: ONE, text: '', rel: '' },
    ];
    await settle({ ...page(SEED), title: '"😀"', links });
    t.deepEqual(await store.links([SEED]), [links]);
    t.deepEqual(await store.rows([SEED]), [
      { url: SEED, outcome: 'ok', status: 200, reason: null, depth: 0, redirectTo: null, title: '"😀"' },
    ]);
  });
}
