import { type CrawlForm, formArguments, type UiStatus } from '../../audit/report-data.js';
import { button, el } from './dom.js';

function shellWord(word: string): string {
  return /^[\w./:@%+=,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The form that starts and stops a crawl, with the command line that it stands for. */
export function crawlForm(send: (path: string, body: object) => void): {
  element: HTMLElement;
  update(status: UiStatus): void;
} {
  const url = el('input', { type: 'text', inputmode: 'url', placeholder: 'https://example.com/', spellcheck: 'false' });
  const maxDepth = el('input', { type: 'text', inputmode: 'numeric', placeholder: 'any' });
  const maxPages = el('input', { type: 'text', inputmode: 'numeric', placeholder: 'any', value: '1000' });
  const external = el('input', { type: 'checkbox' });
  const start = el('button', { type: 'submit', class: 'primary' }, 'Start');
  const stop = button('Stop', () => send('stop', {}));
  const command = el('code');
  const values = (): CrawlForm => ({
    url: url.value,
    maxDepth: maxDepth.value.trim(),
    maxPages: maxPages.value.trim(),
    followsExternal: external.checked,
  });
  const showCommand = (): void => {
    command.textContent = ['crawlrank', ...formArguments({ ...values(), url: url.value || 'URL' }).map(shellWord)].join(
      ' ',
    );
  };

  const fields = el(
    'div',
    { class: 'fields' },
    el('label', { class: 'wide' }, 'URL', url),
    el('label', {}, 'Depth', maxDepth),
    el('label', {}, 'Page limit', maxPages),
    start,
    stop,
  );
  const element = el(
    'form',
    { class: 'card' },
    fields,
    el('div', { class: 'toolbar' }, el('label', { class: 'check' }, external, 'Follow external sites'), command),
  );
  element.addEventListener('input', showCommand);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    send('start', values());
  });
  showCommand();
  let isRestored = false;
  return {
    element,
    update({ phase, form }) {
      start.disabled = phase === 'running' || phase === 'stopping';
      stop.disabled = phase !== 'running';
      if (form && !isRestored) {
        [url.value, maxDepth.value, maxPages.value, external.checked] = [
          form.url,
          form.maxDepth,
          form.maxPages,
          form.followsExternal,
        ];
        showCommand();
      }
      isRestored = true;
    },
  };
}
