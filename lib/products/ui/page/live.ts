import type { UiStatus } from '../protocol.js';
import { changed, go, onAddress, param, addressOf, currentView } from './address.js';
import { changeDetector, el, empty, say } from './dom.js';
import { crawlForm } from './form.js';
import { ask, serverSource, type View } from './source.js';
import { statusBar } from './status-bar.js';

const POLL_MS = 700;

/** New data would take away what the user is pressing, reading or has selected. */
function isInUse(views: HTMLElement): boolean {
  const held = 'dialog[open], .graph:hover, .view :is(a, button):is(:active, :focus-visible)';
  const selection = getSelection();
  return views.querySelector(held) !== null || (selection?.type === 'Range' && views.contains(selection.anchorNode));
}

/** Puts the controls around the views, and keeps them up to date. All state is the server's, so a reload loses nothing. */
export function live(views: View): HTMLElement {
  const error = el('p', { class: 'error', role: 'alert' });
  const warnings = el('div', { role: 'log', 'aria-label': 'Warnings' });
  const hasNewWarnings = changeDetector();
  const bar = statusBar(() => void refresh(true));
  const results = el('div', { hidden: '' }, bar.element, views.element);
  const welcome = empty(
    'No crawl yet. Enter an address and press Start: the site’s tree, ranks and broken links appear here as it runs.',
  );
  let shown = { crawl: -1, version: 0 };
  /** Why the last command was refused. It stays until the next. */
  let refusal = '';
  let refreshed = Promise.resolve();

  const form = crawlForm(async (command, body) => {
    refusal = '';
    try {
      const { crawl } = await ask<UiStatus>(`/api/${command}`, body);
      if (command === 'start') go(addressOf(currentView(), { crawl: String(crawl) }));
    } catch (fault) {
      refusal = (fault as Error).message;
    }
    await refresh();
  });

  async function show(status: UiStatus, isUrgent: boolean): Promise<void> {
    const { phase, version, crawl } = status;
    const isNew = version > 0 && (shown.crawl !== crawl || shown.version !== version);
    const isHeld = isNew && !isUrgent && shown.crawl === crawl && phase === 'running' && isInUse(views.element);
    const source = isNew && !isHeld ? await serverSource(crawl) : null;
    // Each step of the history names its crawl, so Back leads to the crawl that was shown then.
    if (param('crawl') === '' && version > 0) go(changed({ crawl: String(crawl) }), true);
    form.update(status);
    bar.update(isHeld ? { ...status, viewsAgeMs: Date.now() - shown.version } : status);
    say(error, refusal || (status.error ?? ''));
    if (hasNewWarnings(status.warnings.join('\n')))
      warnings.replaceChildren(...status.warnings.map((text) => el('p', { class: 'notice' }, `Warning: ${text}`)));
    welcome.hidden = phase !== 'empty' || status.error !== null;
    results.hidden = phase === 'empty' && status.crawls.length < 2;
    views.element.hidden = version === 0;
    if (!source) return;
    shown = { crawl, version };
    views.update(source);
  }

  /** One at a time, so that an older answer never follows a newer. */
  function refresh(isUrgent = false): Promise<void> {
    const path = (): string => `/api/status?crawl=${encodeURIComponent(param('crawl'))}${isUrgent ? '&fresh' : ''}`;
    return (refreshed = refreshed
      .then(async () => show(await ask<UiStatus>(path()), isUrgent))
      .catch((fault: Error) => say(error, fault.message)));
  }

  async function poll(): Promise<void> {
    await refresh();
    setTimeout(() => void poll(), POLL_MS);
  }

  const isOtherCrawl = changeDetector();
  onAddress(() => isOtherCrawl(param('crawl')) && void refresh());
  void poll();
  return el('div', {}, form.element, error, warnings, welcome, results);
}
