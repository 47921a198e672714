// spider-rs at its quickest: it gathers links, and no page crosses into JavaScript. It chooses its own concurrency.
import { requirePeer } from './install.js';

interface Website {
  withRespectRobotsTxt(respects: boolean): Website;
  withDepth(depth: number): Website;
  build(): Website;
  crawl(): Promise<void>;
}

const { Website } = requirePeer('@spider-rs/spider-rs') as { Website: new (url: string) => Website };

await new Website(process.argv[2]!).withRespectRobotsTxt(false).withDepth(0).build().crawl();
