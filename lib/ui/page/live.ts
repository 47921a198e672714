import type { ReportData, UiStatus } from '../../audit/report-data.js';
import { ask } from './api.js';
import { count, el, empty, inspector, type View } from './dom.js';
import { drawer } from './drawer.js';
import { crawlForm } from './form.js';

const POLL_MS = 700;
const PHASES = { empty: '', running: 'Crawling', stopping: 'Stopping', done: 'Results' };

/** Puts the controls around the views, and keeps them up to date. All state is the server's, so a reload loses nothing. */
export function live(views: View): HTMLElement {
  const details = drawer();
  inspector.open = details.explain;
  const error = el('p', { class: 'error', role: 'alert' });
  const counters = el('p', { class: 'counters' });
  const files = el('div', { class: 'card' });
  const downloads = el('details', { class: 'menu' }, el('summary', {}, 'Download'), files);
  const query = el('input', { type: 'search', placeholder: 'Search the pages', 'aria-label': 'Search the pages' });
  const search = el('form', { role: 'search' }, query);
  const results = el(
    'div',
    { hidden: '' },
    el('div', { class: 'toolbar' }, counters, search, downloads),
    views.element,
  );
  const welcome = empty(
    'No crawl yet. Enter an address and press Start: the site’s tree, ranks and broken links appear here as it runs.',
  );
  let version = 0;
  /** Why the last command was refused. It stays until the next. */
  let refusal = '';

  const form = crawlForm((path, body) => {
    refusal = '';
    ask<UiStatus>(path, body)
      .then(show)
      .catch((fault: Error) => (error.textContent = refusal = fault.message));
  });

  async function show(status: UiStatus): Promise<void> {
    const { phase, counts } = status;
    const data = status.version !== version && status.version > 0 ? await ask<ReportData | null>('data') : null;
    form.update(status);
    const message = refusal || (status.error ?? '');
    if (error.textContent !== message) error.textContent = message;
    const figures = `${count(counts.pages)} pages, ${count(counts.waiting)} waiting, ${count(counts.failed)} failed`;
    counters.replaceChildren(el('strong', { class: phase, title: status.state ?? '' }, PHASES[phase]), figures);
    if (files.children.length !== status.files.length)
      files.replaceChildren(...status.files.map((name) => el('a', { href: `/files/${name}`, download: name }, name)));
    search.hidden = !status.hasIndex;
    welcome.hidden = phase !== 'empty';
    results.hidden = phase === 'empty';
    downloads.hidden = views.element.hidden = status.version === 0;
    version = status.version;
    if (data) views.update(data);
  }

  async function poll(): Promise<void> {
    await ask<UiStatus>('status')
      .then(show)
      .catch((fault: Error) => (error.textContent = fault.message));
    setTimeout(() => void poll(), POLL_MS);
  }

  search.addEventListener('submit', (event) => {
    event.preventDefault();
    details.search(query.value);
  });
  files.addEventListener('click', () => (downloads.open = false));
  void poll();
  return el('div', {}, form.element, error, welcome, results, details.element);
}
