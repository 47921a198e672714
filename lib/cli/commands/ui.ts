import { once } from 'node:events';
import { InputError } from '../../core/input-error.js';
import { CrawlRunner } from '../../products/ui/crawl-runner.js';
import { serveUi } from '../../products/ui/server.js';
import { stampOf } from '../../store/open-state.js';
import { shownState } from '../../store/state-name.js';
import type { CommandLine, Usage } from '../command-line.js';
import { flagsOf, argumentsOf } from '../flags.js';
import { Interruption } from '../interruption.js';
import { settingsOf } from '../settings.js';
import { printData } from '../stdout.js';

export const usage: Usage = {
  operands: '[STATE] [options]',
  description:
    'Serves a local page to start, watch and explore a crawl, and prints its address. Flags other than --port and --log go to the crawls that it starts.',
};

export async function run(line: CommandLine): Promise<number> {
  if (line.operands.length > 1) throw new InputError('ui: expected one state at most');
  const [state] = line.operands;
  const { settings, terminal } = settingsOf(line);
  const runner = new CrawlRunner({
    state,
    flags: argumentsOf(
      flagsOf('ui').filter(({ name }) => name !== 'port' && name !== 'log'),
      line.given,
    ),
    options: { ignore: settings.ignore },
    announce: (path) => terminal.say(`Crawling into ${path}`),
  });
  if (state !== undefined && (await stampOf(state)) !== null) await runner.snapshotsAt(0)!.refresh();
  else if (state !== undefined)
    terminal.say(`${shownState(state)} does not exist yet. The first crawl will be kept there.`);

  const { url, close } = await serveUi(runner, settings.port ?? 0);
  const interruption = new Interruption(terminal, 'Stopping.');
  const stopped = once(interruption.signal, 'abort');
  // Closing the terminal must not leave a crawl behind.
  process.on('exit', () => void runner.stop()).on('SIGHUP', () => process.exit(129));
  await printData(`${url}\n`);
  terminal.say('Open that address in a browser. Ctrl-C ends the page.');
  await stopped;
  close();
  await runner.stop();
  return interruption.exitStatus ?? 0;
}
