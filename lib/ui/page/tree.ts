import type { PageItem } from '../../audit/report-data.js';
import { button, count, el, empty, leftOut, pageLink, redraw, type View } from './dom.js';

const CHILDREN_AT_ONCE = 100;
const MAX_INDENT = 12;

/** Only the open part is drawn, as a flat list, so neither size nor depth matters. */
export function tree(): View {
  const element = el('div');
  /** For each URL that was opened or closed, how many of its children show. The roots are under the empty text. */
  const shown = new Map<string, number>();
  let items: PageItem[] = [];
  let children = new Map<number, number[]>();
  let note = '';

  const urlAt = (place: number): string => items[place]?.[0] ?? '';
  const shownAt = (place: number): number =>
    shown.get(urlAt(place)) ??
    (place < 0 || (items[place]![6] === -1 && children.get(-1)!.length <= 3) ? CHILDREN_AT_ONCE : 0);
  const showing = (place: number, many: number) => (): void => {
    shown.set(urlAt(place), many);
    draw();
  };

  function line(depth: number, ...content: (Node | false)[]): HTMLElement {
    const row = el('li', { 'aria-level': depth + 1 }, ...content);
    row.style.paddingLeft = `${Math.min(depth, MAX_INDENT) * 1.25}rem`;
    return row;
  }

  function pageLine(place: number, depth: number): HTMLElement {
    const [url, title] = items[place]!;
    const size = children.get(place)?.length ?? 0;
    const isOpen = shownAt(place) > 0;
    const attributes = {
      class: 'twisty',
      'aria-expanded': String(isOpen),
      'aria-label': `Pages under ${title || url}`,
    };
    const twisty =
      size > 0
        ? button('', showing(place, isOpen ? 0 : CHILDREN_AT_ONCE), attributes)
        : el('span', { class: 'twisty' });
    const badge = size > 0 && el('span', { class: 'badge' }, count(size));
    return line(depth, twisty, el('div', {}, el('div', { class: 'title' }, title, badge), pageLink(url)));
  }

  function draw(): void {
    const lines: HTMLElement[] = [];
    const stack: (HTMLElement | [place: number, depth: number])[] = [[-1, -1]];
    for (let next; (next = stack.pop()); ) {
      if (next instanceof HTMLElement) {
        lines.push(next);
        continue;
      }
      const [place, depth] = next;
      if (place >= 0) lines.push(pageLine(place, depth));
      const below = children.get(place) ?? [];
      const many = shownAt(place);
      if (many > 0 && below.length > many) {
        stack.push(
          line(
            depth + 1,
            button(`Show more of ${count(below.length)}`, showing(place, many + 5 * CHILDREN_AT_ONCE), {
              class: 'more',
            }),
          ),
        );
      }
      for (const child of below.slice(0, many).reverse()) stack.push([child, depth + 1]);
    }
    const intro = el(
      'p',
      { class: 'note' },
      `Each page stands once, under a page that reaches it by the fewest links. ${note}`,
    );
    redraw(element, intro, lines.length > 0 ? el('ul', { class: 'tree card' }, ...lines) : empty('No pages yet.'));
  }

  return {
    element,
    update({ pages }) {
      items = pages.items;
      note = leftOut(pages, 'pages');
      children = new Map();
      for (const [place, item] of items.entries())
        if (!children.get(item[6])?.push(place)) children.set(item[6], [place]);
      draw();
    },
  };
}
