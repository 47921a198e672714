import { printedScore, type ScoreFormat } from '../../../graph/score-format.js';
import { readable } from '../../report/catalog/matching.js';
import type { Picture } from '../../report/catalog/types.js';
import { svg } from './dom.js';
import { distinctLabels } from './graph-labels.js';
import { type Disc, layOut } from './layout.js';

const LABELS_AT_FIRST = 18;
const ALWAYS_LABELLED = 3;
const LINE_HEIGHT = 15;
const LETTER_WIDTH = 6.6;
/** A finger needs this much, however small the node. */
const TOUCH_RADIUS = 14;
const STEPS: Partial<Record<string, number>> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export interface Drawing {
  picture: Picture;
  format: ScoreFormat;
  width: number;
  height: number;
  zoom: number;
  addressOf: (name: string) => string;
  /** Hears of the node under the pointer or the focus. */
  describe: (text: string) => void;
}

/** Names for the best nodes, as far as they do not cover each other. The very best move aside for that. */
function labels({ nodes }: Picture, discs: Disc[], width: number, height: number, count: number): SVGElement[] {
  const placed: { x: number; y: number; half: number }[] = [];
  return distinctLabels(nodes.map(([name]) => name))
    .slice(0, count)
    .flatMap((label, at) => {
      const half = (label.length * LETTER_WIDTH) / 2;
      const x = Math.min(Math.max(discs[at]!.x, half), width - half);
      const [below, above] = [discs[at]!.y + discs[at]!.radius + 13, discs[at]!.y - discs[at]!.radius - 4];
      const others =
        at < ALWAYS_LABELLED
          ? [above, ...[1, 2, 3, 4].flatMap((lines) => [above - lines * LINE_HEIGHT, below + lines * LINE_HEIGHT])]
          : [];
      const isFree = (y: number): boolean =>
        y >= LINE_HEIGHT &&
        y <= height &&
        !placed.some((other) => Math.abs(other.y - y) < LINE_HEIGHT && Math.abs(other.x - x) < other.half + half);
      const y = [below, ...others].find(isFree);
      if (y === undefined) return [];
      placed.push({ x, y, half });
      return [svg('text', { x, y, 'aria-hidden': 'true' }, label)];
    });
}

function discsOf({ nodes, edges }: Picture, width: number, height: number): Disc[] {
  // Many nodes of equal rank have to be smaller than a few.
  const area = nodes.reduce((sum, [, score]) => sum + score / nodes[0]![1], 0);
  const largest = Math.min(width / 36, 22, Math.sqrt((width * height) / area) / 7);
  const radii = nodes.map(([, score]) => Math.max(Math.sqrt(score / nodes[0]![1]) * largest, 2.5));
  return layOut(radii, edges, width, height);
}

/** Each node is a link. Together they are one stop for Tab, and the arrow keys go from the best to the worst. */
export function drawing({ picture, format, width, height, zoom, addressOf, describe }: Drawing): SVGElement {
  const { nodes, edges } = picture;
  const discs = discsOf(picture, width, height).map(({ x, y, radius }) => ({
    x: x * zoom,
    y: y * zoom,
    radius: radius * Math.sqrt(zoom),
  }));
  const lines = edges.map(([from, to]) =>
    svg('line', { x1: discs[from]!.x, y1: discs[from]!.y, x2: discs[to]!.x, y2: discs[to]!.y }),
  );
  const links = nodes.map(([name, score], at) => {
    const { x: cx, y: cy, radius: r } = discs[at]!;
    const text = `${readable(name)}: ${printedScore(score, format)}`;
    const room = Math.min(
      ...discs.map((other, place) => (place === at ? Infinity : Math.hypot(other.x - cx, other.y - cy) - other.radius)),
    );
    const link = svg(
      'a',
      { href: addressOf(name), tabindex: at === 0 ? 0 : -1, 'aria-label': text },
      svg('circle', { class: 'halo', cx, cy, r: Math.max(Math.min(TOUCH_RADIUS, room), r) }),
      svg('circle', { class: 'node', cx, cy, r }),
    );
    function choose(): void {
      describe(text);
      lines.forEach((line, edge) => line.classList.toggle('chosen', edges[edge]!.includes(at)));
    }
    link.addEventListener('pointerenter', choose);
    link.addEventListener('focus', () => {
      for (const other of links) other.setAttribute('tabindex', other === link ? '0' : '-1');
      choose();
    });
    link.addEventListener('keydown', (event) => {
      const step = event.altKey ? undefined : STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      links.at((at + step) % links.length)!.focus();
    });
    return link;
  });
  const attributes = {
    width: width * zoom,
    height: height * zoom,
    class: 'graph',
    role: 'group',
    'aria-label': 'The link graph. The arrow keys go from node to node.',
  };
  return svg(
    'svg',
    attributes,
    ...lines,
    ...links,
    ...labels(picture, discs, width * zoom, height * zoom, LABELS_AT_FIRST * zoom ** 2),
  );
}
