import test from 'ava';
import { checkResult, inputOf, pumpOf } from './cases.js';
import { Random } from './random.js';
import { TARGETS } from './targets.js';

// The bench's `fuzz` scenario runs the same cases for longer, and also times them.
for (const target of TARGETS) {
  test.serial(`fuzzed ${target.name} neither throw, hang nor differ from their authority`, async (t) => {
    const inputs = new Set();
    for (let seed = 0; seed < 200; seed++) {
      const input = await inputOf(target, seed);
      inputs.add(input);
      await t.notThrowsAsync(checkResult(target, input, seed), `seed ${seed}`);
      if (seed % 10 === 0) await target.read(pumpOf(target, input, seed)(16_000), new Random(seed));
    }
    t.true(inputs.size > 100);
  });
}
