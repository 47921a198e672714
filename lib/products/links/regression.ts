// Logistic regression by Newton's method, for a dozen or two features.

const ROUNDS = 8;
/** Draws the weights towards 0, as this many examples would. */
const CAUTION = 1;

export function probability(weights: ArrayLike<number>, features: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < features.length; at++) sum += weights[at]! * features[at]!;
  return 1 / (1 + Math.exp(-sum));
}

/** Each row ends in its right-hand side. The matrix is positive definite, so no row has to be swapped. */
function solved(rows: Float64Array[]): number[] {
  rows.forEach((pivot, column) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[column]! / pivot[column]!;
      for (let at = column; at < row.length; at++) row[at]! -= factor * pivot[at]!;
    }
  });
  return rows.map((row, at) => row.at(-1)! / row[at]!);
}

export function fitted(examples: readonly (readonly [features: number[], isTrue: boolean])[]): Float64Array {
  const size = examples[0]![0].length;
  const weights = new Float64Array(size);
  for (let round = 0; round < ROUNDS; round++) {
    const rows = Array.from(weights, (weight, at) =>
      new Float64Array(size + 1).fill(CAUTION, at, at + 1).fill(-CAUTION * weight, size),
    );
    for (const [features, isTrue] of examples) {
      const guess = probability(weights, features);
      for (let first = 0; first < size; first++) {
        if (features[first] === 0) continue;
        const [row, slope] = [rows[first]!, features[first]! * guess * (1 - guess)];
        for (let second = 0; second <= first; second++) row[second]! += slope * features[second]!;
        row[size]! += features[first]! * (Number(isTrue) - guess);
      }
    }
    rows.forEach((row, first) => rows.slice(0, first).forEach((above, second) => (above[first] = row[second]!)));
    solved(rows).forEach((step, at) => (weights[at]! += step));
  }
  return weights;
}
