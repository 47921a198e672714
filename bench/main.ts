import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { DEFAULT_WEB, type WebSettings } from '../lib/products/bench/generated-web.js';
import type { Figures, Scenario } from './scenario.js';
import { broad, broadFiles, broadFleet } from './scenarios/broad.js';
import { largeReport, largeState, report, watching } from './scenarios/browser.js';
import { checkRace, checkScale } from './scenarios/check.js';
import { corpusScenario } from './scenarios/corpus.js';
import { fleet, fleetDistance, fleetJdk, fleetLatency, fleetScale } from './scenarios/fleet.js';
import { fuzz } from './scenarios/fuzz.js';
import { auditScale, generated, scale } from './scenarios/generated.js';
import { longList, manyHosts } from './scenarios/hosts.js';
import { longCrawl } from './scenarios/long-crawl.js';
import { markdownRace, questions } from './scenarios/markdown.js';
import { order } from './scenarios/order.js';
import { outage } from './scenarios/outage.js';
import { rank, rankScale } from './scenarios/rank.js';
import { apps, renderAuto, renderMemory, renderRace } from './scenarios/render.js';
import { skimmer, unclosed } from './scenarios/skimmer.js';
import { STAGES, stagesScenario } from './scenarios/stages.js';
import { kills, million, state } from './scenarios/state.js';
import { heldOutLinks, suggestionsScale } from './scenarios/suggestions.js';
import { searching, words } from './scenarios/text.js';
import { tlsSites } from './scenarios/tls.js';

type Described = [run: Scenario, description: string];

const SCENARIOS = new Map<string, Described>([
  ['generated', [generated, 'a plain crawl of the generated web']],
  ['jdk', [corpusScenario('jdk'), "the JDK's docs from nginx, against wget2"]],
  ['jdk-ten', [corpusScenario('jdk', { copies: 10 }), 'the same under ten folders']],
  ['jdk-https', [corpusScenario('jdk', { transport: 'https' }), 'the same over TLS, gzipped']],
  ['postgresql-doc', [corpusScenario('postgresql'), 'the PostgreSQL manual, against wget2']],
  ['peers', [corpusScenario('jdk', { hasPeers: true }), "the JDK's docs, against spider-rs and Crawlee too"]],
  ['check', [checkRace, "the JDK's folder, against lychee"]],
  ['check-scale', [checkScale, 'ten copies of that folder']],
  ['markdown', [markdownRace, "Python's docs as Markdown, against @mdream/js"]],
  ['ask', [questions, 'how many of 40 questions on two manuals get the right page']],
  ['suggestions', [heldOutLinks, 'how many links come back that were taken out of three manuals']],
  [
    'suggestions-scale',
    [suggestionsScale, "suggestions for the JDK's folder, against --write words, and for ten copies"],
  ],
  ['apps', [apps, 'whether docsify, React and Vue sites give every route']],
  ['render', [renderRace, 'a React site, against Crawlee']],
  ['render-auto', [renderAuto, 'what --render auto costs a site that needs no browser']],
  ['render-memory', [renderMemory, 'memory over 2,000 rendered routes']],
  ['order', [order, 'how many of the best pages a small budget gets']],
  ['audit-scale', [auditScale, 'the memory of an audit of 200,000 small pages']],
  ['scale', [scale, 'the generated web at ten times its size']],
  ['state', [state, 'the generated web with and without --state']],
  ['jdk-state', [corpusScenario('jdk', { flags: ['--state', 'crawl.db'] }), "the JDK's docs with --state"]],
  [
    'jdk-https-state',
    [corpusScenario('jdk', { transport: 'https', flags: ['--state', 'crawl.db'] }), 'the same over TLS'],
  ],
  [
    'jdk-links',
    [
      corpusScenario('jdk', { flags: ['--write', 'links,broken,report'] }),
      "the JDK's docs with links.csv, broken links and the report",
    ],
  ],
  ['jdk-words', [corpusScenario('jdk', { flags: ['--write', 'words'] }), "the JDK's docs with words.csv"]],
  ['million', [million, 'a million pages with --state']],
  ['long-crawl', [longCrawl, 'one crawl of --pages with a state, by tenths']],
  ['kills', [kills, 'whether kills and resumes lose anything']],
  ['outage', [outage, 'whether a server that stops for a minute costs pages']],
  ['broad', [broad, 'two million waiting hosts, a kill and a resume']],
  ['broad-files', [broadFiles, 'the files of a crawl that has seen a million domains']],
  ['fleet', [fleet, 'one worker and three on PostgreSQL']],
  ['fleet-latency', [fleetLatency, 'the same with slow hosts']],
  ['fleet-distance', [fleetDistance, 'one worker and six, far from their database']],
  ['fleet-scale', [fleetScale, '50,000 pages and 500,000 on PostgreSQL']],
  ['fleet-jdk', [fleetJdk, "the JDK's docs on PostgreSQL"]],
  ['fleet-broad', [broadFleet, 'what a waiting URL takes in PostgreSQL']],
  ['words', [words, 'word counts, against those of full parse5 trees']],
  ['search', [searching, "indexing the JDK's docs, and finding classes in them"]],
  ['report', [report, "the report's size and speed in Chromium"]],
  ['large-report', [largeReport, 'the same for an audit of 100,000 pages']],
  ['watching', [watching, 'what the open local page costs a crawl']],
  ['large-state', [largeState, 'the local page on 200,000 pages']],
  ['tls-sites', [tlsSites, '5,000 sites over TLS from stdin, against wget2']],
  ['hosts', [manyHosts, 'a polite crawl of 20,000 sites']],
  ['seeds', [longList, 'the time to the first request, with a million seeds']],
  ['rank', [rank, 'ten million edges, against igraph']],
  ['rank-scale', [rankScale, '200 million edges in 2 GB']],
  ['skimmer', [skimmer, 'the fast path against parse5, on every page of the corpora']],
  ['unclosed', [unclosed, 'whether unclosed markup is read in linear time']],
  ['fuzz', [fuzz, 'every parser, for a minute a run']],
  ['stages', [stagesScenario(STAGES), 'each stage alone, in one process']],
  ...STAGES.map((stage): [string, Described] => [stage, [stagesScenario([stage]), 'that stage alone']]),
]);

