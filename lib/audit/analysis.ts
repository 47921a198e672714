import type { AnyOptions } from '../options/options.js';
import { treeParents } from '../results/link-tree.js';
import { rankState } from '../results/ranked-crawl.js';
import type { StateReader } from '../store/sql/reader.js';
import type { Opened } from '../store/stored-options.js';
import { LinkTargets } from './link-targets.js';
import type { Analysis } from './why.js';

export async function analysisOf({ store: state, options }: Opened<StateReader, AnyOptions>): Promise<Analysis> {
  const crawl = await rankState(state, options);
  return { state, options, crawl, targets: await LinkTargets.of(crawl), parents: treeParents(crawl) };
}
