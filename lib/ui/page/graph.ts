import type { Picture, ReportData } from '../../audit/report-data.js';
import { button, el, empty, inspector, leftOut, percent, redraw, svg, type View } from './dom.js';
import { type Disc, layOut } from './layout.js';

const MOST_LABELS = 18;
const LETTER_WIDTH = 6.6;

function shortName(name: string): string {
  const last = name
    .replace(/^https?:\/\//, '')
    .split('/')
    .findLast((part) => part !== '' && part !== 'index.html')!;
  return last.length > 26 ? `${last.slice(0, 25)}…` : last;
}

/** Names for the best nodes, as far as they do not cover each other. */
function labels({ nodes }: Picture, discs: Disc[], width: number): SVGElement[] {
  const placed: { x: number; y: number; half: number }[] = [];
  return nodes.slice(0, MOST_LABELS).flatMap(([name], at) => {
    const half = (shortName(name).length * LETTER_WIDTH) / 2;
    const x = Math.min(Math.max(discs[at]!.x, half), width - half);
    const y = discs[at]!.y + discs[at]!.radius + 13;
    if (placed.some((other) => Math.abs(other.y - y) < 15 && Math.abs(other.x - x) < other.half + half)) return [];
    placed.push({ x, y, half });
    return [svg('text', { x, y }, shortName(name))];
  });
}

function drawing(picture: Picture, width: number, isOfPages: boolean): SVGElement {
  const { nodes, edges } = picture;
  const height = nodes.length < 12 ? 360 : 620;
  // Many nodes of equal rank have to be smaller than a few.
  const area = nodes.reduce((sum, [, score]) => sum + score / nodes[0]![1], 0);
  const largest = Math.min(width / 36, 22, Math.sqrt((width * height) / area) / 7);
  const discs = layOut(
    nodes.map(([, score]) => Math.max(Math.sqrt(score / nodes[0]![1]) * largest, 2.5)),
    edges,
    width,
    height,
  );
  const lines = edges.map(([from, to]) =>
    svg('line', { x1: discs[from]!.x, y1: discs[from]!.y, x2: discs[to]!.x, y2: discs[to]!.y }),
  );
  const circles = nodes.map(([name, score], at) => {
    const circle = svg(
      'circle',
      { cx: discs[at]!.x, cy: discs[at]!.y, r: discs[at]!.radius },
      svg('title', {}, `${name}: ${percent(score)}`),
    );
    if (isOfPages) circle.addEventListener('click', () => inspector.open?.(name));
    return circle;
  });
  const attributes = {
    viewBox: `0 0 ${width} ${height}`,
    class: 'graph',
    role: 'img',
    'aria-label': 'The link graph. The tables hold the same ranks.',
  };
  return svg('svg', attributes, ...lines, ...circles, ...labels(picture, discs, width));
}

export function graph(): View {
  const element = el('div');
  let chosen: 'pages' | 'domains' | undefined;

  function update(data: ReportData): void {
    const kind = chosen ?? (data.domains.items.filter(([, pages]) => pages > 0).length > 3 ? 'domains' : 'pages');
    const picture = data.pictures[kind];
    const choice = (other: typeof kind, label: string): HTMLElement =>
      button(
        label,
        () => {
          chosen = other;
          update(data);
        },
        { 'aria-pressed': String(kind === other) },
      );
    const note = `Area shows rank, and lines lead to each node's best targets. ${leftOut({ items: picture.nodes, total: picture.total }, kind)}`;
    redraw(
      element,
      el(
        'div',
        { class: 'toolbar' },
        el('div', { class: 'choices' }, choice('pages', 'Pages'), choice('domains', 'Domains')),
        el('p', { class: 'note' }, note),
      ),
      picture.nodes.length > 0
        ? el('div', { class: 'card flush' }, drawing(picture, Math.max(element.clientWidth, 320), kind === 'pages'))
        : empty(`No ${kind} yet.`),
    );
  }
  return { element, update };
}
