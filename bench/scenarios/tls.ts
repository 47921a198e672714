import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DEFAULT_WEB, GeneratedWeb } from '../../lib/products/bench/generated-web.js';
import { certified, debianEnv, startNginx, unpacked } from '../debian.js';
import {
  crawlFigures,
  expectCount,
  interleaved,
  measureCrawlrank,
  measureProgram,
  speedRatio,
  type Usage,
  withScratch,
} from '../measure.js';
import type { Scenario } from '../scenario.js';
import { freePort } from '../site.js';

const SITES = 5000;
const WGET2_FLAGS =
  '-q --max-threads=64 -r -l 1 --delete-after --no-check-certificate --no-ocsp --no-hsts --no-hpkp --no-http2 --no-tcp-fastopen --compression=gzip -i seeds.txt';

/** A list of sites, each with robots.txt and one gzipped page over a TLS connection of its own, against wget2. */
export const tlsSites: Scenario = ({ runs, baseline }) =>
  withScratch(async (cwd) => {
    const port = await freePort();
    const page = new GeneratedWeb(DEFAULT_WEB, 80).html(1);
    writeFileSync(join(cwd, 'index.html'), page);
    writeFileSync(join(cwd, 'index.html.gz'), gzipSync(page));
    writeFileSync(join(cwd, 'robots.txt'), 'User-agent: *\nDisallow: /private\n');
    const seeds = Array.from(
      { length: SITES },
      (_, at) => `https://127.1.${Math.floor(at / 250)}.${(at % 250) + 1}:${port}/\n`,
    );
    writeFileSync(join(cwd, 'seeds.txt'), seeds.join(''));
    // Only a socket on every address takes all of 127.0.0.0/8.
    const nginx = await startNginx(
      cwd,
      port,
      `listen ${port} ssl backlog=4096; allow 127.0.0.0/8; deny all; ${certified(cwd)} root ${cwd};`,
    );
    // A system's own settings may prefer a curve that takes twice as long.
    const env = { OPENSSL_CONF: '/dev/null' };
    const checked = (who: string, run: () => Promise<Usage>) => async (): Promise<Usage> => {
      const usage = await run();
      expectCount(
        `pages served to ${who}`,
        (await nginx.takeLog()).match(/^200 OK \S+ \/index.html$/gm)?.length ?? 0,
        SITES,
      );
      return usage;
    };
    const flags = ['--max-depth', '0', '--insecure', '--private-addresses', 'allow'];
    const ours = (script?: string) => (): Promise<Usage> =>
      measureCrawlrank(flags, { cwd, env, stdin: join(cwd, 'seeds.txt') }, script);
    const wget2 = [unpacked('usr/bin/wget2'), ...WGET2_FLAGS.split(' ')];
    const contenders = Object.entries({
      wget2: () => measureProgram(unpacked('usr/bin/time'), wget2, { cwd, env: { ...debianEnv(), ...env } }),
      crawlrank: ours(),
      ...(baseline && { baseline: ours(baseline) }),
    });
    try {
      const results = await interleaved(
        runs,
        contenders.map(([who, run]) => checked(who, run)),
      );
      return contenders.map(([who], at) => ({
        ...crawlFigures(who, SITES, results[at]!),
        ratioToWget2: speedRatio(results[at]!, results[0]!),
      }));
    } finally {
      nginx.stop();
    }
  });
