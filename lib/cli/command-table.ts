import type { CommandLine, Usage } from './command-line.js';

/** What a file of `commands/` exports. `run` resolves to the exit status. */
export interface Command {
  usage: Usage;
  run(line: CommandLine): Promise<number>;
}

interface Row {
  /** For the main help: its operands, and what it does. */
  help: [operands: string, summary: string];
  /** Only the code of the command that is named gets loaded. */
  load(): Promise<Command>;
}

/** By their first argument. Any other first argument starts a crawl. */
export const COMMANDS: Record<string, Row> = {
  check: { help: ['SEED|FOLDER...', 'find what is broken on a site'], load: () => import('./commands/check.js') },
  import: { help: ['FILE.warc[.gz]...', 'rank the pages in archives'], load: () => import('./commands/import.js') },
  rank: { help: ['[EDGES.csv]', 'rank any source,target list'], load: () => import('./commands/rank.js') },
  export: { help: ['STATE', 'write the files from a stored crawl'], load: () => import('./commands/export.js') },
  recrawl: { help: ['STATE', 'bring a stored crawl up to date'], load: () => import('./commands/recrawl.js') },
  diff: { help: ['OLD NEW', 'what changed between two states'], load: () => import('./commands/diff.js') },
  index: { help: ['STATE', 'build its search index'], load: () => import('./commands/index.js') },
  search: { help: ['STATE WORD...', 'search it'], load: () => import('./commands/search.js') },
  ask: { help: ['STATE QUESTION', 'the sections that answer it'], load: () => import('./commands/ask.js') },
  read: { help: ['URL[#SECTION]', 'print it as Markdown'], load: () => import('./commands/read.js') },
  why: { help: ['STATE URL', 'how a URL was reached, or why not'], load: () => import('./commands/why.js') },
  ui: { help: ['[STATE]', 'start and explore a crawl in a browser'], load: () => import('./commands/ui.js') },
  mcp: { help: ['[STATE...]', 'let an agent crawl and read sites'], load: () => import('./commands/mcp.js') },
  bench: { help: ['[URL]', 'measure a crawl, and say what limits it'], load: () => import('./commands/bench.js') },
  words: { help: ['CONFIG.json', 'count the words of a crawl'], load: () => import('./commands/words.js') },
};

/** The crawl, whose help also lists the other commands. */
export async function crawlCommand(): Promise<Command> {
  const { usage, run } = await import('./commands/crawl.js');
  const rows = Object.entries(COMMANDS).map(([name, { help }]) => [`${name} ${help[0]}`, help[1]]);
  const lines = [['SEED MAX_PAGES THREADS', '--scope all, --max-pages, --concurrency'], ...rows].map(
    ([call, summary]) => `  crawlrank ${call!.padEnd(26)}${summary}\n`,
  );
  const operands = `${usage.operands}\n       crawlrank ${Object.keys(COMMANDS).join('|')} ...`;
  const epilogue = `\nCommands, each with its own --help:\n${lines.join('')}${usage.epilogue}`;
  return { usage: { ...usage, operands, epilogue }, run };
}
