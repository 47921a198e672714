const MILLISECONDS = new Map(Object.entries({ ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }));
const BYTES = new Map(Object.entries({ b: 1, kb: 2 ** 10, mb: 2 ** 20, gb: 2 ** 30 }));

/** NaN unless the text is a number with one of the units, or zero. */
function parseAmount(text: string, units: Map<string, number>): number {
  const [, digits, unit = ''] = /^(\d+(?:\.\d*)?|\.\d+) ?([a-z]*)$/i.exec(text.trim()) ?? [];
  if (unit === '' && Number(digits) === 0) return 0;
  return Math.ceil(Number((Number(digits) * (units.get(unit.toLowerCase()) ?? NaN)).toFixed(6)));
}

export function parseDuration(text: string): number {
  return parseAmount(text, MILLISECONDS);
}

export function parseSize(text: string): number {
  return parseAmount(text, BYTES);
}

/** Stricter than `Number`, which reads an empty text and `0x10`. */
export function parseNumber(text: string): number {
  return /^\s*-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : NaN;
}
