// All that the page shows is built here, from elements and text nodes. No text is ever parsed as HTML.

export type Child = Node | string | null | false;
type Attributes = Record<string, string | number>;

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
  element.addEventListener('click', () => element.getAttribute('aria-disabled') !== 'true' && onClick());
  return element;
}

/** Unlike `disabled`, this lets a button keep the focus. */
export function allow(element: HTMLElement, isAllowed: boolean): void {
  element.setAttribute('aria-disabled', String(!isAllowed));
}

/** A screen reader would repeat a live region that is given the same text again. */
export function say(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function empty(message: string): HTMLElement {
  return el('p', { class: 'empty' }, message);
}

export function note(...children: Child[]): HTMLElement {
  return el('p', { class: 'note' }, ...children);
}

/** Replaces an element's content. The focus goes to the same control, or else to the one that stands where it did. */
export function redraw(parent: Element, ...children: Child[]): void {
  const controls = (): HTMLElement[] => [...parent.querySelectorAll<HTMLElement>('a, button, summary')];
  const nameOf = (control: Element): string => control.getAttribute('aria-label') ?? control.textContent;
  const focused = document.activeElement!;
  const place = controls().indexOf(focused as HTMLElement);
  parent.replaceChildren();
  filled(parent, {}, children);
  if (place < 0) return;
  const all = controls();
  const same = [all[place], ...all].find((control) => control && nameOf(control) === nameOf(focused));
  (same ?? all[place] ?? all.at(-1))?.focus({ preventScroll: true });
}

/** Returns a test of whether any of the values that it is given differs from the time before. */
export function changeDetector(): (...values: unknown[]) => boolean {
  let last: unknown[] = [];
  return (...values) => {
    const hasChanged = values.some((value, at) => value !== last[at]);
    last = values;
    return hasChanged;
  };
}
