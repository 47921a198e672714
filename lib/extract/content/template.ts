// Tells a site's template from the content of its page, by the roles and names that the markup gives.
import type { Element } from 'hast';
import { classesOf, find, lengthOf, linkShareOf, named, roleOf, textOf } from './tree.js';

const TEMPLATE_ROLES =
  /\b(?:navigation|banner|contentinfo|complementary|search|dialog|alertdialog|menu|menubar|toolbar|tablist)\b/;
const CONTAINERS = new Set('div section aside header footer ul ol table form p center'.split(' '));

const words = (names: string): RegExp => new RegExp(`(?:^|[\\s_-])(?:${names})(?:$|[\\s_-])`, 'i');
/** These names also occur in content, so they count only on an element that is mostly links, or short. */
const MENU = words(
  'nav|navbar|navigation|topnav|subnav|nav(?:header|footer)|menu|menubar|breadcrumbs?|pagination|pager|prev-next|edit-?link|edit-this-page|skip',
);
const AROUND = words(
  'sidebar|sphinxsidebar|footer|masthead|share|sharing|social|related|comments|disqus|newsletter|subscribe|promo|advert|advertisement|ads?|popup|modal',
);
const AROUND_ID = /^(?:site-?|page-?)?(?:sidebar|footer|header|masthead|comments|respond|disqus_thread)$/i;
const NOTICE = /cookie|consent|gdpr|onetrust|cc-window|cc-banner/i;
const NOTICE_TEXT = /\b(?:we|our|this (?:web)?site|accept|agree|consent|akzeptieren|wir|nous|accepter|aceptar)\b/i;
const DECORATION = words(
  'headerlink|hash-link|header-anchor|anchorjs-link|sr-only|visually-?hidden|screen-reader-text|skip-link|skip-to-content',
);
const MAX_MENU_LENGTH = 300;
const MAX_NOTICE_LENGTH = 2000;

function isHidden(element: Element): boolean {
  const { hidden, ariaHidden, style } = element.properties;
  const isUnseen =
    hidden === true || ariaHidden === 'true' || /display\s*:\s*none|visibility\s*:\s*hidden/i.test(String(style ?? ''));
  // A tab that is not the chosen one is still content.
  return isUnseen && roleOf(element) !== 'tabpanel' && !find(element, named('pre', 'main'));
}

/** A sign such as `¶` or `#` that links to the heading that it stands in. */
function isPermalink(link: Element): boolean {
  return (
    String(link.properties.href ?? '').includes('#') &&
    /^[\s#¶§🔗\u200b]*$/u.test(textOf(link)) &&
    !find(link, named('img'))
  );
}

interface Place {
  /** Inside an element that the page marks as its content. */
  isInContent: boolean;
  parent: Element;
  /** An element with more text than this is no part of the template, whatever its name. */
  maxLength: number;
}

function isNamedAsTemplate(element: Element, { isInContent, maxLength }: Place): boolean {
  const [classes, id] = [classesOf(element), String(element.properties.id ?? '')];
  // The id of a section is made from its heading, which may be about menus or cookies.
  const ownId = element.tagName === 'section' && isInContent ? '' : id;
  const names = `${classes} ${ownId}`.replace(/([a-z])([A-Z])/g, '$1-$2');
  const isAround =
    (AROUND.test(classes) && !(isInContent && element.tagName === 'aside' && linkShareOf(element) < 0.5)) ||
    (AROUND_ID.test(ownId) && !(isInContent && /header/i.test(ownId)));
  const isMenu = MENU.test(names);
  if (!isAround && !isMenu && !NOTICE.test(names)) return false;
  const length = lengthOf(element);
  if (find(element, named('main', 'h1'))) return false;
  if (
    NOTICE.test(names) &&
    length < MAX_NOTICE_LENGTH &&
    NOTICE_TEXT.test(textOf(element)) &&
    !find(element, named('pre', 'code'))
  )
    return true;
  if (isMenu && (linkShareOf(element) > 0.5 || (length < MAX_MENU_LENGTH && find(element, named('a'))))) return true;
  return isAround && (length <= maxLength || /comments|disqus/i.test(names));
}

function isTemplate(element: Element, place: Place): boolean {
  const { tagName } = element;
  const { isInContent, parent } = place;
  if (tagName === 'nav' || tagName === 'dialog' || isHidden(element) || DECORATION.test(classesOf(element)))
    return true;
  if (TEMPLATE_ROLES.test(roleOf(element))) return !find(element, named('main'));
  if (tagName === 'a') return isPermalink(element);
  // That of a heading opens its section.
  if (tagName === 'button') return !/^(?:h\d|dt|summary)$/.test(parent.tagName);
  if (tagName === 'footer') return parent.tagName !== 'blockquote' && parent.tagName !== 'figure';
  if (!isInContent && (tagName === 'aside' || (tagName === 'header' && parent.tagName !== 'section'))) return true;
  return CONTAINERS.has(tagName) && isNamedAsTemplate(element, place);
}

export function isMain(element: Element): boolean {
  return element.tagName === 'main' || roleOf(element) === 'main';
}

/** A copy of the element without the template. */
export function withoutTemplate(root: Element): Element {
  const maxLength = lengthOf(root) / 2;
  function pruned(parent: Element, wasInContent: boolean): Element {
    if (parent.tagName === 'pre' || parent.tagName === 'code') return parent;
    const isInContent = wasInContent || isMain(parent) || parent.tagName === 'article';
    const place = { isInContent, parent, maxLength };
    const children = parent.children.flatMap((child) =>
      child.type !== 'element' ? child : isTemplate(child, place) ? [] : pruned(child, isInContent),
    );
    return { ...parent, children };
  }
  return pruned(root, false);
}
