/** Sends a path elsewhere. With status 200 it is a rewrite, which a visitor does not see. */
export interface HostRule {
  /** The one path that it is for, in the form of `Hosting.keyOf`. Without it, the rule has a pattern. */
  path?: string;
  /** The target for a URL, or null if the rule is for others. */
  targetFor(path: string, query: URLSearchParams): string | null;
  status: number;
  /** It applies even where a file has that path. */
  isForced: boolean;
  /** It depends on the visitor, as on their country or cookies, so only the host can tell what a link gets. */
  isConditional?: boolean;
  /** The target as written, and where. */
  to: string;
  file: string;
  line: number;
}

/** A file to serve, which need not exist, or a path to redirect to. Paths are relative to the folder, and not escaped. */
export type Route = { file: string } | { to: string; status: number };

/** How one static host answers for a folder. */
export interface Hosting {
  /** `has` says whether a file exists, or with a slash at its end a folder. */
  route(path: string, has: (path: string) => boolean): Route;
  /** The path at which it serves a file. */
  pathOf(file: string): string;
  rules: HostRule[];
  /** The form in which a rule's path and a URL's are compared. */
  keyOf?: (path: string) => string;
  /** The host itself answers under these. */
  ownPaths: string[];
  ignoresCase?: boolean;
  /** It serves `a.html` only under that name. */
  needsExtension?: boolean;
}

/** Cloudflare may stand in front of any host. */
export const CLOUDFLARE_PATH = '/cdn-cgi/';

export const withoutIndex = (file: string): string => file.replace(/(?<=^|\/)index\.html$/, '');

export const isFolderPath = (path: string): boolean => path === '' || path.endsWith('/');

/** What most servers do: `/a/` is `a/index.html`, and `/a` is `a`, `a.html` or a redirect to `/a/`. */
export function usualRoute(path: string, has: (path: string) => boolean): Route {
  if (isFolderPath(path)) return { file: `${path}index.html` };
  const file = [path, `${path}.html`].find(has);
  return file === undefined && has(`${path}/`) ? { to: `${path}/`, status: 301 } : { file: file ?? path };
}
