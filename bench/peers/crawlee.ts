// Crawlee at its quickest: nothing on disk, no sessions, and full concurrency from the start.
import { requirePeer } from './install.js';

interface Context {
  enqueueLinks: (options: object) => Promise<unknown>;
}

const { CheerioCrawler, Configuration, log } = requirePeer('@crawlee/cheerio') as {
  CheerioCrawler: new (options: object, configuration: object) => { run(seeds: string[]): Promise<unknown> };
  Configuration: new (options: object) => object;
  log: { setLevel(level: number): void };
};

log.setLevel(0);
const options = {
  minConcurrency: 16,
  maxConcurrency: 16,
  maxRequestRetries: 0,
  useSessionPool: false,
  persistCookiesPerSession: false,
  requestHandler: ({ enqueueLinks }: Context) => enqueueLinks({ strategy: 'same-origin' }),
};
await new CheerioCrawler(options, new Configuration({ persistStorage: false })).run([process.argv[2]!]);
