import { createRequire } from 'node:module';
import { join } from 'node:path';
import { FOLDER } from '../debian.js';
import { installPackages } from '../packages.js';

const PEERS = join(FOLDER, 'peers');
const PACKAGES = [
  '@crawlee/cheerio@3.18.1',
  '@crawlee/playwright@3.18.1',
  'playwright@1.66.1',
  '@spider-rs/spider-rs@0.0.157',
  '@mdream/js@1.7.2',
];

/** The other crawlers are no dependencies of the project. They are fetched on first use, to lie beside the corpora. */
export function installPeers(): void {
  installPackages(PEERS, PACKAGES);
}

export const requirePeer = createRequire(join(PEERS, 'package.json'));
