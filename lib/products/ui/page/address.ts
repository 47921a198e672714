// The address says all that is shown, as `#view?name=value`. So Back, reload and a copied link work in every view.

export type Params = Record<string, string>;

const listeners: (() => void)[] = [];

function parts(): [view: string, params: URLSearchParams] {
  const [, view = '', params] = /^#?([^?]*)(.*)$/s.exec(location.hash)!;
  return [view, new URLSearchParams(params)];
}

function written(view: string, params: Params): string {
  const text = new URLSearchParams(Object.entries(params).filter(([, value]) => value !== '')).toString();
  return text === '' ? `#${view}` : `#${view}?${text}`;
}

export const currentView = (): string => parts()[0];

export const param = (name: string): string => parts()[1].get(name) ?? '';

export const params = (...names: string[]): Params => Object.fromEntries(names.map((name) => [name, param(name)]));

/** This view with other parameters. An empty one is left out. */
export function changed(changes: Params): string {
  const [view, all] = parts();
  return written(view, { ...Object.fromEntries(all), ...changes });
}

/** Another view of the same crawl. */
export function addressOf(view: string, given: Params = {}): string {
  return written(view, { crawl: param('crawl'), ...given });
}

function notify(): void {
  for (const listener of listeners) listener();
}

/** `replaces` leaves no step for Back, as suits each letter of a filter. */
export function go(address: string, replaces = false): void {
  history[replaces ? 'replaceState' : 'pushState'](null, '', address);
  notify();
}

export function onAddress(listener: () => void): void {
  listeners.push(listener);
}

addEventListener('hashchange', notify);
