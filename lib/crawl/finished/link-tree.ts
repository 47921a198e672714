import { targetsOf } from '../../graph/storage/digraph.js';
import type { FinishedCrawl } from './finished-crawl.js';

export const ROOT = -1;
/** No link leads from a seed to the page, which only a sitemap named. */
export const OUTSIDE_TREE = -2;
/** Deeper lines of `tree.txt` give their depth as a number, or a long chain would be mostly spaces. */
const MAX_INDENT = 64;

/** Each page's parent: of the pages one level up that link to it, the one whose URL sorts first. */
export function treeParents({ pageRanks: { graph }, seedTargets }: FinishedCrawl): Int32Array {
  const parents = new Int32Array(graph.names.length).fill(OUTSIDE_TREE);
  let level = seedTargets.map((url) => graph.names.indexOf(url)).filter((node) => node >= 0);
  for (const root of level) parents[root] = ROOT;
  while (level.length > 0) {
    const next: number[] = [];
    for (const node of level.sort((a, b) => a - b)) {
      for (const target of targetsOf(graph, node)) {
        if (parents[target] !== OUTSIDE_TREE) continue;
        parents[target] = node;
        next.push(target);
      }
    }
    level = next;
  }
  return parents;
}

interface TreeLine {
  url: string;
  title: string;
  depth: number;
}

/** The tree in reading order. It uses a stack of its own, since a chain can be deeper than the call stack. */
async function* treeLines(crawl: FinishedCrawl): AsyncGenerator<TreeLine[]> {
  const parents = treeParents(crawl);
  const { graph } = crawl.pageRanks;
  const stack = Array.from(parents.keys())
    .flatMap((node) => (parents[node] === ROOT ? [{ node, depth: 0 }] : []))
    .reverse();
  while (stack.length > 0) {
    const batch: typeof stack = [];
    while (batch.length < 256 && stack.length > 0) {
      const { node, depth } = stack.pop()!;
      batch.push({ node, depth });
      for (const child of targetsOf(graph, node).toReversed())
        if (parents[child] === node) stack.push({ node: child, depth: depth + 1 });
    }
    const rows = await crawl.store.rows(batch.map(({ node }) => graph.names.at(node)));
    yield rows.map(({ url, title }, at) => ({ url, title, depth: batch[at]!.depth }));
  }
}

export async function* treeJson(crawl: FinishedCrawl): AsyncGenerator<string> {
  let open = 0;
  yield '[';
  for await (const lines of treeLines(crawl)) {
    let text = '';
    for (const { url, title, depth } of lines) {
      if (open > depth) text += `${']}'.repeat(open - depth)},`;
      text += `\n{"url":${JSON.stringify(url)},"title":${JSON.stringify(title)},"children":[`;
      open = depth + 1;
    }
    yield text;
  }
  yield `${']}'.repeat(open)}\n]\n`;
}

export async function* treeText(crawl: FinishedCrawl): AsyncGenerator<string> {
  const indent = (depth: number): string =>
    '  '.repeat(Math.min(depth, MAX_INDENT)) + (depth > MAX_INDENT ? `[${depth}] ` : '');
  for await (const lines of treeLines(crawl)) {
    yield lines.map(({ url, title, depth }) => `${indent(depth)}${url}${title && `  ${title}`}\n`).join('');
  }
}
