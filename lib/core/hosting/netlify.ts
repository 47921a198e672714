// After Netlify's "Redirects and rewrites" and "Redirect options", with Pretty URLs on, as it is by default.
import { requireNow } from '../files/package-files.js';
import { projectFile, readHostFile } from './config-files.js';
import { CLOUDFLARE_PATH, type Hosting, usualRoute, withoutIndex } from './hosting.js';
import { compiledRule, readRedirects, type WrittenRule } from './redirects-file.js';

interface TomlRule {
  from: string;
  to: string;
  status?: number;
  force?: boolean;
  query?: Record<string, string>;
  conditions?: object;
}

const keyOf = (path: string): string => path.replace(/(?<=.)\/$/, '');

function rulesInToml(text: string, file: string): WrittenRule[] {
  const { redirects = [] } = (requireNow('smol-toml') as typeof import('smol-toml')).parse(text) as {
    redirects?: unknown;
  };
  return (redirects as TomlRule[]).flatMap(({ from, to, status = 301, force = false, query = {}, conditions }) =>
    from && to
      ? {
          from,
          to,
          status,
          isForced: force,
          query: Object.entries(query),
          isConditional: Boolean(conditions),
          file,
          line: 0,
        }
      : [],
  );
}

/** A file goes before a rule that is not forced, and a slash at the end makes no difference to a rule. */
export function netlifyRedirects(folder: string, more: WrittenRule[] = []): Pick<Hosting, 'rules' | 'keyOf'> {
  const written = [...readRedirects(folder, { status: 301, isForced: false }), ...more];
  return { keyOf, rules: written.map((rule) => compiledRule(rule, keyOf)) };
}

export function netlify(folder: string): Hosting {
  return {
    ...netlifyRedirects(folder, readHostFile(projectFile(folder, 'netlify.toml'), rulesInToml) ?? []),
    route(path, has) {
      const bare = path.slice(0, -1);
      return path.endsWith('/') && has(`${bare}.html`) && !has(`${path}index.html`)
        ? { to: bare, status: 301 }
        : usualRoute(path, has);
    },
    pathOf: withoutIndex,
    ownPaths: ['/.netlify/', CLOUDFLARE_PATH],
    ignoresCase: true,
  };
}
