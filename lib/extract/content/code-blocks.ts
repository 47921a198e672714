import { attribute, type Element, find, isElement, named, type Node, textOf, wordsPattern } from './elements.js';

const LANGUAGE = /(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s?|sourceCode\s)([\w+#.-]+)/;
const NO_LANGUAGE = /^(?:default|none|text|plain|plaintext|wrapper|line|lines)$/i;
const LINE_NUMBERS = /(?:^|[\s-])(?:linenos?|line-?numbers?(?:-rows|-wrapper)?|ln|lnt|gutter)(?:\s|$)/i;
const CODE_BOX = wordsPattern('fragment|code|codeblock|highlight|syntaxhighlighter|programlisting');
const LINE = /(?:^|\s)(?:\w+-)?line(?:\s|$)/;
const ADDED = /(?:^|\s)(?:ins|add|added|inserted)(?:\s|$)/;
const REMOVED = /(?:^|\s)(?:del|remove|removed|deleted)(?:\s|$)/;
/** Controls are no text, so these can stand for the signs of a diff until the lines are known. */
const [PLUS, MINUS] = ['\x01', '\x02'];
export const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;

const isLine = (node: Node): node is Element => isElement(node) && node.name === 'div' && LINE.test(node.classes);

/** A `pre`, or a box that is named as code and has an element for each line. */
export function isCodeBlock({ name, classes, children }: Element): boolean {
  return name === 'div'
    ? CODE_BOX.test(classes) && children.some(isLine)
    : name === 'pre' || name === 'xmp' || name === 'listing';
}

/** Highlighters name it on the block, on its `code`, or on an element around it. */
function languageOf(block: Element): string {
  for (const it of [find(block, named('code')), block, block.parent, block.parent?.parent]) {
    const name = it && (attribute(it, 'data-language') ?? attribute(it, 'data-lang') ?? LANGUAGE.exec(it.classes)?.[1]);
    if (name && /^[\w+#.-]+$/.test(name)) return NO_LANGUAGE.test(name) ? '' : name;
  }
  return '';
}

/** VitePress shows the language in a corner of the block. */
export function isLanguageLabel({ name, classes, parent }: Element): boolean {
  return classes === 'lang' && name === 'span' && parent!.children.some((it) => isElement(it) && it.name === 'pre');
}

export function isLineNumbers(element: Element): boolean {
  return element.classes.length > 1 && LINE_NUMBERS.test(element.classes) && !/\p{L}/u.test(textOf(element));
}

function signOf({ name, classes }: Element): string {
  if (name === 'ins' || name === 'del') return name === 'ins' ? PLUS : MINUS;
  return !classes.includes('line') ? '' : ADDED.test(classes) ? PLUS : REMOVED.test(classes) ? MINUS : '';
}

/** A sign counts where the change is all that its line has. */
function withSigns(code: string): string {
  const marked = /^\s*([\x01\x02])[^\x01\x02\x03]*\x03?\s*$/;
  const lines = code.split('\n');
  const isDiff = lines.some((line) => marked.test(line));
  return lines
    .map((line) => {
      const [sign, text] = [marked.exec(line)?.[1], line.replace(CONTROLS, '')];
      const shown = sign === PLUS ? '+' : sign === MINUS ? '-' : ' ';
      return !isDiff || text === '' || (sign && text.startsWith(shown)) ? text : shown + text;
    })
    .join('\n');
}

/** With its spaces. In a box of lines, whatever else it holds is a tooltip or the like. */
export function codeOf(block: Element): string {
  let code = '';
  let [isAtLineStart, hasSigns] = [true, false];
  function add(text: string): void {
    code += text;
    if (text !== '') isAtLineStart = text.endsWith('\n');
  }
  function read(node: Node, sign: string): void {
    if (!isElement(node)) {
      const text = node.replace(CONTROLS, '');
      return add(sign ? text.replace(/[^\n]+/g, (line) => (isAtLineStart ? sign + line : line)) : text);
    }
    if (node.name === 'button' || node.name === 'svg' || isLineNumbers(node)) return;
    if (node.name === 'br') add('\n');
    const own = sign ? '' : signOf(node);
    hasSigns ||= own !== '';
    if (own && !isAtLineStart) code += own;
    const start = code.length;
    for (const child of node.children) read(child, sign || own);
    if (own && !isAtLineStart) code += '\x03';
    if ((node.name === 'div' || node.name === 'p') && (!isAtLineStart || (code.length === start && isLine(node))))
      add('\n');
  }
  for (const child of block.name === 'div' ? block.children.filter(isLine) : block.children) read(child, '');
  return (hasSigns ? withSigns(code) : code).replaceAll('\xa0', ' ').replace(/^\n+/, '').trimEnd();
}

/** Longer than any run of backticks in the code. */
export function backticksFor(code: string, fewest: number): string {
  const runs = code.includes('`') ? code.match(/`+/g)! : [];
  return '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), fewest));
}

export function fenced(block: Element): string {
  const code = codeOf(block);
  const fence = backticksFor(code, 3);
  return code === '' ? '' : `${fence}${languageOf(block)}\n${code}\n${fence}`;
}
