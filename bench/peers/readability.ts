// jsdom, Readability and turndown on one thread per core. Writes a Markdown file for each HTML file of a folder.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { requirePeer } from './install.js';

interface Job {
  folder: string;
  out: string;
  paths: string[];
  /** How many paths the threads have taken. */
  taken: Int32Array;
}

interface Turndown {
  use(plugin: unknown): Turndown;
  turndown(node: object): string;
}

async function convert({ folder, out, paths, taken }: Job): Promise<void> {
  const { JSDOM, VirtualConsole } = requirePeer('jsdom') as {
    JSDOM: new (html: string, options: object) => { window: { document: object; close(): void } };
    VirtualConsole: new () => object;
  };
  const { Readability } = requirePeer('@mozilla/readability') as {
    Readability: new (document: object, options: object) => { parse(): { content: object } | null };
  };
  const TurndownService = requirePeer('turndown') as new (options: object) => Turndown;
  const { gfm } = requirePeer('turndown-plugin-gfm') as { gfm: unknown };
  const service = new TurndownService({ headingStyle: 'atx', codeBlockStyle: 'fenced' }).use(gfm);

  const next = (): string | undefined => paths[Atomics.add(taken, 0, 1)];
  for (let path = next(); path !== undefined; path = next()) {
    // By default jsdom runs no scripts and fetches nothing.
    const { window } = new JSDOM(readFileSync(join(folder, path), 'utf8'), {
      url: `http://localhost/${path}`,
      virtualConsole: new VirtualConsole(),
    });
    // turndown is given the element, which spares it a second parse.
    const article = new Readability(window.document, { serializer: (element: object) => element }).parse();
    const file = join(out, path.replace(/\.html$/, '.md'));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, article ? service.turndown(article.content) : '');
    window.close();
    // A closed window is freed only once the event loop turns.
    await setImmediate();
  }
}

if (isMainThread) {
  const [folder, out] = process.argv.slice(2) as [string, string];
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.html'));
  const job: Job = { folder, out, paths, taken: new Int32Array(new SharedArrayBuffer(4)) };
  for (let core = 0; core < availableParallelism(); core++) new Worker(new URL(import.meta.url), { workerData: job });
} else await convert(workerData as Job);
