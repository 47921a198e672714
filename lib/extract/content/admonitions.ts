// Notes, warnings and other boxes that stand out from the text.
import { type Element, find, isElement, isHeading, roleOf, wordsPattern } from './elements.js';

const BOX = wordsPattern('admonition|callout|custom-block|markdown-alert|starlight-aside');
/** These also name other things, so they count only as a whole class name. */
const PLAIN_BOX = /(?:^|\s)(?:note|tip|important|warning|caution|danger|attention|alert|notice)(?:\s|$)/;
const TITLE = /title|heading/i;
/** The kinds that GitHub Flavored Markdown has, each with the words that generators use for it. */
const KINDS = Object.entries({
  WARNING: 'warning|warn|attention',
  CAUTION: 'caution|danger|error',
  IMPORTANT: 'important',
  TIP: 'tip|hint',
  NOTE: 'note|info',
}).map(([kind, words]) => [kind, wordsPattern(words)] as const);
const BOXES = new Set(['div', 'aside', 'dl', 'section', 'details', 'blockquote']);
const LONGEST_TITLE = 120;

export function isAdmonition(element: Element): boolean {
  const { name, classes } = element;
  if (!BOXES.has(name) || /title|heading|content|body|icon/i.test(classes.split(' ')[0]!)) return false;
  const isNamed =
    BOX.test(classes) || PLAIN_BOX.test(classes) || (roleOf(element) === 'note' && !/footnote/.test(classes));
  return isNamed && !find(element, (it) => it.name === 'h1' || it.name === 'h2');
}

export function kindOf({ classes }: Element): string | undefined {
  return KINDS.find(([, words]) => words.test(classes))?.[0];
}

/** The first thing in the box, if it is marked as its title. */
export function titleOf(box: Element): Element | undefined {
  const first = box.children.find((node) => (isElement(node) ? node.length > 0 : node.trim() !== ''));
  if (!isElement(first) || first.length > LONGEST_TITLE) return undefined;
  return TITLE.test(first.classes) || isHeading(first) || first.name === 'dt' || first.name === 'summary'
    ? first
    : undefined;
}
