// Writes a tree as the blocks of GitHub Flavored Markdown.
import { type Block, type Heading, LINK_END } from '../../core/facts/content.js';
import { oneLine } from '../../core/facts/label.js';
import { hashOf } from '../../core/hashes.js';
import { isAdmonition, kindOf, titleOf } from './admonitions.js';
import { CONTROLS, fenced, isCodeBlock, isLineNumbers } from './code-blocks.js';
import {
  attribute,
  closest,
  type Element,
  find,
  findAll,
  isElement,
  isHeading,
  named,
  type Node,
  textOf,
} from './elements.js';
import { type Absolute, InlineWriter } from './inline.js';
import { formulaOf } from './maths.js';
import { gridAsTable, isDataTable, tableText } from './tables.js';

const LISTS = new Set(['ul', 'ol', 'menu', 'dir']);
/** Each level indents every line below it, so deeper lists and quotes are written flat. */
const MAX_NESTING = 12;

const indented = (text: string, by: string): string => text.replace(/\n(?!\n)/g, `\n${by}`);
const quoted = (text: string): string => `> ${text.replaceAll('\n', '\n> ').replace(/^> $/gm, '>')}`;
const isList = (text: string): boolean => /^(?:-|1\.) /.test(text);

/** A menu shows the page that it is on without a link, so the key leaves links out. */
const keyOf = (text: string): number => hashOf(text.replace(LINK_END, '').replace(/[[*]/g, ''));

/** Some generators wrap each section in a list item, which would indent a whole page. */
function isListOfSections({ children }: Element): boolean {
  const isSection = (node: Node): boolean => isElement(node) && (node.name === 'section' || node.name === 'footnote');
  return children.every((item) => !isElement(item) || isSection(item) || item.children.some(isSection));
}

/** Its own id, that of an anchor in it, or that of the nearest element that it opens. `ids` were passed on the way to it. */
export function anchorOf(heading: Element, ids: readonly string[]): string | undefined {
  const opened = closest(heading, (it) => attribute(it, 'id') !== undefined);
  const inside = find(heading, (it) => it.name === 'a' && (attribute(it, 'id') ?? attribute(it, 'name')) !== undefined);
  const own =
    inside && opened !== heading
      ? (attribute(inside, 'id') ?? attribute(inside, 'name'))
      : opened && attribute(opened, 'id');
  return own && ids.includes(own) ? own : ids.at(-1);
}

class BlockWriter {
  blocks: Block[] = [];
  readonly #inline: InlineWriter;
  /** A link that stands around the blocks being written. */
  #link: Element | null = null;
  #nesting = 0;

  constructor(absolute: Absolute) {
    this.#inline = new InlineWriter(absolute);
  }

  write(nodes: readonly Node[]): void {
    let start = 0;
    for (let at = 0; at <= nodes.length; at++) {
      const node = nodes[at];
      if (at < nodes.length && !(isElement(node) && node.hasBlock)) continue;
      const isBlank =
        at === start || (at === start + 1 && !isElement(nodes[start]) && (nodes[start] as string).trim() === '');
      if (!isBlank) for (const text of this.#inline.paragraphs(nodes.slice(start, at), this.#link)) this.#add(text);
      if (isElement(node)) this.#block(node);
      start = at + 1;
    }
  }

  #add(text: string, heading?: Heading): void {
    if (text === '') return;
    const { ids } = this.#inline;
    if (this.#nesting > 0) this.blocks.push({ text, key: 0 });
    else this.blocks.push({ text, key: keyOf(text), ids: ids.length > 0 ? ids.splice(0) : undefined, heading });
  }

  /** The blocks of a quote or a list item. */
  #nested(nodes: readonly Node[]): string[] {
    const outer = this.blocks;
    this.blocks = [];
    this.#nesting++;
    this.write(nodes);
    this.#nesting--;
    const texts = this.blocks.map(({ text }) => text);
    this.blocks = outer;
    return texts;
  }

  #block(block: Element): void {
    const { name, children } = block;
    this.#inline.noteId(block);
    if (isHeading(block)) return this.#heading(block);
    if (isCodeBlock(block)) return this.#add(fenced(block));
    if (name === 'hr') return this.#add('---');
    if (name === 'td' && isLineNumbers(block)) return;
    if (name === 'footnote')
      return this.#add(
        `[^${children[0] as string}]: ${indented(this.#nested(children.slice(1)).join('\n\n'), '    ')}`,
      );
    const formula = formulaOf(block);
    if (formula !== null) return this.#add(formula);
    const table = name === 'table' ? block : gridAsTable(block);
    if (table && isDataTable(table)) {
      this.write(table.children.filter((it) => isElement(it) && it.name === 'caption'));
      return this.#add(tableText(table, (nodes) => this.#inline.line(nodes)));
    }
    if (this.#nesting < MAX_NESTING) {
      if (LISTS.has(name) && !isListOfSections(block)) return this.#list(block);
      if (isAdmonition(block)) return this.#admonition(block);
      if (name === 'blockquote') return this.#quote(this.#nested(children).join('\n\n'));
    }
    const [outer, count] = [this.#link, this.blocks.length];
    if (name === 'a') this.#link = block;
    this.write(children);
    this.#link = outer;
    const term = name === 'dt' ? this.blocks[count] : undefined;
    if (term?.ids) term.isTerm = true;
  }

  #heading(heading: Element): void {
    const level = Number(heading.name[1]);
    const text = this.#inline.line(heading.children, this.#link).replace(/(?<= |^)#+$/, '\\$&');
    if (heading.length === 0) return this.#add(text);
    const [title, anchor] = [oneLine(textOf(heading).replace(CONTROLS, '')), anchorOf(heading, this.#inline.ids)];
    this.#add(`${'#'.repeat(level)} ${text}`, { level, title, anchor });
  }

  #quote(text: string): void {
    if (text !== '') this.#add(quoted(text));
  }

  #admonition(box: Element): void {
    const [kind, title] = [kindOf(box), titleOf(box)];
    const titleText = title && this.#inline.line([{ ...title, name: 'strong', hasBlock: false }]);
    const text = [titleText, ...this.#nested(box.children.filter((it) => it !== title))].filter(Boolean).join('\n\n');
    this.#quote(kind && text ? `[!${kind}]\n${text}` : text);
  }

  #list(list: Element): void {
    // A list that stands straight in a list belongs to the item before it.
    const items: Node[][] = [];
    for (const child of list.children) {
      if (
        isElement(child) &&
        (child.name === 'li' || find(child, named('li'))?.parent === child) &&
        !LISTS.has(child.name)
      )
        for (const item of child.name === 'li' ? [child] : child.children) items.push([item]);
      else (items.at(-1) ?? items[items.push([]) - 1]!).push(child);
    }
    const start = Number.parseInt(attribute(list, 'start') ?? '');
    let number = start >= 0 && start < 1e8 ? start : 1;
    let isLoose = false;
    const written = items.flatMap((nodes) => {
      const blocks = this.#nested(nodes);
      if (blocks.length === 0) return [];
      isLoose ||= blocks.slice(1).some((text) => !isList(text));
      const text = blocks.reduce((sum, block) => `${sum}${isList(block) ? '\n' : '\n\n'}${block}`);
      const sign = list.name === 'ol' ? `${number++}. ` : '- ';
      return sign + taskMark(nodes[0]!) + indented(text, ' '.repeat(sign.length));
    });
    this.#add(written.join(isLoose ? '\n\n' : '\n'));
  }
}

function taskMark(item: Node): string {
  const [box] = isElement(item) ? findAll(item, (it) => it.name === 'input' || LISTS.has(it.name)) : [];
  return box && attribute(box, 'type') === 'checkbox'
    ? attribute(box, 'checked') === undefined
      ? '[ ] '
      : '[x] '
    : '';
}

/** The tree has to be measured. */
export function blocksOf(root: Element, absolute: Absolute): Block[] {
  const writer = new BlockWriter(absolute);
  writer.write([root]);
  return writer.blocks;
}
