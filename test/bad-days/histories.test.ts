// HISTORY_SEED and HISTORY_RUNS make the search go further.
import fc from 'fast-check';
import { filesUnder, MAINTENANCE, manual, WALLS } from '../support/manual.js';
import { cli, scratch, startCli } from '../support/run.js';
import { hang, html, redirect, reply, until } from '../support/server.js';
import { stateKinds } from '../support/states.js';

const FLAGS = ['--write', 'markdown,links', '--retries', '0', '--patience', '0', '--verbose'];
const FAILURES = [...Object.values(WALLS), reply(403), reply(503), html('no gzip', { 'content-encoding': 'gzip' })];

/** Each gives the route for a path, or none. A page that looks like any other can be told only by its numbers. */
const badDays = fc.oneof(
  fc.constant((path) => (path === '/' ? MAINTENANCE : undefined)),
  fc.tuple(fc.nat(8), fc.constantFrom(MAINTENANCE, reply(404))).map(
    ([start, route]) =>
      (_, count) =>
        count > start ? route : undefined,
  ),
  fc
    .nat(8)
    .map((start) => (path, count) => (path === '/down' ? MAINTENANCE : count > start ? redirect('/down') : undefined)),
  fc.tuple(fc.nat(20), fc.constantFrom(...FAILURES)).map(
    ([start, route]) =>
      (_, count) =>
        count > start ? route : undefined,
  ),
);
const steps = fc.record({
  edits: fc.array(fc.tuple(fc.constantFrom('change', 'add', 'remove'), fc.nat()), { maxLength: 2 }),
  trouble: fc.option(badDays, { freq: 3 }),
  end: fc.constantFrom('whole', 'whole', 'SIGINT', 'SIGKILL'),
  /** The request at which a run that is not whole gets its signal. Any bad day has shown itself by then. */
  at: fc.integer({ min: 16, max: 20 }),
});

function edit(site, [how, number], step) {
  const leaves = [...site.pages.keys()].filter((path) => !path.endsWith('/'));
  const leaf = leaves[number % leaves.length];
  if (how === 'remove') return site.remove(leaf);
  if (how === 'change') return void (site.pages.get(leaf).text += ` ${step}`);
  site.pages.set(`${leaf}-${step}`, { text: 'added', links: [] });
  site.pages.get(leaf.replace(/[^/]*$/, '')).links.push(`${leaf}-${step}`);
}

async function play(t, kind, history) {
  const site = await manual(t, 4);
  const cwd = scratch(t);
  const state = kind.fresh(cwd);
  await cli(t, [site.url(), '--state', state, ...FLAGS], { cwd });
  const storedPaths = async () =>
    (await kind.sql(state, "SELECT title FROM pages WHERE outcome = 'ok'")).map(({ title }) =>
      title.replace('Page ', ''),
    );
  const filePaths = () => Object.values(filesUnder(cwd, /\.md$/)).map((text) => /^# (?:Page )?(.*)/m.exec(text)?.[1]);
  const known = new Set(site.pages.keys());
  let removed = 0;

  for (const [step, { edits, trouble, end, at }] of [...history, { edits: [], end: 'whole' }].entries()) {
    // Five removals that no round has committed yet would rightly be held.
    for (const change of edits) if (change[0] !== 'remove' || ++removed < 5) edit(site, change, step);
    site.trouble((path, count) => (end !== 'whole' && count >= at ? hang : trouble?.(path, count)));
    const run = startCli(t, ['recrawl', state, '--all', ...FLAGS], { cwd });
    await until(() => run.status !== undefined || (end !== 'whole' && site.paths().length >= at));
    if (end !== 'whole') run.child.kill(end);
    await run.done;
    if (kind.name === 'PostgreSQL') await kind.sql(state, 'UPDATE workers SET expires_at = 0');

    const good = [...known].filter((path) => site.pages.has(path));
    for (const paths of [await storedPaths(), filePaths()]) {
      t.deepEqual(
        good.filter((path) => !paths.includes(path)),
        [],
        `step ${step}: ${run.stderr}`,
      );
      t.notRegex(paths.join(), /maintenance/i);
    }
    if (trouble || end !== 'whole') continue;
    t.is(run.status, 0, run.stderr);
    const fresh = await cli(t, [site.url(), ...FLAGS]);
    t.deepEqual(filesUnder(cwd, /^(?!changes.csv)/), filesUnder(fresh.cwd), `step ${step}`);
    for (const path of site.pages.keys()) known.add(path);
    removed = 0;
  }
}

for (const [place, kind] of stateKinds().entries())
  kind.test('no history loses a good page or file, and a healthy round ends as a fresh crawl does', async (t) => {
    const { HISTORY_SEED = 29, HISTORY_RUNS = 1 } = process.env;
    const sampling = { seed: Number(HISTORY_SEED) + place, numRuns: Number(HISTORY_RUNS) };
    t.timeout(sampling.numRuns * 60_000);
    for (const history of fc.sample(fc.array(steps, { minLength: 5, maxLength: 5 }), sampling))
      await play(t, kind, history);
  });
