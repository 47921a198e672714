// All that the page shows is built here, from elements and text nodes. No text is ever parsed as HTML.
import type { Excerpt, ReportData } from '../../audit/report-data.js';

type Child = Node | string | null | false;
type Attributes = Record<string, string | number>;

export interface View {
  element: HTMLElement;
  update(data: ReportData): void;
}

/** Shows a URL's details, where a server is there to give them. */
export const inspector: { open: ((url: string) => void) | null } = { open: null };

function filled<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function el<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  return filled(document.createElement(name), attributes, children);
}

export function svg(name: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', name), attributes, children);
}

export function button(label: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = el('button', { type: 'button', ...attributes }, label);
  element.addEventListener('click', onClick);
  return element;
}

export function outsideLink(url: string, label = url): HTMLElement {
  const isWeb = /^https?:\/\//.test(url);
  return isWeb
    ? el('a', { href: url, target: '_blank', rel: 'noopener noreferrer', class: 'url' }, label)
    : el('span', {}, label);
}

export function pageLink(url: string, label = url): HTMLElement {
  const link = outsideLink(url, label);
  link.addEventListener('click', (event) => {
    if (!inspector.open || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    inspector.open(url);
  });
  return link;
}

export const count = (value: number): string => value.toLocaleString('en');

export function percent(share: number): string {
  return share === 0 ? '0%' : `${(share * 100).toPrecision(3)}%`;
}

export function empty(message: string): HTMLElement {
  return el('p', { class: 'empty' }, message);
}

/** Says how much of a list is missing, if any is. */
export function leftOut({ items, total }: Excerpt<unknown>, noun: string): string {
  return total > items.length
    ? `The best ${count(items.length)} of ${count(total)} ${noun} are here; ${count(total - items.length)} are left out.`
    : '';
}

/** Replaces an element's content, and gives the focus back to the control that stands where the focused one did. */
export function redraw(parent: HTMLElement, ...children: Child[]): void {
  const controls = (): HTMLElement[] => [...parent.querySelectorAll<HTMLElement>('a, button, summary')];
  const place = parent.contains(document.activeElement)
    ? controls().indexOf(document.activeElement as HTMLElement)
    : -1;
  parent.replaceChildren();
  filled(parent, {}, children);
  if (place >= 0) controls()[place]?.focus({ preventScroll: true });
}
