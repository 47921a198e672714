// The browser compiles this file too, so it imports nothing.

export type ScoreFormat = { decimals: number } | { precision: number };

export function printedScore(score: number, format: ScoreFormat): string {
  return 'decimals' in format ? score.toFixed(format.decimals) : score.toPrecision(format.precision);
}

/** Six decimals, or more if the lowest score needs them for three digits. */
export function decimalsFor(scores: Float64Array): number {
  let lowest = 1;
  for (let node = 0; node < scores.length; node++)
    if (scores[node]! > 0 && scores[node]! < lowest) lowest = scores[node]!;
  let decimals = 6;
  while (decimals < 20 && Math.round(lowest * 10 ** decimals) < 100) decimals++;
  return decimals;
}

/** Gives a number that is equal for scores that print alike, and larger for larger ones. It rarely has to print them. */
export function roundingFor(format: ScoreFormat): (score: number) => number {
  if (!('decimals' in format)) return (score) => Number(printedScore(score, format));
  const scale = 10 ** format.decimals;
  return (score) => {
    const scaled = score * scale;
    const isClear = scaled < 2 ** 40 && Math.abs((scaled % 1) - 0.5) > 0.001;
    return isClear ? Math.round(scaled) : Number(printedScore(score, format).replace('.', ''));
  };
}
