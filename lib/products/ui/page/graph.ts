import { formatCount } from '../../../core/format.js';
import { addressOf, changed, go, param } from './address.js';
import { allow, button, changeDetector, el, empty, note, redraw, say } from './dom.js';
import { drawing } from './graph-drawing.js';
import { detailsAddress } from './pieces.js';
import type { Source, View } from './source.js';

const ZOOMS = [1, 2, 4];
/** With more crawled domains than this, those are shown first. */
const FEW_DOMAINS = 3;

const LEAST_HEIGHT = 280;
const GAP = 8;

const zoomOf = (): number => ZOOMS.find((zoom) => String(zoom) === param('zoom')) ?? 1;

export function graph(): View {
  const choice = (of: string, label: string): HTMLElement => button(label, () => go(changed({ of })));
  const kinds = { pages: choice('pages', 'Pages'), domains: choice('domains', 'Domains') };
  const zoomBy = (factor: number, label: string): HTMLElement =>
    button(label, () => go(changed({ zoom: String(zoomOf() * factor) }), true));
  const [zoomIn, zoomOut] = [zoomBy(2, 'Zoom in'), zoomBy(0.5, 'Zoom out')];
  const [about, chosen] = [note(), el('p', { class: 'note chosen pinned' })];
  // A zoomed drawing scrolls in here, by touch as by any other means.
  const frame = el('div', { class: 'card flush frame' });
  const hasChanged = changeDetector();
  let shown: Source | undefined;

  function update(source: Source): void {
    const { pictures, formats, crawledDomains } = (shown = source).summary;
    const wanted = param('of') || (crawledDomains > FEW_DOMAINS ? 'domains' : 'pages');
    const kind = wanted === 'domains' && crawledDomains > 1 ? 'domains' : 'pages';
    choices[0]!.hidden = crawledDomains <= 1;
    const [picture, zoom, width] = [pictures[kind], zoomOf(), Math.max(element.clientWidth - 2, 280)];
    if (!hasChanged(source, kind, zoom, width)) return;
    for (const [name, it] of Object.entries(kinds)) it.setAttribute('aria-pressed', String(name === kind));
    allow(zoomIn, zoom < ZOOMS.at(-1)!);
    allow(zoomOut, zoom > 1);
    const { nodes, total } = picture;
    const all = el('a', { href: addressOf(kind) }, `all ${formatCount(total)} ${kind}`);
    const rest = total > nodes.length ? [` These are the best ${nodes.length} of `, all, '.'] : [];
    redraw(about, "Area shows rank, and lines lead to each node's best targets.", ...rest);
    say(chosen, 'Point at a node to see its name and score. Choose it for more.');

    const middle = [
      (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth,
      (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight,
    ];
    const addressFor =
      kind === 'pages' ? detailsAddress : (name: string): string => addressOf('domains', { q: `site:${name}` });
    const describe = (text: string): void => say(chosen, text);
    // It ends where the window does, unless the form above it leaves too little room for that.
    const room = innerHeight - (frame.getBoundingClientRect().top + scrollY) - 2 * GAP;
    const height = Math.min(
      Math.max(room < LEAST_HEIGHT ? innerHeight - 10 * GAP : room, LEAST_HEIGHT),
      nodes.length < 12 ? 360 : 620,
    );
    redraw(
      frame,
      total > 0
        ? drawing({ picture, format: formats[kind], width, height, zoom, addressOf: addressFor, describe })
        : empty(`No ${kind}.`),
    );
    frame.scrollTo(
      middle[0]! * frame.scrollWidth - frame.clientWidth / 2,
      middle[1]! * frame.scrollHeight - frame.clientHeight / 2,
    );
  }

  const choices = [Object.values(kinds), [zoomOut, zoomIn]].map((buttons) =>
    el('div', { class: 'choices' }, ...buttons),
  );
  const element = el('div', {}, el('div', { class: 'toolbar' }, ...choices), about, chosen, frame);
  addEventListener('resize', () => element.isConnected && shown && update(shown));
  return { element, update };
}
