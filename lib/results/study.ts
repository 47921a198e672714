import type { AnyOptions } from '../option-rules.js';
import type { StateReader } from '../store/sql/reader.js';
import type { Opened } from '../store/stored-options.js';
import { Audit } from './audit.js';
import { treeParents } from './link-tree.js';
import { rankCrawl, storedGraph } from './ranked-crawl.js';
import type { Study } from './why.js';

export async function studyOf({ store: state, options }: Opened<StateReader, AnyOptions>): Promise<Study> {
  const crawl = await rankCrawl(await storedGraph(state), state, options);
  return { state, options, crawl, audit: await Audit.of(crawl), parents: treeParents(crawl) };
}
