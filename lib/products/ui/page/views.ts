import { formatCount } from '../../../core/format.js';
import { readable } from '../../report/catalog/matching.js';
import type { Notice, Summary } from '../../report/catalog/types.js';
import { addressOf, changed, currentView, go, onAddress } from './address.js';
import { button, changeDetector, el, redraw, note } from './dom.js';
import { drawer } from './drawer.js';
import { findings } from './findings.js';
import { graph } from './graph.js';
import { overview } from './overview.js';
import { NO_DRAWER } from './pieces.js';
import type { Source, View } from './source.js';
import { suggestions } from './suggestions.js';
import { domainsTable, othersTable, pagesTable } from './tables.js';
import { tree } from './tree.js';

const VIEWS: Record<string, [label: string, make: () => View]> = {
  overview: ['Overview', overview],
  findings: ['Findings', findings],
  suggestions: ['Links to add', suggestions],
  pages: ['Pages', pagesTable],
  urls: ['Other URLs', othersTable],
  domains: ['Domains', domainsTable],
  tree: ['Tree', tree],
  graph: ['Graph', graph],
};

function noticeLine({ text, links }: Notice): HTMLElement {
  const lists = links.flatMap(([label, filter]) => [' ', el('a', { href: addressOf('urls', filter) }, label)]);
  return el('p', { class: 'notice' }, text, ...lists);
}

/** The site, the date, and how it was ranked. */
function headerOf({ seeds, date, rankedWith }: Summary): HTMLElement[] {
  const {
    items: [first = ''],
    total,
  } = seeds;
  const more = button(`${formatCount(total - 1)} more`, () => go(changed({ ...NO_DRAWER, seeds: 'all' })), {
    class: 'inline',
  });
  return [
    el('h1', {}, readable(first).replace(/^https?:\/\/|\/$/g, '') || 'crawlrank'),
    note(readable(first), ...(total > 1 ? [' and ', more] : []), rankedWith !== '' && `, ranked with ${rankedWith}`),
    el('span', { class: 'note date' }, `Crawled by crawlrank on ${date}`),
  ];
}

/** The views of a crawl, under what has to be said of all of them. `header` gets the crawl's name. */
export function views(header: HTMLElement): View {
  const tabs = Object.entries(VIEWS).map(([name, [label, make]]) => ({ name, link: el('a', {}, label), view: make() }));
  const [notices, panel] = [el('div'), el('div', { class: 'view', tabindex: -1 })];
  const details = drawer();
  const hasChanged = changeDetector();
  let source: Source | undefined;

  function show(): void {
    const current = tabs.find(({ name }) => name === currentView()) ?? tabs[0]!;
    for (const tab of tabs) {
      tab.link.href = addressOf(tab.name);
      tab.link.setAttribute('aria-current', tab === current ? 'page' : 'false');
    }
    if (!source) return;
    const focused = document.activeElement;
    if (panel.firstChild !== current.view.element) panel.replaceChildren(current.view.element);
    if (hasChanged(source)) {
      redraw(notices, ...source.summary.notices.map(noticeLine));
      redraw(header, ...headerOf(source.summary));
      tabs.find(({ name }) => name === 'domains')!.link.hidden = source.summary.crawledDomains <= 1;
      // The reader of a report cannot crawl again.
      tabs.find(({ name }) => name === 'suggestions')!.link.hidden =
        source.summary.whyNoSuggestions !== null && !source.server;
    }
    document.title = `${current.link.text}: ${header.querySelector('p')!.textContent} · crawlrank`;
    current.view.update(source);
    details.update(source);
    // A link that led away from its own view would leave the keyboard at the top of the page.
    const isFocusLost = focused instanceof HTMLElement && focused.offsetParent === null && focused !== document.body;
    if (isFocusLost && document.activeElement === document.body) panel.focus();
  }

  onAddress(show);
  const nav = el('nav', { 'aria-label': 'Views' }, ...tabs.map(({ link }) => link));
  return {
    element: el('div', {}, notices, nav, panel, details.element),
    update(next) {
      source = next;
      show();
    },
  };
}
