// Reads the running text of the main content: the paragraphs, items and cells in which a link may stand.
import { CODE, PASSAGE_END, type PartName, type Prose } from '../../core/facts/prose.js';
import { withoutAnchor } from '../../core/url/names.js';
import { isCodeBlock } from './code-blocks.js';
import { attribute, type Element, find, isElement, isHeading, type Node, textOf, lengthOfText } from './elements.js';
import { CODE_TAGS } from './inline.js';
import { anchorOf } from './markdown.js';

/** Their text labels something. */
const LABELS = new Set(['dt', 'th', 'summary', 'caption', 'button', 'label', 'math', 'script', 'footnote-mark']);
/** With fewer characters outside links, a run of text is a label or a list of links. */
const SHORTEST_PASSAGE = 12;
const LONGEST_NAME = 120;

type Read = Pick<Prose, 'text' | 'spans' | 'lines' | 'links' | 'names'>;

class ProseReader {
  readonly read = {
    text: '',
    spans: [] as number[],
    lines: [] as number[],
    links: [] as string[],
    names: [] as PartName[],
  };
  readonly #resolve: (href: string) => string | null;
  readonly #places = new Map<string, number | null>();
  /** The ids since the last text, one of which a heading may go by. */
  #ids: string[] = [];
  #line = 0;

  constructor(resolve: (href: string) => string | null) {
    this.#resolve = resolve;
  }

  block(block: Element): void {
    const { name, children } = block;
    const id = attribute(block, 'id');
    if (id) this.#ids.push(id);
    if (isHeading(block) || name === 'dt') this.#addName(block);
    if (name === 'a' || isHeading(block) || LABELS.has(name) || isCodeBlock(block)) return this.#skip(block);
    this.#line = block.tag?.line ?? this.#line;
    let start = 0;
    for (let at = 0; at <= children.length; at++) {
      const child = children[at];
      if (child !== undefined && !(isElement(child) && child.hasBlock)) continue;
      if (at > start) this.#run(children, start, at);
      if (child !== undefined) this.block(child);
      start = at + 1;
    }
  }

  #addName(element: Element): void {
    if (element.length === 0 || element.length > LONGEST_NAME * 3) return;
    const inner = find(element, (it) => attribute(it, 'id') !== undefined);
    const anchor = anchorOf(element, inner ? [...this.#ids, attribute(inner, 'id')!] : this.#ids) ?? '';
    if (anchor || element.name !== 'dt')
      this.read.names.push([
        textOf(element).replace(/\s+/g, ' ').trim().slice(0, LONGEST_NAME),
        Number(element.name[1]) || 0,
        anchor,
      ]);
    this.#ids = [];
  }

  #placeOf(href: string): number | null {
    if (!this.#places.has(href)) {
      const url = this.#resolve(href);
      this.#places.set(href, url === null ? null : this.read.links.push(url) - 1);
    }
    return this.#places.get(href)!;
  }

  #skip(node: Node): void {
    if (!isElement(node)) return;
    if (node.name === 'a') {
      const href = attribute(node, 'href');
      if (href !== undefined) this.#placeOf(withoutAnchor(href));
      const id = attribute(node, 'id') ?? attribute(node, 'name');
      if (id && node.length === 0) this.#ids.push(id);
    } else if (node.linked > 0 || node.length === 0) for (const child of node.children) this.#skip(child);
  }

  #run(nodes: readonly Node[], start: number, end: number): void {
    let unlinked = 0;
    for (let at = start; at < end; at++) {
      const node = nodes[at]!;
      unlinked += isElement(node) ? node.length - node.linked : lengthOfText(node);
    }
    const { read } = this;
    if (unlinked >= SHORTEST_PASSAGE) read.lines.push(read.text.length, this.#line);
    for (let at = start; at < end; at++)
      if (unlinked >= SHORTEST_PASSAGE) this.#inline(nodes[at]!);
      else this.#skip(nodes[at]!);
    if (unlinked >= SHORTEST_PASSAGE) read.text += PASSAGE_END;
    if (unlinked > 0) this.#ids = [];
  }

  #inline(node: Node): void {
    const { read } = this;
    if (!isElement(node)) {
      read.text += node;
      for (let at = node.indexOf('\n'); at >= 0; at = node.indexOf('\n', at + 1)) this.#line++;
      return;
    }
    if (node.tag && node.tag.line !== this.#line) read.lines.push(read.text.length, (this.#line = node.tag.line));
    if (node.name === 'br' || LABELS.has(node.name)) {
      // No phrase may run across it.
      read.text += node.name === 'br' ? ' ' : '¦';
      return;
    }
    const isLink = node.name === 'a' && attribute(node, 'href') !== undefined;
    // A link that leads nowhere that we follow still cannot hold another.
    const kind = isLink
      ? (this.#placeOf(attribute(node, 'href')!) ?? read.links.push('') - 1)
      : CODE_TAGS.has(node.name)
        ? CODE
        : null;
    const span = kind === null ? 0 : read.spans.push(read.text.length, 0, kind);
    for (const child of node.children) this.#inline(child);
    if (kind !== null) read.spans[span - 2] = read.text.length;
  }
}

export function proseIn(root: Element, resolve: (href: string) => string | null): Read {
  const reader = new ProseReader(resolve);
  reader.block(root);
  const { text, spans, lines, links, names } = reader.read;
  return {
    text,
    spans: new Int32Array(spans),
    lines: new Int32Array(lines),
    links: links.join('\n'),
    names: JSON.stringify(names),
  };
}
