import type { ReportData } from '../../audit/report-data.js';
import { el, type View } from './dom.js';
import { findings } from './findings.js';
import { graph } from './graph.js';
import { overview } from './overview.js';
import { domainsTable, pagesTable } from './tables.js';
import { tree } from './tree.js';

/** The views of a crawl. The address says which one shows, so that a reload and the back button keep it. */
export function tabs(): View {
  const views = new Map(
    Object.entries({
      Overview: overview(),
      Findings: findings(),
      Pages: pagesTable(),
      Domains: domainsTable(),
      Tree: tree(),
      Graph: graph(),
    }),
  );
  const links = [...views.keys()].map((name) => el('a', { href: `#${name.toLowerCase()}` }, name));
  const panel = el('div');
  let data: ReportData | undefined;

  function show(): void {
    const current = links.find((link) => link.hash === location.hash) ?? links[0]!;
    for (const link of links) link.setAttribute('aria-current', link === current ? 'page' : 'false');
    const view = views.get(current.text)!;
    if (panel.firstChild !== view.element) panel.replaceChildren(view.element);
    if (data) view.update(data);
  }

  addEventListener('hashchange', show);
  return {
    element: el('div', {}, el('nav', { 'aria-label': 'Views' }, ...links), panel),
    update(next) {
      data = next;
      show();
    },
  };
}
