import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Fetches npm packages into a folder of their own, unless the last install that ended there had the same list. */
export function installPackages(folder: string, packages: readonly string[]): void {
  const [record, list] = [join(folder, 'installed'), packages.join('\n')];
  if (existsSync(record) && readFileSync(record, 'utf8') === list) return;
  mkdirSync(folder, { recursive: true });
  const args = ['install', '--prefix', folder, '--ignore-scripts', '--save-exact', ...packages];
  execFileSync('npm', args, { stdio: ['ignore', 2, 2] });
  writeFileSync(record, list);
}
