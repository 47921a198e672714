import { changed, go, param } from './address.js';
import { details, seeds } from './details.js';
import { button, changeDetector, el } from './dom.js';
import { hits } from './hits.js';
import { NO_DRAWER } from './pieces.js';
import type { View } from './source.js';

/** The panel at the side, for a URL's details, the hits of a search, or the seeds. It is open while the address asks for one. */
export function drawer(): View {
  const leave = (): void => go(changed(NO_DRAWER));
  const close = button('Close', leave);
  const content = el('div');
  const element = el('dialog', { 'aria-label': 'Details' }, el('div', { class: 'sheet' }, close, content));
  element.addEventListener('click', (event) => event.target === element && leave());
  // Escape closes it before the address knows.
  element.addEventListener(
    'close',
    () => !element.open && (param('url') || param('search') || param('seeds')) && leave(),
  );
  const hasChanged = changeDetector();
  let view: View | undefined;
  return {
    element,
    update(source) {
      const [url, search] = [param('url'), source.server && param('search')];
      if (hasChanged(url, search, param('seeds'))) {
        // A new view each time, so that nothing of the last URL shows while this one loads.
        view = url ? details() : search ? hits() : param('seeds') ? seeds() : undefined;
        content.replaceChildren(...(view ? [view.element] : []));
        if (!view) return element.close();
        if (!element.open) element.showModal();
        close.focus();
      }
      view?.update(source);
    },
  };
}
