import { counted, formatCount } from '../../../core/format.js';
import type { UiStatus } from '../protocol.js';
import { addressOf, changed, currentView, go, onAddress, param } from './address.js';
import { button, changeDetector, el, say } from './dom.js';
import { indexWarning } from './hits.js';
import { NO_DRAWER } from './pieces.js';
import { token } from './source.js';

const PHASES = { empty: '', running: 'Crawling', stopping: 'Stopping', done: 'Results' };

function downloadMenu(): { element: HTMLElement; update(status: UiStatus): void } {
  const files = el('div', { class: 'card' });
  const summary = el('summary', {}, 'Download');
  const element = el('details', { class: 'menu' }, summary, files);
  const hasChanged = changeDetector();
  function close(): void {
    element.open = false;
    summary.focus();
  }
  files.addEventListener('click', close);
  element.addEventListener('keydown', ({ key }) => key === 'Escape' && close());
  addEventListener('click', ({ target }) => element.contains(target as Node) || (element.open = false));
  return {
    element,
    update({ files: names, crawl }) {
      element.hidden = names.length === 0;
      if (hasChanged(names.join(), crawl))
        files.replaceChildren(
          ...names.map((name) =>
            el(
              'a',
              { href: `/files/${name}?crawl=${crawl}&token=${encodeURIComponent(token())}`, download: name },
              name,
            ),
          ),
        );
    },
  };
}

/** What stands between the form and the views: which crawl they show, how far it is, and how old they are. */
export function statusBar(refresh: () => void): { element: HTMLElement; update(status: UiStatus): void } {
  const [phaseName, figures] = [el('strong', { role: 'status' }), el('span')];
  const crawls = el('select', { 'aria-label': 'Crawl shown' });
  crawls.addEventListener('change', () => go(addressOf(currentView(), { crawl: crawls.value })));
  const words = el('input', {
    type: 'search',
    placeholder: 'Search, or ask a question',
    'aria-label': 'Search the pages',
  });
  words.value = param('search');
  onAddress(() => param('search') && (words.value = param('search')));
  const search = el('form', { role: 'search' }, words);
  search.addEventListener('submit', (event) => {
    event.preventDefault();
    go(changed({ ...NO_DRAWER, search: words.value.trim() }));
  });
  const downloads = downloadMenu();
  const age = el('span');
  const ageNotice = el('p', { class: 'note age' }, age, ' ', button('Update now', refresh));
  const [hasNewCrawls, isOtherCrawl] = [changeDetector(), changeDetector()];

  const bar = el(
    'div',
    { class: 'toolbar status' },
    el('p', { class: 'counters' }, phaseName, ' ', figures),
    crawls,
    search,
    downloads.element,
  );
  return {
    element: el('div', {}, bar, ageNotice),
    update(status) {
      const { phase, counts, state, viewsAgeMs } = status;
      say(phaseName, PHASES[phase]);
      phaseName.className = phase;
      phaseName.title = state ?? '';
      say(
        figures,
        `${counted(counts.pages, 'page')}, ${formatCount(counts.waiting)} waiting, ${formatCount(counts.failed)} failed`,
      );
      if (hasNewCrawls(status.crawls.join('\n')))
        crawls.replaceChildren(...status.crawls.map((name, value) => el('option', { value }, `${value + 1}. ${name}`)));
      if (isOtherCrawl(status.crawl, status.crawls.join())) crawls.value = String(status.crawl);
      crawls.hidden = status.crawls.length < 2;
      search.hidden = !status.hasIndex;
      indexWarning.hidden = !status.isIndexBehind;
      say(
        indexWarning,
        `The index is behind the crawl, so pages may be missing. To update it, run: crawlrank index ${state}`,
      );
      downloads.update(status);
      // It stays while a crawl runs, or the views under it would jump.
      ageNotice.hidden = viewsAgeMs === null && (phase === 'done' || status.version === 0);
      const seconds = Math.round((viewsAgeMs ?? 0) / 1000);
      say(age, `The views below are ${counted(seconds, 'second')} old. Downloads are always current.`);
    },
  };
}
