import { fileURLToPath } from 'node:url';
import { type CORPORA, debianEnv, serveCorpus, type Transport, unpacked } from '../debian.js';
import {
  crawlFigures,
  expectCount,
  interleaved,
  measureCrawlrank,
  measureProgram,
  pagesWritten,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import { installPeers } from '../peers/install.js';
import type { Scenario } from '../scenario.js';

const WGET2_FLAGS = `-q -r -l 0 --max-threads=16 --delete-after --no-directories --no-robots --no-proxy --no-netrc
  --no-cookies --no-hsts --no-hpkp --no-ocsp --no-metalink --no-tcp-fastopen --max-redirect=0 --tries=1
  --ignore-tags=img,script,link,object,form`.split(/\s+/);
/** wget2 exits with 8 when a link is broken, as some in the corpora are. */
const WGET2_STATUSES = [0, 8];

const PEERS = ['spider-rs', 'crawlee'];

interface Variant {
  /** Adds a run of crawlrank with these. */
  flags?: string[];
  transport?: Transport;
  hasPeers?: boolean;
  copies?: number;
}

/** A real site from nginx, against wget2. Every run has to fetch each page that wget2's first run did. */
export function corpusScenario(
  name: keyof typeof CORPORA,
  { flags: variant = [], transport, hasPeers, copies }: Variant = {},
): Scenario {
  return ({ runs, baseline }) =>
    withScratch(async (cwd) => {
      if (hasPeers) installPeers();
      const site = await serveCorpus(name, cwd, transport, copies);
      const trusting = transport ? [`--ca-certificate=${site.certificate}`, '--compression=gzip'] : [];
      const launch = { cwd, env: transport && { NODE_EXTRA_CA_CERTS: site.certificate } };
      const wget2 = (): Promise<Usage> =>
        measureProgram(unpacked('usr/bin/time'), [unpacked('usr/bin/wget2'), ...WGET2_FLAGS, ...trusting, site.seed], {
          cwd,
          env: debianEnv(),
          statuses: WGET2_STATUSES,
        });
      try {
        // This run also warms the page cache.
        await wget2();
        const expected = await site.takeServedPages();
        if (expected.size < 2) throw new Error('wget2 could not crawl the corpus');
        const checked = (who: string, run: () => Promise<Usage>) => async (): Promise<Usage> => {
          const usage = await run();
          const served = await site.takeServedPages();
          expectCount(`pages served to ${who}`, [...expected].filter((page) => served.has(page)).length, expected.size);
          if (who !== 'wget2' && !PEERS.includes(who))
            expectCount(`pages written by ${who}`, await pagesWritten(cwd), served.size);
          return usage;
        };
        const contenders = new Map([
          ['wget2', wget2],
          ['crawlrank', () => measureCrawlrank([site.seed, ...site.flags], launch)],
        ]);
        if (variant.length > 0) {
          contenders.set(variant[0]!, () => measureCrawlrank([site.seed, ...site.flags, ...variant], launch));
        }
        if (baseline) contenders.set('baseline', () => measureCrawlrank([site.seed, ...site.flags], launch, baseline));
        for (const peer of hasPeers ? PEERS : []) {
          const script = fileURLToPath(new URL(`../peers/${peer}.js`, import.meta.url));
          contenders.set(peer, () =>
            measureProgram(unpacked('usr/bin/time'), [process.execPath, script, site.seed], launch),
          );
        }
        const results = await interleaved(
          runs,
          [...contenders].map(([who, run]) => checked(who, run)),
        );
        return [...contenders.keys()].map((who, at) => ({
          ...crawlFigures(who, expected.size, results[at]!),
          ratioToWget2: speedRatio(results[at]!, results[0]!),
          ratioToPlain: speedRatio(results[at]!, results[1]!),
        }));
      } finally {
        site.stop();
      }
    });
}
