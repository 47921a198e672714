import { type CrawlForm, formArguments, SWITCH_NAMES, SWITCHES, type UiStatus } from '../protocol.js';
import { allow, button, el } from './dom.js';

function shellWord(word: string): string {
  return /^[\w./:@%+=,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The form that starts and stops a crawl, with the command line that it stands for. */
export function crawlForm(send: (command: 'start' | 'stop', body: object) => Promise<void>): {
  element: HTMLElement;
  update(status: UiStatus): void;
} {
  const url = el('input', { type: 'text', inputmode: 'url', placeholder: 'https://example.com/', spellcheck: 'false' });
  const maxDepth = el('input', { type: 'text', inputmode: 'numeric', placeholder: 'any' });
  const maxPages = el('input', { type: 'text', inputmode: 'numeric', placeholder: 'any', value: '1000' });
  const boxes = SWITCH_NAMES.map((name) => ({ name, box: el('input', { type: 'checkbox' }) }));
  const start = el('button', { type: 'submit', class: 'primary' }, 'Start');
  const stop = button('Stop', () => void send('stop', {}));
  const command = el('code', { class: 'command' });
  let [isRestored, isStarting, isBusy] = [false, false, false];

  const values = (): CrawlForm => ({
    url: url.value,
    maxDepth: maxDepth.value.trim(),
    maxPages: maxPages.value.trim(),
    ...Object.fromEntries(boxes.map(({ name, box }) => [name, box.checked])),
  });
  function showCommand(): void {
    const words = formArguments({ ...values(), url: url.value || 'URL' }).map(shellWord);
    command.textContent = ['crawlrank', ...words].join(' ');
  }
  function restore(form: CrawlForm): void {
    [url.value, maxDepth.value, maxPages.value] = [form.url, form.maxDepth, form.maxPages];
    for (const { name, box } of boxes) box.checked = form[name] ?? false;
    showCommand();
  }

  const fields = el(
    'div',
    { class: 'fields' },
    el('label', { class: 'wide' }, 'URL', url),
    el('label', { class: 'narrow' }, 'Depth', maxDepth),
    el('label', { class: 'narrow' }, 'Page limit', maxPages),
    start,
    stop,
  );
  const switches = boxes.map(({ name, box }) => el('label', { class: 'check' }, box, SWITCHES[name][0]));
  const element = el(
    'form',
    { class: 'card', 'aria-label': 'New crawl' },
    fields,
    el('div', { class: 'switches' }, ...switches),
    command,
  );
  element.addEventListener('input', showCommand);
  // A small crawl can be over before the second click of a double click.
  start.addEventListener('click', (event) => event.detail > 1 && event.preventDefault());
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    if (isStarting || isBusy) return;
    isStarting = true;
    void send('start', values()).finally(() => (isStarting = false));
  });
  showCommand();
  return {
    element,
    update(status) {
      isBusy = status.isBusy;
      allow(start, !isBusy);
      allow(stop, isBusy && status.phase !== 'stopping');
      if (status.form && !isRestored) restore(status.form);
      isRestored = true;
    },
  };
}
