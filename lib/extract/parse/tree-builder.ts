// Builds a page's tree from the tags that the readers report, so that a page is parsed once for its links and its content.
// It implies the end tags that pages leave out, as a browser does. It does not reopen formatting that a block has cut off.
import { BLOCK_EDGE, type Collector, type Fact, type Tag } from '../facts/fact.js';

export interface Element {
  name: string;
  /** Null for one that the page does not spell out. */
  tag: Tag | null;
  classes: string;
  parent: Element | null;
  children: Node[];
  /** About how many letters its text has, and how many of them are in links. `measure` sets both. */
  length: number;
  linked: number;
  /** It is a block or holds one. `measure` sets that too. */
  hasBlock: boolean;
  /** What it was before `erase`. */
  erased: Element | null;
}

export type Node = Element | string;

export interface Tree {
  body: Element;
  /** The `content` of its `meta` tags, by name or property. */
  meta: Map<string, string>;
  canonical?: string;
  lang?: string;
  /** The `@type`s that its JSON-LD names. */
  types: string[];
}

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Everything that reads a tree recurses. Browsers stop nesting at about twice this. */
const MAX_DEPTH = 200;
const IGNORED = names('html head body base link meta title style noscript iframe noframes noembed col colgroup');
const VOID = names('area br embed hr img input param source track wbr');
const HEADINGS = names('h1 h2 h3 h4 h5 h6');
const ENDS_PARAGRAPH =
  names(`address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption
  figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre search section summary table ul xmp`);
/** No end tag reaches out of these, but those of a table's parts. */
const SCOPES = names('table td th caption object');
const TABLE = names('table');
const TABLE_PARTS = names('table caption thead tbody tfoot tr td th');
const LIST_SCOPES = names('table td th caption ul ol menu dl');
const [CELLS, ROW_GROUPS] = [names('td th caption'), names('thead tbody tfoot')];
/** For a start tag: the open elements that it ends, and those past which it does not look. */
const IMPLIED_ENDS = new Map<string, [ended: Set<string>, scopes: Set<string>]>([
  ['li', [names('li'), LIST_SCOPES]],
  ...['dt', 'dd'].map((name) => [name, [names('dt dd'), LIST_SCOPES]] as [string, [Set<string>, Set<string>]]),
  ...['td', 'th'].map((name) => [name, [CELLS, TABLE]] as [string, [Set<string>, Set<string>]]),
  ['tr', [names('tr caption'), TABLE]],
  ...[...ROW_GROUPS].map(
    (name) => [name, [names('thead tbody tfoot caption'), TABLE]] as [string, [Set<string>, Set<string>]],
  ),
  ['option', [names('option'), SCOPES]],
]);
const FORMATTING = names('a b big code em font i nobr s small strike strong tt u');

export function element(name: string, children: Node[] = [], tag: Tag | null = null): Element {
  const classes = tag?.attribute('class') ?? '';
  return { name, tag, classes, parent: null, children, length: 0, linked: 0, hasBlock: false, erased: null };
}

class TreeBuilder implements Collector<Tree> {
  readonly isListening = true;
  readonly #tree: Tree = { body: element('body'), meta: new Map(), types: [] };
  readonly #open = [this.#tree.body];
  /** How many elements of each name are open, so that most tags need no search. */
  readonly #counts = new Map<string, number>();

  startTag(tag: Tag): void {
    const { name } = tag;
    if (tag.isInNoscript) return;
    if (name === 'html') this.#tree.lang ??= tag.attribute('lang') ?? tag.attribute('xml:lang');
    if (name === 'meta') this.#addMeta(tag);
    if (name === 'link' && /^canonical$/i.test(tag.attribute('rel') ?? ''))
      this.#tree.canonical ??= tag.attribute('href');
    if (IGNORED.has(name)) return;
    if (name !== 'span') this.#implyTags(name);
    const isForeign = name === 'svg' || this.#counts.get('svg') || this.#counts.get('math');
    this.#add(element(name, [], tag), VOID.has(name) || (tag.isSelfClosing && Boolean(isForeign)));
  }

