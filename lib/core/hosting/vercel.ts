// After the reference of `vercel.json`: `cleanUrls`, `trailingSlash`, `redirects` and `rewrites`.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { requireNow } from '../files/package-files.js';
import { projectFile, readHostFile } from './config-files.js';
import { CLOUDFLARE_PATH, type Hosting, type HostRule, isFolderPath, withoutIndex } from './hosting.js';

interface Written {
  source: string;
  destination: string;
  permanent?: boolean;
  statusCode?: number;
  has?: unknown;
  missing?: unknown;
}

interface Config {
  cleanUrls?: boolean;
  trailingSlash?: boolean;
  rules: HostRule[];
}

function ruleOf({ source, destination: to, has, missing }: Written, status: number, file: string): HostRule {
  const { pathToRegexp } = requireNow('path-to-regexp') as typeof import('path-to-regexp');
  const keys: import('path-to-regexp').Key[] = [];
  const pattern = pathToRegexp(source, keys, { strict: true, sensitive: true, delimiter: '/' });
  function targetFor(path: string): string | null {
    const found = pattern.exec(path);
    return (
      found &&
      to.replace(/:([a-z]\w*)[*+?]?|\$(\d+)/gi, (written, name: string, number: string) => {
        const group = number ? Number(number) : keys.findIndex((key) => key.name === name) + 1;
        return group === 0 ? written : (found[group] ?? '').replace(/[#%?]/g, encodeURIComponent);
      })
    );
  }
  // Redirects go before the files, and rewrites after them.
  return { targetFor, status, isForced: status !== 200, isConditional: Boolean(has ?? missing), to, file, line: 0 };
}

function configIn(text: string, file: string): Config {
  const {
    redirects = [],
    rewrites = [],
    ...config
  } = JSON.parse(text) as Config & { redirects?: Written[]; rewrites?: Written[] };
  const redirecting = redirects.map((it) => ruleOf(it, it.statusCode ?? (it.permanent === false ? 307 : 308), file));
  return { ...config, rules: [...redirecting, ...rewrites.map((it) => ruleOf(it, 200, file))] };
}

export function vercel(folder: string): Hosting {
  const path = projectFile(folder, 'vercel.json');
  const { cleanUrls = false, trailingSlash, rules } = readHostFile(path, configIn) ?? { rules: [] };
  function withSlashAsSet(written: string): string {
    const bare = written.replace(/\/$/, '');
    if (trailingSlash === undefined || bare === '') return written;
    return trailingSlash && !/\.\w+$/.test(bare) ? `${bare}/` : bare;
  }
  const cleaned = (written: string): string => (cleanUrls ? withoutIndex(written).replace(/\.html$/, '') : written);
  return {
    rules,
    route(written, has) {
      const to = withSlashAsSet(cleaned(written));
      if (to !== written) return { to, status: 308 };
      const bare = written.replace(/\/$/, '');
      const index = isFolderPath(written) ? `${written}index.html` : `${written}/index.html`;
      return {
        file:
          [bare, ...(cleanUrls ? [`${bare}.html`] : []), index].find(has) ?? (isFolderPath(written) ? index : written),
      };
    },
    pathOf: (file) => withSlashAsSet(cleaned(withoutIndex(file))),
    ownPaths: ['/_vercel/', CLOUDFLARE_PATH, ...(existsSync(join(dirname(path ?? folder), 'api')) ? ['/api/'] : [])],
    needsExtension: !cleanUrls,
  };
}
