import type { Element, ElementContent } from 'hast';
import { classesOf, find, named, textOf } from './tree.js';

const LANGUAGE = /(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s?|sourceCode\s)([\w+#.-]+)/;
const NO_LANGUAGE = /^(?:default|none|text|plain|plaintext|wrapper|line|lines)$/i;
const LINE_NUMBERS = /(?:^|[\s-])(?:linenos?|line-?numbers?(?:-rows|-wrapper)?|ln|lnt|gutter)(?:\s|$)/i;

/** Highlighters name it on the block, on its `code`, or on an element around it. */
export function languageOf(pre: Element, around: readonly Element[]): string | null {
  for (const it of [find(pre, named('code')), pre, ...around]) {
    const name = it && (it.properties.dataLanguage ?? it.properties.dataLang ?? LANGUAGE.exec(classesOf(it))?.[1]);
    if (typeof name === 'string' && /^[\w+#.-]+$/.test(name)) return NO_LANGUAGE.test(name) ? null : name;
  }
  return null;
}

/** VitePress shows the language in a corner of the block. */
export function isLanguageLabel(element: Element, parent: Element | undefined): boolean {
  return (
    classesOf(element) === 'lang' &&
    element.tagName === 'span' &&
    !!parent?.children.some((it) => it.type === 'element' && it.tagName === 'pre')
  );
}

export function isLineNumbers(element: Element): boolean {
  return (
    ['span', 'td'].includes(element.tagName) && LINE_NUMBERS.test(classesOf(element)) && !/\p{L}/u.test(textOf(element))
  );
}

/** With its spaces. Some highlighters make an element of each line. */
export function codeOf(pre: Element): string {
  const pieces: string[] = [];
  function read(node: ElementContent): void {
    if (node.type === 'text') pieces.push(node.value);
    if (node.type !== 'element' || node.tagName === 'button' || isLineNumbers(node)) return;
    if (node.tagName === 'br') pieces.push('\n');
    node.children.forEach(read);
    if ((node.tagName === 'div' || node.tagName === 'p') && !pieces.at(-1)?.endsWith('\n')) pieces.push('\n');
  }
  pre.children.forEach(read);
  return pieces.join('').replace(/^\n+/, '').trimEnd();
}
