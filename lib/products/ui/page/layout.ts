export interface Disc {
  x: number;
  y: number;
  radius: number;
}

const ROUNDS = 220;
const GOLDEN_ANGLE = 2.39996;

/** Places discs in a box: all push each other away, and edges pull. It starts from a spiral, so it is the same each time. */
export function layOut(radii: number[], edges: [number, number][], width: number, height: number): Disc[] {
  const spacing = Math.sqrt((width * height) / radii.length) * 0.8;
  const discs = radii.map((radius, at) => {
    const distance = spacing * 0.6 * Math.sqrt(at);
    return { x: distance * Math.cos(at * GOLDEN_ANGLE), y: distance * Math.sin(at * GOLDEN_ANGLE), radius };
  });
  const degrees = radii.map((_, at) => edges.filter((edge) => edge.includes(at)).length);
  for (let round = 0; round < ROUNDS; round++) {
    const moves = discs.map(({ x, y }) => ({ x: -x * 0.5, y: -y * 0.5 }));
    const push = (a: number, b: number, force: (distance: number) => number): void => {
      const [dx, dy] = [discs[a]!.x - discs[b]!.x, discs[a]!.y - discs[b]!.y];
      const distance = Math.hypot(dx, dy) || 1;
      const scale = force(distance) / distance;
      moves[a] = { x: moves[a]!.x + dx * scale, y: moves[a]!.y + dy * scale };
      moves[b] = { x: moves[b]!.x - dx * scale, y: moves[b]!.y - dy * scale };
    };
    for (let a = 0; a < discs.length; a++) {
      for (let b = 0; b < a; b++)
        push(
          a,
          b,
          (distance) =>
            (spacing ** 2 * 0.06 * Math.sqrt((degrees[a]! + 1) * (degrees[b]! + 1))) /
            Math.max(distance - radii[a]! - radii[b]!, 4),
        );
    }
    // Hubs push harder and an edge between them pulls less, or a dense site would collapse into one knot.
    for (const [a, b] of edges) push(a, b, (distance) => (-distance * 0.8) / Math.min(degrees[a]!, degrees[b]!));
    const reach = spacing * 0.5 * (1 - round / ROUNDS);
    for (const [at, { x, y }] of moves.entries()) {
      const scale = Math.min(reach / (Math.hypot(x, y) || 1), 0.3);
      discs[at]!.x += x * scale;
      discs[at]!.y += y * scale;
    }
  }
  const margin = Math.max(...radii) + 16;
  for (const [axis, size] of [
    ['x', width],
    ['y', height],
  ] as const) {
    const values = discs.map((disc) => disc[axis]);
    const [least, span] = [Math.min(...values), Math.max(...values) - Math.min(...values)];
    for (const disc of discs)
      disc[axis] = span < 1 ? size / 2 : margin + ((disc[axis] - least) / span) * (size - 2 * margin);
  }
  return discs;
}
