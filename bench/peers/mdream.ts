// @mdream/js on one thread. Writes a Markdown file for each HTML file of a folder.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { requirePeer } from './install.js';

const { htmlToMarkdown } = requirePeer('@mdream/js') as { htmlToMarkdown: (html: string, options: object) => string };
const [folder, out] = process.argv.slice(2) as [string, string];

for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((it) => it.endsWith('.html'))) {
  const file = join(out, path.replace(/\.html$/, '.md'));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, htmlToMarkdown(readFileSync(join(folder, path), 'utf8'), { origin: 'http://localhost' }));
}
