import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { DEFAULT_WEB, type WebSettings } from './generated-web.js';
import type { Figures, Scenario } from './scenario.js';
import { broad, broadFiles, broadFleet } from './scenarios/broad.js';
import { largeReport, largeState, report, watching } from './scenarios/browser.js';
import { checkRace, checkScale } from './scenarios/check.js';
import { corpusScenario } from './scenarios/corpus.js';
import { fleet, fleetDistance, fleetJdk, fleetLatency, fleetScale } from './scenarios/fleet.js';
import { fuzz } from './scenarios/fuzz.js';
import { generated, scale } from './scenarios/generated.js';
import { longList, manyHosts } from './scenarios/hosts.js';
import { http2 } from './scenarios/http2.js';
import { longCrawl } from './scenarios/long-crawl.js';
import { markdownRace } from './scenarios/markdown.js';
import { order } from './scenarios/order.js';
import { outage } from './scenarios/outage.js';
import { rank, rankScale } from './scenarios/rank.js';
import { apps, renderAuto, renderMemory, renderRace } from './scenarios/render.js';
import { skimmer, unclosed } from './scenarios/skimmer.js';
import { STAGES, stagesScenario } from './scenarios/stages.js';
import { filter, kills, million, state } from './scenarios/state.js';
import { searching, words } from './scenarios/text.js';

const SCENARIOS = new Map<string, Scenario>([
  ['generated', generated],
  ['jdk', corpusScenario('jdk')],
  ['jdk-ten', corpusScenario('jdk', { copies: 10 })],
  ['jdk-https', corpusScenario('jdk', { transport: 'https' })],
  ['postgresql-doc', corpusScenario('postgresql')],
  ['peers', corpusScenario('jdk', { hasPeers: true })],
  ['check', checkRace],
  ['check-scale', checkScale],
  ['markdown', markdownRace],
  ['apps', apps],
  ['render', renderRace],
  ['render-auto', renderAuto],
  ['render-memory', renderMemory],
  ['http2', http2],
  ['order', order],
  ['scale', scale],
  ['state', state],
  ['jdk-state', corpusScenario('jdk', { flags: ['--state', 'crawl.db'] })],
  ['jdk-https-state', corpusScenario('jdk', { transport: 'https', flags: ['--state', 'crawl.db'] })],
  ['jdk-links', corpusScenario('jdk', { flags: ['--write', 'links,broken,report'] })],
  ['jdk-words', corpusScenario('jdk', { flags: ['--write', 'words'] })],
  ['million', million],
  ['long-crawl', longCrawl],
  ['kills', kills],
  ['outage', outage],
  ['broad', broad],
  ['broad-files', broadFiles],
  ['filter', filter],
  ['fleet', fleet],
  ['fleet-latency', fleetLatency],
  ['fleet-distance', fleetDistance],
  ['fleet-scale', fleetScale],
  ['fleet-jdk', fleetJdk],
  ['fleet-broad', broadFleet],
  ['words', words],
  ['search', searching],
  ['report', report],
  ['large-report', largeReport],
  ['watching', watching],
  ['large-state', largeState],
  ['hosts', manyHosts],
  ['seeds', longList],
  ['rank', rank],
  ['rank-scale', rankScale],
  ['skimmer', skimmer],
  ['unclosed', unclosed],
  ['fuzz', fuzz],
  ['stages', stagesScenario(STAGES)],
  ...STAGES.map((stage): [string, Scenario] => [stage, stagesScenario([stage])]),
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
  .argument('[scenario...]', [...SCENARIOS.keys()].join(', '), ['generated', 'jdk'])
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
    scenarios[name] = await SCENARIOS.get(name)!({ runs, web, baseline });
    console.log(`\n${name}\n${table(scenarios[name])}`);
  } catch (error) {
    console.error(`\n${name} failed: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
writeFileSync(json, `${JSON.stringify({ machine, runs, web, scenarios }, null, 2)}\n`);
console.log(`\nThe same as JSON: ${json}`);
