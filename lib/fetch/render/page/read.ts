import type { InPage } from '../in-page.js';

export { differsFrom } from './differs.js';
export { snapshot } from './snapshot.js';

export const has: InPage['has'] = (selector) => document.querySelector(selector) !== null;

export const leave: InPage['leave'] = () => {
  // This removes every listener, so none runs as the page unloads.
  document.open();
  document.close();
  sessionStorage.clear();
  window.name = '';
  // Going to another route of the same document would load nothing.
  history.replaceState(null, '', `${location.origin}/${Math.random()}`);
};
