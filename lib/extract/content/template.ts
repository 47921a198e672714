// Tells a site's template from the content of its page. It goes by an element's role, or by its name together with what it holds.
import { isCodeBlock } from './code-blocks.js';
import {
  attribute,
  type Element,
  erase,
  find,
  findAll,
  isElement,
  isHeading,
  linkShareOf,
  named,
  roleOf,
  textOf,
  wordsPattern,
} from './elements.js';
import { isPanel } from './tabs.js';

const TEMPLATE_ROLES = /\b(?:navigation|banner|contentinfo|search|dialog|alertdialog|menu|menubar|toolbar|tooltip)\b/;
/** Their text is that of controls and drawings, or for browsers that lack them. */
const EMBEDDED = new Set('svg canvas object embed video audio select datalist textarea dialog'.split(' '));
const MENU = wordsPattern(
  'nav|navbar|navigation|topnav|subnav|nav(?:header|footer|path)|menu|menubar|breadcrumbs?|pagination|pager|prev-next|edit-?link|edit-this-page|skip|sidebar|sphinxsidebar',
);
const NOTICE = /cookie|consent|gdpr|onetrust|cc-window|cc-banner/i;
const NOTICE_TEXT = /\b(?:accept|agree|akzeptieren|accepter|aceptar|got it|(?:we|site|website) uses?|wir|nous)\b/i;
/** Text for screen readers, signs beside headings, and what MathJax draws beside a formula's source. */
const DECORATION =
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text|skip-link|skip-to-content|MathJax(?:_Preview|_Display|_SVG|_CHTML)?|katex-html)(?:\s|$)/i;
const MAX_LABEL_LENGTH = 15;
const MAX_MENU_LENGTH = 100;
const MAX_NOTICE_LENGTH = 1000;

export const isMain = (element: Element): boolean => element.name === 'main' || roleOf(element) === 'main';

/** Its classes and its id, with camel case taken apart. The id of a section is made from its heading, and may say anything. */
export function namesOf(element: Element): string {
  const id = attribute(element, 'id') ?? '';
  const first = element.children.find(isElement);
  const isFromHeading =
    id !== '' &&
    (element.name === 'section' || /section/.test(element.classes)) &&
    first &&
    (isHeading(first) || first.length === 0);
  return `${element.classes} ${isFromHeading ? '' : id}`.replace(/([a-z])([A-Z])/g, '$1-$2');
}

/** The question of an accordion, which opens the element after it. */
function isDisclosure(button: Element): boolean {
  return attribute(button, 'aria-expanded') !== undefined && button.length > MAX_LABEL_LENGTH;
}

/** `previous` is the last element before it that has text. */
function isHidden(element: Element, previous: Element | undefined): boolean {
  const hidden = attribute(element, 'hidden');
  // A title is on the screen, and is kept from screen readers since its box has the same words as a label.
  const isUnseen =
    (hidden !== undefined && hidden !== 'until-found') ||
    (attribute(element, 'aria-hidden') === 'true' && !/title/.test(element.classes)) ||
    /display\s*:\s*none|visibility\s*:\s*hidden/i.test(attribute(element, 'style') ?? '');
  if (!isUnseen) return false;
  // What a reader can open is still content, and so is the source of a formula.
  const isFolded =
    isPanel(element) ||
    roleOf(element) === 'region' ||
    (previous && (isDisclosure(previous) || find(previous, isDisclosure)));
  return !isFolded && !find(element, named('pre', 'main', 'math', 'h1'));
}

/** A sign such as `¶` or `#` that links to the heading that it stands in. */
function isPermalink(link: Element): boolean {
  if (link.length > 80 || !attribute(link, 'href')?.includes('#')) return false;
  const shown = link.children.filter((it) => !isElement(it) || !DECORATION.test(it.classes));
  return /^[\s#¶§🔗◆\u200b]*$/u.test(shown.map(textOf).join('')) && !find(link, named('img'));
}

/** It only leads to places on its own page, whose headings have the same words. */
function isContentsList(list: Element): boolean {
  const links = findAll(list, named('a'));
  return links.length > 2 && links.every((link) => /^#[^/!]/.test(attribute(link, 'href') ?? ''));
}

function isNamedAsTemplate(element: Element): boolean {
  const isNotice =
    element.length < MAX_NOTICE_LENGTH && (NOTICE.test(element.classes) || NOTICE.test(attribute(element, 'id') ?? ''));
  if (isNotice && NOTICE.test(namesOf(element)) && NOTICE_TEXT.test(textOf(element)))
    return (
      !find(element, named('pre', 'code', 'h1')) &&
      (!!find(element, named('button', 'a', 'input')) || !/admonition/.test(element.classes))
    );
  if (element.linked === 0 || (element.length >= 4 * MAX_MENU_LENGTH && linkShareOf(element) <= 0.6)) return false;
  const names = namesOf(element);
  if (!MENU.test(names) || find(element, named('main', 'h1'))) return false;
  const isBar = element.name === 'table' || findAll(element, named('tr')).length > 0;
  return linkShareOf(element) > 0.6 || (!/sidebar/.test(names) && (element.length < MAX_MENU_LENGTH || isBar));
}

function isTemplate(element: Element, isInContent: boolean, previous: Element | undefined): boolean {
  const { name, classes, parent } = element;
  if (EMBEDDED.has(name) || (name === 'script' && element.length === 0)) return true;
  if (element.tag === null) return false;
  if (isHidden(element, previous) || (classes.length > 6 && DECORATION.test(classes))) return true;
  if (name === 'a') return isPermalink(element);
  // A button in a heading, `dt` or `summary` unfolds a section, so its text is content.
  if (name === 'button') {
    if (/^(?:h\d|dt|summary)$/.test(parent!.name)) return element.length === 0;
    return roleOf(element) !== 'tab' && !isDisclosure(element) && !find(element, named('img'));
  }
  if (!element.hasBlock) return false;
  if (element.linked === element.length && /^[uod]l$/.test(name) && isContentsList(element)) return true;
  const role = roleOf(element);
  if (name === 'nav' || TEMPLATE_ROLES.test(role))
    return !find(element, (it) => isMain(it) || it.name === 'article') && !(role === 'banner' && isInContent);
  if (name === 'footer') return parent!.name !== 'blockquote' && parent!.name !== 'figure';
  if (name === 'aside' || role === 'complementary')
    return !isInContent ? !find(element, named('h1')) : linkShareOf(element) > 0.6 && !/footnote/.test(classes);
  if (name === 'header' && !isInContent && parent!.name !== 'section')
    return !find(element, named('h1')) || linkShareOf(element) > 0.5;
  return !isHeading(element) && name !== 'dt' && isNamedAsTemplate(element);
}

/** Erases what is plainly not content, on any kind of page. */
export function eraseTemplate(parent: Element, wasInContent = false): void {
  const isInContent = wasInContent || isMain(parent) || parent.name === 'article';
  let previous: Element | undefined;
  for (const child of parent.children) {
    if (!isElement(child)) continue;
    if (isTemplate(child, isInContent, previous)) {
      // An anchor that is gone still names its place.
      const tag = child.name === 'a' ? child.tag : null;
      erase(child);
      if (tag) Object.assign(child, { name: 'a', tag });
    } else if (child.children.length > 0 && child.name !== 'code' && !isCodeBlock(child))
      eraseTemplate(child, isInContent);
    if (child.length > 0) previous = child;
  }
}
