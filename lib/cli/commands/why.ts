import { InputError } from '../../core/input-error.js';
import { isRendering } from '../../core/options/options.js';
import { withoutControls } from '../../core/printable.js';
import { notASeed, parseSeed, withRoute } from '../../core/url/seed.js';
import { finishedState } from '../../crawl/finished/finished-crawl.js';
import type { Explanation, PageLink } from '../../products/audit/explanation.js';
import { explain } from '../../products/audit/why.js';
import { reading } from '../../store/open-state.js';
import type { CommandLine, Usage } from '../command-line.js';
import { settingsOf } from '../settings.js';
import { printData } from '../stdout.js';

const LINKS_SHOWN = 5;

export const usage: Usage = {
  operands: 'STATE URL [options]',
  description: 'Says how a page was reached and where its rank comes from, or which rule kept a URL out.',
};

function linesOf({ url, title, verdict, chain, sources, linksIn }: Explanation): string[] {
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ['', heading, ...lines.map((line) => `  ${line}`)] : [];
  const linkLine = (link: PageLink): string => (link.text ? `${link.url}  "${link.text}"` : link.url);
  const percent = (share: number): string => `${(share * 100).toFixed(1)}%`.padStart(6);
  const rest = 1 - sources.reduce((sum, { share }) => sum + share, 0);
  const restLine =
    sources.length > 0 ? [`${percent(Math.max(rest, 0))}  other pages, and the share that every page gets`] : [];
  return [
    title ? `${url}  "${title}"` : url,
    verdict,
    ...section(
      'Shortest chain:',
      chain.map((link, at) => (at === 0 ? `${link.url}  (seed)` : `-> ${linkLine(link)}`)),
    ),
    ...section('Its rank comes from:', [
      ...sources.map((source) => `${percent(source.share)}  ${source.url}`),
      ...restLine,
    ]),
    ...section('Linked from:', sources.length > 0 ? [] : linksIn.slice(0, LINKS_SHOWN).map(linkLine)),
  ];
}

export async function run(line: CommandLine): Promise<number> {
  const [state = '', written = ''] = line.operands;
  if (line.operands.length !== 2)
    throw new InputError('why: expected a state and a URL, as in crawlrank why crawl.db example.com/a');
  const typed = parseSeed(written);
  if (!typed) throw new InputError(`why: ${notASeed(written)}`);
  const { settings, terminal } = settingsOf(line);
  const explanation = await reading(state, settings, async (opened) => {
    const seed = isRendering(opened.options) ? withRoute(typed) : typed;
    const place = await opened.store.placeOf(seed.url);
    const isHttp =
      seed.fallbackUrl !== null && (!place || place.hasFallenBack) && (await opened.store.placeOf(seed.fallbackUrl));
    return explain(isHttp ? seed.fallbackUrl! : seed.url, await finishedState(opened.store, opened.options));
  });
  terminal.endProgress();
  const lines = linesOf(explanation).map((text) => `${withoutControls(text)}\n`);
  await printData(lines.join(''));
  return 0;
}