function numberFrom(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a number from ${least}${most < Infinity ? ` to ${most}` : ' up'}.`);
  };
}

function rounded(value: string | number): string | number {
  if (typeof value === 'string') return value;
  return value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
}

function table(rows: Figures[]): string {
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => String(rounded(row[column] ?? ''))))];
  const widths = columns.map((_, at) => Math.max(...lines.map((cells) => cells[at]!.length)));
  const padded = (cell: string, at: number): string =>
    at === 0 ? cell.padEnd(widths[at]!) : cell.padStart(widths[at]!);
  return lines.map((cells) => cells.map(padded).join('  ')).join('\n');
}

const command = new Command('npm run bench --')
  .argument('[scenario...]', 'from the list below', ['generated', 'stages'])
  .addHelpText(
    'after',
    `\nScenarios:${Array.from(SCENARIOS, ([name, [, text]]) => `\n  ${name.padEnd(19)}${text}`).join('')}`,
  )
  .option('--runs <n>', 'rounds to take the median of', numberFrom(1), 5)
  .option('--json <file>', 'where the figures go as JSON', join(tmpdir(), 'crawlrank-bench.json'))
  .option('--baseline <file>', "another build's dist/bin/crawlrank.js, to run beside this one", (path) => resolve(path))
  .optionsGroup('The generated web:')
  .option('--seed <n>', 'picks the links', numberFrom(0), DEFAULT_WEB.seed)
  .option('--pages <n>', 'in all', numberFrom(1), DEFAULT_WEB.pages)
  .option('--hosts <n>', 'that share the pages', numberFrom(1), DEFAULT_WEB.hosts)
  .option('--page-bytes <n>', 'size of a page', numberFrom(0), DEFAULT_WEB.pageBytes)
  .option('--links <n>', 'on each page', numberFrom(2), DEFAULT_WEB.links)
  .option('--min-latency-ms <n>', 'shortest wait for an answer', numberFrom(0), DEFAULT_WEB.minLatencyMs)
  .option('--max-latency-ms <n>', 'longest wait for an answer', numberFrom(0), DEFAULT_WEB.maxLatencyMs)
  .option('--errors <share>', 'of pages that answer 404', numberFrom(0, 0.5), DEFAULT_WEB.errors)
  .parse();

const { runs, json, baseline, ...web } = command.opts<
  WebSettings & { runs: number; json: string; baseline?: string }
>();
const names = command.processedArgs[0] as string[];
const unknown = names.find((name) => !SCENARIOS.has(name));
if (unknown) command.error(`error: unknown scenario '${unknown}'; choose from ${[...SCENARIOS.keys()].join(', ')}`);

const machine = { cpu: cpus()[0]?.model, cores: availableParallelism(), node: process.version };
const scenarios: Record<string, Figures[]> = {};
for (const name of names) {
  try {
    scenarios[name] = await SCENARIOS.get(name)![0]({ runs, web, baseline });
    console.log(`\n${name}\n${table(scenarios[name])}`);
  } catch (error) {
    console.error(`\n${name} failed: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
writeFileSync(json, `${JSON.stringify({ machine, runs, web, scenarios }, null, 2)}\n`);
console.log(`\nThe same as JSON: ${json}`);
