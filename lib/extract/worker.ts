import { isAppShell } from '../facts/app-shell.js';
import { FACTS } from '../facts/list.js';
import type { Needs } from '../records.js';
import { type KeptBody, keptHash } from '../store/kept-body.js';
import { BatchMemory } from './batch-memory.js';
import { type PageContent, PageParser, type PageSource } from './page-parser.js';
import type { Supplement } from './url-dictionary.js';

export type PageHead = Omit<PageSource, 'body'>;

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
}

export interface TaskResult {
  contents: (ReadContent | Unreadable)[];
  supplement: Supplement;
  elapsedMs: number;
}

const parser = new PageParser();

/** An app's shell is small, and has no more links than a notice about JavaScript. No other page is read twice. */
const MAX_SHELL_LINKS = 3;
const MAX_SHELL_BYTES = 2 ** 18;

function needsRendering(source: PageSource, { urlIds }: PageContent): boolean {
  if (urlIds.length > MAX_SHELL_LINKS || source.body.length > MAX_SHELL_BYTES || !source.body.includes('<script'))
    return false;
  return parser.read(source, { anchors: false, obeyNofollow: false }, [isAppShell]).facts[0] === true;
}

function contentOf(source: PageSource, { needs }: Task): TaskResult['contents'][number] {
  try {
    const content = parser.read(
      source,
      needs,
      needs.facts.map((name) => FACTS[name]),
    );
    if (!needs.routes && !source.isRendered && needsRendering(source, content))
      return { ...content, ...keptHash(source.body, needs), needsRendering: true };
    return needs.hashes ? Object.assign(content, keptHash(source.body, needs)) : content;
  } catch (error) {
    parser.reset();
    return { whyUnreadable: String(error) };
  }
}

export default function readPages(task: Task): TaskResult {
  const start = performance.now();
  const memory = new BatchMemory(task.buffer);
  const contents = task.heads.map(({ url, contentType, headers, isFile, isRendered }, at) => {
    memory.current = at;
    return contentOf({ url, contentType, headers, isFile, isRendered, body: memory.body(task.ends, at) }, task);
  });
  memory.current = -1;
  return { contents, supplement: parser.dictionary.supplement(), elapsedMs: performance.now() - start };
}
