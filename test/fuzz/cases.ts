import { Random } from './random.js';
import type { Target } from './target.js';

const COMMON_TOKENS = [
  ' ',
  '\t',
  '\n',
  '\r',
  '\r\n',
  '\0',
  '"',
  "'",
  ',',
  ';',
  '=',
  '%',
  '#',
  '\\',
  '\xc3\xa9',
  '\xff',
  '0',
];
/** Linear time takes 8 times as long for the larger input, and quadratic time 64. */
const GROWTH = 8;
const MOST_TIME_RATIO = 28;
const SMALL_BYTES = 16 * 1024;
/** Shorter times are mostly noise. */
const LEAST_MS = 40;

function stretchOf(input: string, random: Random): [start: number, end: number] {
  const start = random.below(input.length);
  return [start, Math.min(start + 1 + random.below(random.pick([1, 4, 16, 80])), input.length)];
}

function mutated(input: string, { tokens }: Target, random: Random): string {
  const [start, end] = stretchOf(input, random);
  const token = random.pick(random.oneIn(3) ? COMMON_TOKENS : tokens);
  const middle = random.pick([
    () => '',
    () => token,
    () => token + input.slice(start, end),
    () => input.slice(start, end).repeat(2 + random.below(50)),
    () => input.slice(start, end).toUpperCase(),
    () => input.slice(...stretchOf(input, random)),
    () => String.fromCharCode(random.below(256)),
  ])();
  return input.slice(0, start) + middle + (random.oneIn(20) ? '' : input.slice(end));
}

export async function inputOf(target: Target, seed: number): Promise<string> {
  const random = new Random(seed);
  let input = await target.generate(random);
  for (let count = random.pick([0, 1, 1, 2, 4, 12]); count > 0; count--) input = mutated(input, target, random);
  return input.slice(0, target.maxBytes);
}

/** Throws if the parser throws on this input, or differs from its authority. */
export async function checkResult(target: Target, input: string, seed: number): Promise<void> {
  await target.read(input, new Random(seed));
  await target.compare?.(input, new Random(seed));
}

/** Returns the function that makes the input about so many bytes longer, by repeating one or two stretches or tokens. */
export function pumpOf(target: Target, input: string, seed: number): (bytes: number) => string {
  const random = new Random(~seed);
  const places = Array.from({ length: 1 + random.below(2) }, () => {
    const [start, end] = stretchOf(input, random);
    const tokens = (): string => random.pick(random.oneIn(2) ? COMMON_TOKENS : target.tokens);
    return { start, unit: (random.oneIn(2) && input.slice(start, end)) || tokens() + random.text(2, tokens) };
  }).sort((a, b) => b.start - a.start);
  return (bytes) =>
    places.reduce(
      (text, { start, unit }) =>
        text.slice(0, start) + unit.repeat(bytes / places.length / unit.length) + text.slice(start),
      input,
    );
}

/** The least CPU time of several runs. By the clock, other work on the machine would look like growth. */
async function timeMs(read: () => unknown, runs: number): Promise<number> {
  let leastMs = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = process.cpuUsage();
    await read();
    const { user, system } = process.cpuUsage(start);
    leastMs = Math.min(leastMs, (user + system) / 1000);
  }
  return leastMs;
}

/** Throws if time grows faster than the input. Returns whether it does so in a dependency. */
export async function checkGrowth(target: Target, input: string, seed: number): Promise<boolean> {
  const pump = pumpOf(target, input, seed);
  const bytes = Math.min(SMALL_BYTES, (target.maxBytes ?? Infinity) / GROWTH);
  const [small, large] = [pump(bytes), pump(bytes * GROWTH)];
  const ratioOf = async (read: (text: string) => unknown, runs: number): Promise<number> => {
    const largeMs = await timeMs(() => read(large), runs);
    return largeMs < LEAST_MS ? 0 : largeMs / (await timeMs(() => read(small), runs));
  };
  const read = (text: string): unknown => target.read(text, new Random(seed));
  if ((await ratioOf(read, 1)) < MOST_TIME_RATIO) return false;
  const ratio = await ratioOf(read, 5);
  if (ratio < MOST_TIME_RATIO) return false;
  if (target.readByDependency && (await ratioOf((text) => target.readByDependency!(text), 3)) > MOST_TIME_RATIO / 2)
    return true;
  // A step, such as from a fast path to a slow one, does not come again at the next size. Growth does.
  const larger = pump(bytes * GROWTH * 4);
  const isStep = !target.maxBytes && (await timeMs(() => read(larger), 2)) < 9 * (await timeMs(() => read(large), 2));
  if (isStep) return false;
  throw new Error(
    `${GROWTH} times the input took ${ratio.toFixed(0)} times as long: ${JSON.stringify(pump(40).slice(0, 3000))}`,
  );
}
