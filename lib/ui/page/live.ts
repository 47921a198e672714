import type { UiStatus } from '../protocol.js';
import { addressOf, currentView, go, onAddress, param } from './address.js';
import { ask } from './api.js';
import { changeDetector, el, empty, say } from './dom.js';
import { crawlForm } from './form.js';
import { serverSource, type View } from './source.js';
import { statusBar } from './status-bar.js';

const POLL_MS = 700;

/** Puts the controls around the views, and keeps them up to date. All state is the server's, so a reload loses nothing. */
export function live(views: View): HTMLElement {
  const error = el('p', { class: 'error', role: 'alert' });
  const bar = statusBar(() => void refresh('&fresh'));
  const results = el('div', { hidden: '' }, bar.element, views.element);
  const welcome = empty(
    'No crawl yet. Enter an address and press Start: the site’s tree, ranks and broken links appear here as it runs.',
  );
  /** The crawl and the version that the views show. */
  let shown = '';
  /** Why the last command was refused. It stays until the next. */
  let refusal = '';
  let refreshed = Promise.resolve();

  const form = crawlForm(async (command, body) => {
    refusal = '';
    try {
      await ask(`/api/${command}`, body);
      if (command === 'start') go(addressOf(currentView(), { crawl: '' }));
    } catch (fault) {
      refusal = (fault as Error).message;
    }
    await refresh();
  });

  async function show(status: UiStatus): Promise<void> {
    const { phase, version, crawl } = status;
    const isNew = version > 0 && shown !== `${crawl} ${version}`;
    const source = isNew ? await serverSource(crawl) : null;
    form.update(status);
    bar.update(status);
    say(error, refusal || (status.error ?? ''));
    welcome.hidden = phase !== 'empty';
    results.hidden = phase === 'empty';
    views.element.hidden = version === 0;
    if (!source) return;
    shown = `${crawl} ${version}`;
    views.update(source);
  }

  /** One at a time, so that an older answer never follows a newer. */
  function refresh(more = ''): Promise<void> {
    return (refreshed = refreshed
      .then(async () => show(await ask<UiStatus>(`/api/status?crawl=${encodeURIComponent(param('crawl'))}${more}`)))
      .catch((fault: Error) => say(error, fault.message)));
  }

  async function poll(): Promise<void> {
    await refresh();
    setTimeout(() => void poll(), POLL_MS);
  }

  const isOtherCrawl = changeDetector();
  onAddress(() => isOtherCrawl(param('crawl')) && void refresh());
  void poll();
  return el('div', {}, form.element, error, welcome, results);
}
