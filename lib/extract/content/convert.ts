import type { Content, FactOptions } from '../../core/facts/content.js';
import { requireNow } from '../../core/files/package-files.js';
import { listOf } from '../../core/options/rules.js';
import type { Tree } from '../parse/tree-builder.js';
import { attribute, closest, type Element, element, erase, find, measure, named, restored } from './elements.js';
import { markFootnotes } from './footnotes.js';
import type { Absolute } from './inline.js';
import { type MainContent, mainContent } from './main-content.js';
import { blocksOf } from './markdown.js';
import { proseIn } from './prose.js';
import { labelPanels } from './tabs.js';
import { eraseTemplate } from './template.js';

/** Its library takes a while to load, and most crawls have no selector. */
function matches(body: Element, selector: string): Element[] {
  return (requireNow('./extract/content/selectors.js') as typeof import('./selectors.js')).matches(body, selector);
}

/** Finds elements by id. Most pages never ask, so the ids are listed on the first call. */
function idFinder(root: Element): (id: string) => Element | undefined {
  let elements: Map<string, Element> | undefined;
  function note(it: Element): boolean {
    const id = attribute(it, 'id');
    if (id && !elements!.has(id)) elements!.set(id, it);
    return false;
  }
  return (id) => {
    if (!elements) {
      elements = new Map();
      find(root, note);
    }
    return elements.get(id);
  };
}

/** The measured main content of a page. It is made by changing the tree, so each tree has it made once. */
const found = new WeakMap<Tree, MainContent>();

function chosenContent(tree: Tree, { content, drop }: FactOptions): MainContent {
  const { body } = tree;
  const chosen = new Set(content === undefined ? [] : matches(body, content));
  if (listOf(drop).length > 0) matches(body, listOf(drop).join()).forEach(erase);
  const byId = idFinder(measure(body));
  if (labelPanels(body, byId) + markFootnotes(body, byId) > 0) measure(body);
  if (chosen.size === 0) return mainContent(tree);
  const parts = [...chosen].filter(({ parent }) => !closest(parent, (it) => chosen.has(it)));
  for (const part of parts) eraseTemplate(part, true);
  const boxes = parts.map((part) => element('div', [part]));
  return { root: measure(element('div', boxes)), isMarked: true };
}

function contentIn(tree: Tree, options: FactOptions): MainContent {
  if (!found.has(tree)) found.set(tree, chosenContent(tree, options));
  return found.get(tree)!;
}

/** A page that has any text gets some, even if all of it looks like a template. */
export function convert(tree: Tree, options: FactOptions, absolute: Absolute): Content {
  const { root, isMarked } = contentIn(tree, options);
  const isEmpty = root.length === 0 && !find(root, named('img')) && listOf(options.drop).length === 0;
  const blocks = blocksOf(isEmpty ? measure(restored(tree.body)) : root, absolute);
  return {
    blocks,
    canonical: (tree.canonical && absolute(tree.canonical)) || undefined,
    isMarked: isMarked || undefined,
  };
}

export function proseOf(tree: Tree, options: FactOptions, resolve: Absolute): ReturnType<typeof proseIn> {
  return proseIn(contentIn(tree, options).root, resolve);
}
