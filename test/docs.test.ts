import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { CRAWL_FLAGS } from '../lib/cli/flags.js';
import { BIN, ROOT, scratch, start } from './support/run.js';
import { linking, serve } from './support/server.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');

/** The commands that crawl, and the scripts, of a page. */
function examples(name) {
  const blocks = [...read(name).matchAll(/^```(sh|js)\n([^]*?)^```/gm)].map(([, language, code]) => ({
    language,
    code,
  }));
  return blocks.filter(({ language, code }) => language === 'js' || code.includes('npx crawlrank'));
}

for (const name of ['README.md', 'docs/library.md']) {
  for (const [index, { language, code }] of examples(name).entries()) {
    test.serial(`example ${index + 1} of ${name} runs`, async (t) => {
      const site = await serve(t, { '/': `<title>Home</title>${linking('/about')}`, '/about': '<title>About</title>' });
      const cwd = scratch(t, { 'seeds.txt': site.url() });
      mkdirSync(join(cwd, 'node_modules'));
      symlinkSync(ROOT, join(cwd, 'node_modules/crawlrank'));
      symlinkSync(join(ROOT, 'node_modules/stream-chain'), join(cwd, 'node_modules/stream-chain'));
      const local = code.replaceAll('https://example.com/', site.url()).replace('npm install && ', '');
      writeFileSync(join(cwd, 'example.mjs'), local);
      const node = `"${process.execPath}"`;
      const script =
        language === 'js' ? `${node} example.mjs < seeds.txt` : local.replaceAll('npx crawlrank', `${node} "${BIN}"`);
      const run = await start(t, 'bash', ['-ec', script], { cwd }).done;
      t.is(run.status, 0, run.stderr);
      t.true(site.paths().includes('/'));
      const file = language === 'sh' ? 'pages.csv' : /csvSink\('(.*?)'/.exec(code)?.[1];
      t.regex(file ? run.read(file) : run.stdout, /127\.0\.0\.1/);
    });
  }
}

test('the README has its examples, and the manual every flag', (t) => {
  t.true(examples('README.md').length >= 4);
  const manual = read('docs/command-line.md');
  const missing = Object.values(CRAWL_FLAGS)
    .flat()
    .filter(({ name }) => !new RegExp(`\`--${name}[ \`]`).test(manual));
  t.deepEqual(missing, []);
});
