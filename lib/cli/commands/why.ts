import { gainInWords } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { withoutControls } from '../../core/printable.js';
import { finishedState } from '../../crawl/finished/finished-crawl.js';
import type { DomainExplanation, PageLink } from '../../products/audit/explanation.js';
import { type Reasons, reasonsFor } from '../../products/links/explain.js';
import { reading } from '../../store/open-state.js';
import type { CommandLine, Usage } from '../command-line.js';
import { settingsOf } from '../settings.js';
import { printData } from '../stdout.js';

const LINKS_SHOWN = 5;

export const usage: Usage = {
  operands: 'STATE URL|DOMAIN [options]',
  description:
    'Says how a page was reached and where its rank comes from, or which rule kept a URL out. A bare name means a domain and its front page.',
};

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', heading, ...lines.map((line) => `  ${line}`)] : [];
}

function sourceLines(sources: [name: string, share: number][], noun: string): string[] {
  const rest = 1 - sources.reduce((sum, [, share]) => sum + share, 0);
  const all =
    sources.length > 0
      ? [...sources, [`other ${noun}s, and the share that every ${noun} gets`, Math.max(rest, 0)] as const]
      : [];
  return section(
    'Its rank comes from:',
    all.map(([name, share]) => `${`${(share * 100).toFixed(1)}%`.padStart(6)}  ${name}`),
  );
}

function domainLines({ domain, verdict, sources }: DomainExplanation): string[] {
  return [
    domain,
    verdict,
    ...sourceLines(
      sources.map((it) => [it.domain, it.share]),
      'domain',
    ),
  ];
}

function linesOf({ url, title, verdict, chain, sources, linksIn, bestLink, domain }: Reasons): string[] {
  const linkLine = (link: PageLink): string => (link.text ? `${link.url}  "${link.text}"` : link.url);
  return [
    title ? `${url}  "${title}"` : url,
    verdict,
    ...section(
      'Shortest chain:',
      chain.map((link, at) => (at === 0 ? `${link.url}  (seed)` : `-> ${linkLine(link)}`)),
    ),
    ...sourceLines(
      sources.map((it) => [it.url, it.share]),
      'page',
    ),
    ...section('Linked from:', sources.length > 0 ? [] : linksIn.slice(0, LINKS_SHOWN).map(linkLine)),
    ...section(
      'The best link to add:',
      bestLink ? [`${gainInWords(bestLink.gain)}  "${bestLink.anchor}" on ${bestLink.source}`, bestLink.sentence] : [],
    ),
    ...(domain ? ['', ...domainLines(domain)] : []),
  ];
}

export async function run(line: CommandLine): Promise<number> {
  const [state = '', written = ''] = line.operands;
  if (line.operands.length !== 2)
    throw new InputError('why: expected a state and a URL, as in crawlrank why crawl.db example.com/a');
  const { settings, terminal } = settingsOf(line);
  const reasons = await reading(state, settings, async ({ store, options }) =>
    reasonsFor(written, await finishedState(store, options)),
  );
  terminal.endProgress();
  await printData(
    settings.json
      ? `${JSON.stringify(reasons, null, 2)}\n`
      : linesOf(reasons)
          .map((text) => `${withoutControls(text)}\n`)
          .join(''),
  );
  return 0;
}
