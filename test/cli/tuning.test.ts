import { spawnSync } from 'node:child_process';
import test from 'ava';

test('V8 takes every flag that the command sets, without a word', (t) => {
  const script = `
    import v8 from 'node:v8';
    import { tuneProcess } from '${new URL('../../lib/cli/tuning.js', import.meta.url).href}';
    const before = v8.cachedDataVersionTag();
    tuneProcess();
    setTimeout(() => console.log(v8.cachedDataVersionTag() !== before), 600);`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  t.is(stderr, '');
  t.is(stdout, `${Number.parseInt(process.versions.v8, 10) <= 14}\n`);
});
