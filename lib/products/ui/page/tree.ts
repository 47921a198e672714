import { formatCount } from '../../../core/format.js';
import type { TreeLine } from '../../report/catalog/tree.js';
import { changed, go, param, params } from './address.js';
import { textFilter } from './controls.js';
import { button, el, note, changeDetector } from './dom.js';
import { pagedList } from './paged-list.js';
import { titled } from './pieces.js';
import type { View } from './source.js';

function toggle(key: string): void {
  const keys = new Set(param('toggled').split('.').filter(Boolean));
  if (!keys.delete(key)) keys.add(key);
  go(changed({ toggled: [...keys].join('.') }), true);
}

/** It is indented from the shallowest line beside it, and the list scrolls sideways, so every depth shows. */
function lineOf({ url, title, depth, children, key, isOpen, isHit }: TreeLine, shallowest: number): HTMLElement {
  const attributes = { class: 'twisty', 'aria-expanded': String(isOpen), 'aria-label': `Pages under ${title || url}` };
  const twisty = children > 0 ? button('', () => toggle(key), attributes) : el('span', { class: 'twisty' });
  const badge = children > 0 && el('span', { class: 'badge' }, formatCount(children));
  const page = titled(url, title, badge, el('span', { class: 'depth' }, `depth ${depth}`));
  const line = el('li', { 'aria-level': depth + 1, class: isHit ? 'hit' : '' }, twisty, page);
  line.style.setProperty('--indent', String(depth - shallowest));
  return line;
}

export function tree(): View {
  const filter = textFilter('q', 'Search the tree');
  const isNewSearch = changeDetector();
  const lines = pagedList({
    list: 'tree',
    noun: 'lines',
    size: 100,
    bodyClass: 'card sideways',
    query: () => params('q', 'toggled'),
    nothing: () => (param('q') ? 'No page in the tree matches that.' : 'No link from a seed leads to a page.'),
    onDrawn(body) {
      if (isNewSearch(param('q'))) body.querySelector('.hit')?.scrollIntoView({ block: 'nearest', inline: 'start' });
    },
    draw(items) {
      const shallowest = Math.min(...items.map(({ depth }) => depth));
      return el('ul', { class: 'tree' }, ...items.map((item) => lineOf(item, shallowest)));
    },
  });
  const intro = note(
    'Each page that links reach stands once, under a page that reaches it by the fewest links. Pages has the others too, with the depth “none”.',
  );
  return {
    element: el('div', {}, el('div', { class: 'fields pinned' }, filter.element), intro, lines.element),
    update(source) {
      filter.update();
      lines.update(source);
    },
  };
}
