// Crawlee at its quickest: nothing on disk, no sessions, full concurrency from the start, and only new URLs given to its queue.
import { requirePeer } from './install.js';

interface Context {
  request: { url: string };
  $: (selector: string) => Iterable<{ attribs: { href: string } }>;
  addRequests: (urls: string[]) => Promise<unknown>;
}

const { CheerioCrawler, Configuration, log } = requirePeer('@crawlee/cheerio') as {
  CheerioCrawler: new (options: object, configuration: object) => { run(seeds: string[]): Promise<unknown> };
  Configuration: new (options: object) => object;
  log: { setLevel(level: number): void };
};

const seed = new URL(process.argv[2]!);
const seen = new Set([seed.href]);

function requestHandler({ request, $, addRequests }: Context): Promise<unknown> {
  const hrefs = new Set(Array.from($('a[href]'), ({ attribs }) => attribs.href.split('#')[0]!));
  const urls = [...hrefs].flatMap((href) => URL.parse(href, request.url)?.href ?? []);
  return addRequests(urls.filter((url) => url.startsWith(`${seed.origin}/`) && !seen.has(url) && seen.add(url)));
}

log.setLevel(0);
const options = {
  minConcurrency: 16,
  maxConcurrency: 16,
  maxRequestRetries: 0,
  useSessionPool: false,
  persistCookiesPerSession: false,
  requestHandler,
};
await new CheerioCrawler(options, new Configuration({ persistStorage: false })).run([seed.href]);
