import type { Needs, Sketch } from '../core/records.js';
import { type KeptBody, keptHash } from '../store/kept-body.js';
import { BatchMemory } from './batch-memory.js';
import { isAppShell } from './facts/app-shell.js';
import type { Fact } from './facts/fact.js';
import { FACTS, hasDispensable } from './facts/list.js';
import { sketch } from './facts/sketch.js';
import { type PageContent, PageParser, type PageSource } from './page-parser.js';
import type { Delta } from './url-dictionary.js';

export interface PageHead extends Omit<PageSource, 'body'> {
  /** Why an earlier try failed. The page is now read without its dispensable facts. */
  whyUnconverted?: string;
  wantsSketch?: boolean;
}

export interface Task {
  heads: PageHead[];
  /** A `BatchMemory`, and where each body ends in it. */
  buffer: SharedArrayBuffer;
  ends: number[];
  needs: Needs;
}

export interface Unreadable {
  whyUnreadable: string;
}

export interface ReadContent extends PageContent, KeptBody {
  needsRendering?: boolean;
  sketch?: Sketch;
  whyUnconverted?: string;
}

export interface TaskResult {
  contents: (ReadContent | Unreadable)[];
  delta: Delta;
  elapsedMs: number;
}

const parser = new PageParser();
const BARE = { anchors: false, obeyNofollow: false };

/** An app's shell is small, and has no more links than a notice about JavaScript. No other page is read twice. */
const MAX_SHELL_LINKS = 3;
const MAX_SHELL_BYTES = 2 ** 18;

function needsRendering(source: PageSource, { urlIds }: PageContent): boolean {
  if (urlIds.length > MAX_SHELL_LINKS || source.body.length > MAX_SHELL_BYTES || !source.body.includes('<script'))
    return false;
  return parser.read(source, BARE, [isAppShell]).facts[0] === true;
}

const SKIPPED: Fact<undefined> = { tags: {}, collector: () => ({ value: () => undefined }) };

function contentOf(
  source: PageSource,
  needs: Needs,
  { whyUnconverted, wantsSketch }: PageHead,
): TaskResult['contents'][number] {
  try {
    const facts = needs.facts.map((name) => (whyUnconverted && FACTS[name].isDispensable ? SKIPPED : FACTS[name]));
    const content: ReadContent = parser.read(source, needs, facts);
    if (whyUnconverted) content.whyUnconverted = whyUnconverted;
    if (wantsSketch) content.sketch = parser.read(source, BARE, [sketch]).facts[0] as Sketch;
    if (!needs.routes && !source.isRendered && needsRendering(source, content)) content.needsRendering = true;
    return needs.hashes ? Object.assign(content, keptHash(source.body, needs)) : content;
  } catch (error) {
    parser.reset();
    const mayTryAgain = !whyUnconverted && hasDispensable(needs.facts);
    return mayTryAgain
      ? contentOf(source, needs, { ...source, wantsSketch, whyUnconverted: String(error) })
      : { whyUnreadable: String(error) };
  }
}

export default function readPages({ heads, buffer, ends, needs }: Task): TaskResult {
  for (const name of needs.facts) FACTS[name].load?.();
  const start = performance.now();
  const memory = new BatchMemory(buffer);
  const contents = heads.map((head, at) => {
    const { url, contentType, headers, isFile, isRendered } = head;
    memory.current = at;
    const source = { url, contentType, headers, isFile, isRendered, body: memory.body(ends, at) };
    return contentOf(source, needs, head);
  });
  memory.current = -1;
  return { contents, delta: parser.dictionary.delta(), elapsedMs: performance.now() - start };
}
