// Formulas, as TeX between dollar signs.
import { CONTROLS } from './code-blocks.js';
import { attribute, type Element, find, isElement, type Node, textOf } from './elements.js';

/** As MathJax and KaTeX find them in text. The bound keeps an opening sign without its end from costing the whole page. */
const DELIMITED = /\\\[([^]{1,2000}?)\\\]|\\\(([^]{1,1000}?)\\\)|\$\$([^$]{1,2000})\$\$/g;
const LOOKS_LIKE_TEX = /[\^_=]|\\[a-z]{2}|^\s[^]*\s$/i;
const MATH_CLASS = /(?:^|\s)(?:math|arithmatex|formula(?:Inl|Dsp))(?:\s|$)/;

export function formula(tex: string, isDisplayed: boolean): string {
  // TeX ignores these spaces. A reader of Markdown that knows no formulas must find no tag and no link here.
  const text = tex
    .replace(CONTROLS, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/<(?=\S)/g, '< ')
    .replaceAll('](', '] (');
  return text === '' ? '' : isDisplayed ? `$$${text}$$` : `$${text}$`;
}

/** The text with its formulas. `plain` writes what lies between them. */
export function withFormulas(text: string, plain: (text: string) => string): string {
  let [written, end] = ['', 0];
  for (const { 0: whole, 1: displayed, 2: inline, 3: inDollars, index } of text.matchAll(DELIMITED)) {
    const tex = (displayed ?? inline ?? inDollars)!;
    if (!LOOKS_LIKE_TEX.test(tex)) continue;
    written += plain(text.slice(end, index)) + formula(tex, inline === undefined);
    end = index + whole.length;
  }
  return written + plain(text.slice(end));
}

/** For MathML that does not carry its source. */
function texOf(node: Node): string {
  if (!isElement(node)) return node.trim();
  const parts = node.children.filter(isElement).map(texOf);
  const [base = '', index = ''] = parts;
  const [first = '{}', second = '{}', third = '{}'] = parts.map((part) => `{${part}}`);
  if (node.name === 'msup' || node.name === 'mover') return `${base}^${second}`;
  if (node.name === 'msub' || node.name === 'munder') return `${base}_${second}`;
  if (node.name === 'msubsup' || node.name === 'munderover') return `${base}_${second}^${third}`;
  if (node.name === 'mfrac') return `\\frac${first}${second}`;
  if (node.name === 'mroot') return `\\sqrt[${index}]${first}`;
  if (node.name === 'msqrt') return `\\sqrt{${parts.join('')}}`;
  if (node.name.startsWith('annotation')) return '';
  return parts.length > 0
    ? parts.join(node.name === 'mtable' ? ' \\\\ ' : node.name === 'mtr' ? ' & ' : '')
    : textOf(node).trim();
}

/** The formula that an element is, or null. */
export function formulaOf(element: Element): string | null {
  const { name, classes } = element;
  if (name === 'script') return formula(textOf(element), /mode=display/.test(attribute(element, 'type') ?? ''));
  if (name === 'math') {
    const source = find(element, (it) => it.name === 'annotation' && /tex/i.test(attribute(it, 'encoding') ?? 'tex'));
    const tex = source ? textOf(source) : (attribute(element, 'alttext') ?? texOf(element));
    return formula(tex, attribute(element, 'display') === 'block');
  }
  if (classes.length < 4 || !MATH_CLASS.test(classes) || element.children.some(isElement)) return null;
  const written = (name === 'img' ? (attribute(element, 'alt') ?? '') : textOf(element)).trim();
  const [, opening = '', tex = written] = /^(\\[[(]|\$\$?)([^]*?)(?:\\[\])]|\$\$?)$/.exec(written) ?? [];
  if (opening === '' && name !== 'img' && !written.startsWith('\\')) return null;
  return formula(tex, opening === '\\[' || opening === '$$' || written.startsWith('\\begin'));
}