  endTag(name: string): void {
    const open = this.#open;
    if (open.at(-1)!.name === name && open.length > 1) return this.#closeFrom(open.length - 1);
    if (HEADINGS.has(name)) return this.#end(HEADINGS, SCOPES);
    if (!this.#counts.get(name)) return;
    const at = this.#find(new Set([name]), TABLE_PARTS.has(name) ? TABLE : SCOPES);
    if (at < 0) return;
    const block =
      ENDS_PARAGRAPH.has(name) || TABLE_PARTS.has(name)
        ? -1
        : open.findIndex((it, place) => place > at && ENDS_PARAGRAPH.has(it.name));
    if (block < 0) this.#closeFrom(at);
    else if (FORMATTING.has(name)) this.#moveOut(block, at);
  }

  text(text: string, isInNoscript: boolean): void {
    if (text === BLOCK_EDGE || isInNoscript) return;
    const { children } = this.#open.at(-1)!;
    const last = children.length - 1;
    if (last >= 0 && typeof children[last] === 'string') children[last] += text;
    else children.push(text);
  }

  rawText = (text: string, tag: Tag): void => {
    if (!/json/i.test(tag.attribute('type')!)) this.text(text, tag.isInNoscript);
    else for (const [, type] of text.matchAll(/"@type"\s*:[\s[]*"(\w+)/g)) this.#tree.types.push(type!);
  };

  value(): Tree {
    return this.#tree;
  }

  #addMeta(tag: Tag): void {
    const key = (tag.attribute('property') ?? tag.attribute('name') ?? tag.attribute('http-equiv') ?? '').toLowerCase();
    const { meta } = this.#tree;
    meta.set(key, [meta.get(key) ?? [], tag.attribute('content') ?? ''].flat().join());
  }

  #implyTags(name: string): void {
    const implied = IMPLIED_ENDS.get(name);
    if (implied) this.#end(...implied);
    if (name === 'a' || (ENDS_PARAGRAPH.has(name) && this.#counts.get('p'))) this.endTag(name === 'a' ? 'a' : 'p');
    if (HEADINGS.has(name) && HEADINGS.has(this.#open.at(-1)!.name)) this.#closeFrom(this.#open.length - 1);
    const isCell = name === 'td' || name === 'th';
    if ((isCell || name === 'tr') && this.#open.at(-1)!.name === 'table') this.#add(element('tbody'), false);
    if (isCell && ROW_GROUPS.has(this.#open.at(-1)!.name)) this.#add(element('tr'), false);
  }

  #add(child: Element, isEmpty: boolean): void {
    if (this.#open.length > MAX_DEPTH) this.#closeFrom(MAX_DEPTH);
    child.parent = this.#open.at(-1)!;
    child.parent.children.push(child);
    if (isEmpty) return;
    this.#open.push(child);
    this.#counts.set(child.name, (this.#counts.get(child.name) ?? 0) + 1);
  }

  #find(wanted: Set<string>, scopes: Set<string>): number {
    const at = this.#open.findLastIndex(({ name }) => wanted.has(name) || scopes.has(name));
    return at > 0 && wanted.has(this.#open[at]!.name) ? at : -1;
  }

  #end(wanted: Set<string>, scopes: Set<string>): void {
    const at = this.#find(wanted, scopes);
    if (at > 0) this.#closeFrom(at);
  }

  #closeFrom(at: number): void {
    while (this.#open.length > at) {
      const { name } = this.#open.pop()!;
      this.#counts.set(name, this.#counts.get(name)! - 1);
    }
  }

  /** In `<a><div>one</a>two`, the block goes on and the link does not. */
  #moveOut(block: number, formatting: number): void {
    const inside = this.#open.splice(block);
    inside[0]!.parent!.children.pop();
    this.#closeFrom(formatting);
    (inside[0]!.parent = this.#open.at(-1)!).children.push(inside[0]!);
    this.#open.push(...inside);
  }
}

/** The parser adds this for the facts that say `readsTree`. Of scripts it keeps only formulas. */
export const tree: Fact<Tree> = {
  tags: { script: { type: ['math/tex', 'ld+json'] } },
  collector: () => new TreeBuilder(),
};
