// Filters that stand in the address. A change of one goes back to the list's first page.
import { changed, go, type Params, param } from './address.js';
import { changeDetector, el } from './dom.js';

export interface Control {
  element: HTMLElement;
  update(choices?: Choices): void;
}

export type Choices = [value: string, label: string][];

const AFRESH: Params = { page: '', at: '', group: '', toggled: '' };

/** `choices` are offered, and any other text is taken too. */
export function textFilter(name: string, label: string): Control {
  const input = el('input', { type: 'search', spellcheck: 'false', autocapitalize: 'off', list: `${name}-choices` });
  const offered = el('datalist', { id: `${name}-choices` });
  const hasChanged = changeDetector();
  // The first letter is a step for Back, and the others are not.
  input.addEventListener('input', () =>
    go(changed({ ...AFRESH, [name]: input.value }), param(name) !== '' && input.value !== ''),
  );
  return {
    element: el('label', { class: 'wide' }, label, input, offered),
    update(choices = []) {
      if (input.value !== param(name)) input.value = param(name);
      if (hasChanged(JSON.stringify(choices)))
        offered.replaceChildren(...choices.map(([value]) => el('option', { value })));
    },
  };
}

export function choiceFilter(name: string, label: string, all: string): Control {
  const select = el('select');
  const hasChanged = changeDetector();
  select.addEventListener('change', () => go(changed({ ...AFRESH, [name]: select.value })));
  return {
    element: el('label', {}, label, select),
    update(choices = []) {
      const value = param(name);
      const isKnown = value === '' || choices.some(([known]) => known === value);
      const options: Choices = [['', all], ...choices, ...(isKnown ? [] : [[value, value] as Choices[number]])];
      if (hasChanged(JSON.stringify(options)))
        select.replaceChildren(...options.map(([value, text]) => el('option', { value }, text)));
      select.value = value;
    },
  };
}

/** The parameter lists the chosen values, with dots between them. Without choices nothing shows. */
export function checkboxes(name: string, label: string): Control {
  const element = el('div', { class: 'switches', role: 'group', 'aria-label': label });
  const boxes = (): HTMLInputElement[] => [...element.querySelectorAll('input')];
  const hasChanged = changeDetector();
  element.addEventListener('change', () =>
    go(
      changed({
        [name]: boxes()
          .flatMap(({ checked, value }) => (checked ? value : []))
          .join('.'),
      }),
    ),
  );
  return {
    element,
    update(choices = []) {
      const box = ([value, text]: Choices[number]): HTMLElement =>
        el('label', { class: 'check' }, el('input', { type: 'checkbox', value }), text);
      if (hasChanged(JSON.stringify(choices))) element.replaceChildren(`${label}:`, ...choices.map(box));
      element.hidden = choices.length === 0;
      for (const it of boxes()) it.checked = param(name).split('.').includes(it.value);
    },
  };
}
