import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { FOLDER } from '../debian.js';

const PEERS = join(FOLDER, 'peers');
const PACKAGES = ['@crawlee/cheerio@3.18.1', '@spider-rs/spider-rs@0.0.157'];

/** The other crawlers are no dependencies of the project. They are fetched on first use, to lie beside the corpora. */
export function installPeers(): void {
  if (existsSync(join(PEERS, 'package-lock.json'))) return;
  mkdirSync(PEERS, { recursive: true });
  execFileSync('npm', ['install', '--prefix', PEERS, '--ignore-scripts', ...PACKAGES], { stdio: ['ignore', 2, 2] });
}

export const requirePeer = createRequire(join(PEERS, 'package.json'));
