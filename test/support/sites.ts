import { Random } from '../fuzz/random.js';
import { cli } from './run.js';
import { redirect, reply } from './server.js';

let pages = 0;

export function prose(seed, words = 200) {
  const random = new Random(seed);
  return Array.from({ length: words }, () => `w${random.below(5000)}`).join(' ');
}

/** A page with nothing to find but what is given. `head` stands on line 2, and `body` starts on line 4. */
export function page(
  body = '',
  { head = '', name = `Page ${++pages}`, title = name, description = name, h1 = name, text = prose(++pages) } = {},
) {
  return `<!doctype html><html lang=en><title>${title}</title><meta name=description content="${description}">
${head}
<h1>${h1}</h1><p>${text}</p>
${body}`;
}

/** Serves files by their paths, as a static host does. */
export function staticHost(files) {
  return (target) => {
    const written = decodeURIComponent(target.slice(1).replace(/\?.*/, ''));
    const path = [written, `${written}.html`, /(?:^|\/)$/.test(written) && `${written}index.html`].find(
      (it) => it in files,
    );
    if (path === undefined) return `${written}/index.html` in files ? redirect(`/${written}/`, 301) : reply(404);
    return reply(200, { 'content-type': path.endsWith('.html') ? 'text/html' : 'text/plain' }, files[path]);
  };
}

export const inFolder = (files, folder = 'site') =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** Runs `check`, and adds its findings as objects, and as `kind page target` without `origin`. Notices are listed apart. */
export async function check(t, args, options = {}) {
  const run = await cli(t, ['check', ...args, '--format', 'json', '--retries', '0'], options);
  const findings = run.stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const lines = findings.map(({ kind, page, target }) =>
    `${kind} ${page} ${target}`.replaceAll(options.origin ?? 'http://localhost', '').trim(),
  );
  const linesOf = (areNotices) => lines.filter((_, at) => (findings[at].severity === 'notice') === areNotices).sort();
  return Object.assign(run, { findings, found: linesOf(false), notices: linesOf(true) });
}

/** The findings in a folder of these files. */
export async function foundIn(t, files, ...flags) {
  return (await check(t, ['site', '--offline', ...flags], { files: inFolder(files) })).found;
}
