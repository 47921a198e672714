// A page shows its tabs' labels in a row, and one panel. Text needs every panel, each after its label.
import { listAt } from '../../core/collections/lists.js';
import { attribute, closest, type Element, element, erase, findAll, isElement, roleOf } from './elements.js';

export const isPanel = (it: Element): boolean => it.name === 'tab-panel' || roleOf(it) === 'tabpanel';

function isTab(it: Element): boolean {
  if (it.name === 'label') return true;
  return (
    it.name !== 'span' &&
    (roleOf(it) === 'tab' || (attribute(it, 'data-toggle') ?? attribute(it, 'data-bs-toggle')) === 'tab')
  );
}

const shown = ({ children }: Element): Element[] =>
  children.filter((it): it is Element => isElement(it) && it.length > 0);

/** Panels that no id names follow the row, by their role or as the children of the next element. */
function panelsAfter(row: Element, count: number): Element[] {
  for (let [at, level] = [row, 0]; at.parent && level < 3; at = at.parent, level++) {
    const siblings = shown(at.parent);
    const later = siblings.slice(siblings.indexOf(at) + 1);
    const byRole = findAll(element('div', later), isPanel);
    if (byRole.length >= count) return byRole.slice(0, count);
    if (later.length > 0) {
      const panels = shown(later[0]!);
      return /tab/i.test(row.classes) && panels.length === count && panels.every(({ hasBlock }) => hasBlock)
        ? panels
        : [];
    }
  }
  return [];
}

/** Returns how many rows of tabs there may be. */
export function labelPanels(root: Element, byId: (id: string) => Element | undefined): number {
  const rows = new Map<Element, Element[]>();
  for (const tab of findAll(root, isTab).filter(({ length }) => length > 0)) {
    const row = closest(tab.parent, (it) => it.length > tab.length || roleOf(it) === 'tablist');
    if (row) listAt(rows, row).push(tab);
  }
  for (const [row, tabs] of rows) {
    if (tabs.reduce((sum, { length }) => sum + length, 0) < row.length) continue;
    const byName = tabs.map((tab) =>
      byId(
        attribute(tab, 'aria-controls') ?? (attribute(tab, 'data-bs-target') ?? attribute(tab, 'href'))?.slice(1) ?? '',
      ),
    );
    const panels = byName.every(Boolean) ? (byName as Element[]) : panelsAfter(row, tabs.length);
    panels.forEach((panel, at) => {
      const label = element('p', [element('strong', tabs[at]!.children)]);
      panel.children = [label, { ...panel, name: 'div', tag: null }];
      [panel.name, panel.classes] = ['tab-panel', ''];
    });
    if (panels.length > 0) erase(row);
  }
  return rows.size;
}
