import { changed, go, param } from './address.js';
import { details } from './details.js';
import { button, changeDetector, el } from './dom.js';
import { hits } from './hits.js';
import { NO_DRAWER } from './pieces.js';
import type { View } from './source.js';

/** The panel at the side, for a URL's details or the hits of a search. It is open while the address asks for either. */
export function drawer(): View {
  const leave = (): void => go(changed(NO_DRAWER));
  const close = button('Close', leave);
  const content = el('div');
  const element = el('dialog', { 'aria-label': 'Details' }, el('div', { class: 'sheet' }, close, content));
  element.addEventListener('click', (event) => event.target === element && leave());
  // Escape closes it before the address knows.
  element.addEventListener('close', () => !element.open && (param('url') || param('search')) && leave());
  const hasChanged = changeDetector();
  let view: View | undefined;
  return {
    element,
    update(source) {
      const [url, search] = [param('url'), param('search')];
      if (hasChanged(url, search)) {
        // A new view each time, so that nothing of the last URL shows while this one loads.
        view = url ? details() : search ? hits() : undefined;
        content.replaceChildren(...(view ? [view.element] : []));
        if (!view) return element.close();
        if (!element.open) element.showModal();
        close.focus();
      }
      view?.update(source);
    },
  };
}
