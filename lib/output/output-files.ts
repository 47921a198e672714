const ALWAYS = ['crawled_pages.csv', 'pagerank_results.csv', 'pages.csv'] as const;

/** The files by their name in `--write`. Statistics come last, so that they can time the rest. */
export const EXTRA_OUTPUTS = {
  links: ['links.csv'],
  edges: ['domain_links.csv'],
  graphml: ['domains.graphml'],
  broken: ['broken_links.csv'],
  tree: ['tree.json', 'tree.txt'],
  report: ['report.html'],
  words: ['words.csv'],
  stats: ['stats.json'],
} as const;

export type ExtraOutput = keyof typeof EXTRA_OUTPUTS;
export type OutputFile = (typeof ALWAYS)[number] | (typeof EXTRA_OUTPUTS)[ExtraOutput][number];

export function outputFiles(extras: readonly ExtraOutput[]): OutputFile[] {
  const names = Object.keys(EXTRA_OUTPUTS) as ExtraOutput[];
  return [...ALWAYS, ...names.flatMap((name) => (extras.includes(name) ? EXTRA_OUTPUTS[name] : []))];
}
