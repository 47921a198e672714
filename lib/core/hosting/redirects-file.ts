// `_redirects`, which Netlify began and Cloudflare Pages reads too.
import { join } from 'node:path';
import { unescape } from 'node:querystring';
import { InputError } from '../input-error.js';
import { quoted } from '../printable.js';
import { readHostFile } from './config-files.js';
import type { HostRule } from './hosting.js';

export const REDIRECTS_FILE = '_redirects';

export interface WrittenRule extends Omit<HostRule, 'path' | 'targetFor'> {
  from: string;
  /** What the query has to hold. A value that starts with a colon takes any. */
  query: [name: string, value: string][];
}

const PLACEHOLDER = /\*|(?<=\/):[a-z]\w*/gi;

/** `*` takes the rest of a path as `:splat`, and `:name` one segment. */
export function compiledRule({ from, query, ...rule }: WrittenRule, keyOf: (path: string) => string): HostRule {
  const names = (from.match(PLACEHOLDER) ?? []).map((name) => (name === '*' ? ':splat' : name));
  const literals = from.split(PLACEHOLDER).map((text) => unescape(text).replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const source = literals.reduce((all, text, at) => all + (names[at - 1] === ':splat' ? '(.*)' : '([^/]+)') + text);
  const pattern = names.length > 0 ? new RegExp(`^${source}$`, 's') : null;
  function targetFor(path: string, given: URLSearchParams): string | null {
    // Where slashes at the end do not count, `/blog/*` is for `/blog` too.
    const forms = [path, keyOf(path), `${path}/`].filter((form) => keyOf(form) === keyOf(path));
    const found = pattern ? forms.map((form) => pattern.exec(form)).find(Boolean) : [];
    const fits = ([name, value]: [string, string]): boolean =>
      value[0] === ':' ? given.has(name) : given.get(name) === value;
    if (!found || !query.every(fits)) return null;
    const values = new Map([
      ...names.map((name, at) => [name, found[at + 1]!] as const),
      ...query.map(([name, value]) => [value, given.get(name)!] as const),
    ]);
    return rule.to.replace(/:[a-z]\w*/gi, (name) => values.get(name)?.replace(/[#%?]/g, encodeURIComponent) ?? name);
  }
  return { ...rule, path: pattern ? undefined : keyOf(unescape(from)), targetFor };
}

/** A line is `FROM [NAME=VALUE…] TO [STATUS[!]] [CONDITION…]`. */
export function readRedirects(folder: string, defaults: Pick<HostRule, 'status' | 'isForced'>): WrittenRule[] {
  const rulesIn = (text: string, file: string): WrittenRule[] =>
    text.split(/\r\n?|\n/).flatMap((written, at): WrittenRule | [] => {
      const [from, ...rest] = written
        .replace(/(?:^|\s)#.*/, '')
        .trim()
        .split(/\s+/);
      if (!from) return [];
      const place = rest.findIndex((word) => /^(?:\/|https?:\/\/)/i.test(word) || !word.includes('='));
      if (place < 0) throw new InputError(`line ${at + 1}: expected a path and its target; got ${quoted(written)}`);
      const [, status, bang] = /^(\d{3})(!?)$/.exec(rest[place + 1] ?? '') ?? [];
      return {
        from,
        query: [...new URLSearchParams(rest.slice(0, place).join('&'))],
        to: rest[place]!,
        status: status ? Number(status) : defaults.status,
        isForced: defaults.isForced || bang === '!',
        isConditional: rest.slice(place + 1).some((word) => word.includes('=')),
        file,
        line: at + 1,
      };
    });
  return readHostFile(join(folder, REDIRECTS_FILE), rulesIn) ?? [];
}
