// After "Serving Pages" and "Redirects" in the docs of Cloudflare Pages.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CLOUDFLARE_PATH, type Hosting, type HostRule, isFolderPath, withoutIndex } from './hosting.js';
import { compiledRule, readRedirects } from './redirects-file.js';

const pathOf = (file: string): string => withoutIndex(file).replace(/\.html$/, '');

/** Without a `404.html`, a site is taken for a single-page application. */
const APP_FALLBACK: HostRule = { targetFor: () => '/', status: 200, isForced: false, to: '', file: '', line: 0 };

export function cloudflare(folder: string): Hosting {
  const rules = readRedirects(folder, { status: 302, isForced: true }).map((rule) => compiledRule(rule, String));
  return {
    rules: existsSync(join(folder, '404.html')) ? rules : [...rules, APP_FALLBACK],
    route(path, has) {
      const bare = path.replace(/\/$/, '');
      const files = isFolderPath(path)
        ? [`${path}index.html`, `${bare}.html`]
        : [path, `${path}.html`, `${path}/index.html`];
      const file = files.find(has);
      return file === undefined || pathOf(file) === path
        ? { file: file ?? files[0]! }
        : { to: pathOf(file), status: 308 };
    },
    pathOf,
    ownPaths: [CLOUDFLARE_PATH],
  };
}
