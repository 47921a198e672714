import { originOf, withoutQuery } from '../../core/url/names.js';

/** A run of pages without new content, and what their URLs have in common. It is plain data, since a state keeps it. */
export interface Streak {
  length: number;
  prefix: string;
  fewestSegments: number;
  allHaveQuery: boolean;
}

export function newStreak(): Streak {
  return { length: 0, prefix: '', fewestSegments: 0, allHaveQuery: true };
}

/** Its first half is left out of the description: real pages that merely look alike are found early, and a trap goes on. */
export function lengthen(streak: Streak, url: string, weight: number, limit: number): void {
  const segments = withoutQuery(url).split('/').length - 3;
  if (streak.length < limit / 2 || streak.prefix === '')
    Object.assign(streak, { prefix: url, fewestSegments: segments, allHaveQuery: true });
  let common = 0;
  while (common < url.length && url[common] === streak.prefix[common]) common++;
  streak.prefix = url.slice(0, Math.max(common, originOf(url).length));
  streak.fewestSegments = Math.min(streak.fewestSegments, segments);
  streak.allHaveQuery &&= url.includes('?');
  streak.length += weight;
}

/** A pattern for `--exclude` that finds the streak's URLs. It leaves out the scheme, and has no quote that a shell would mind. */
export function patternOf({ prefix, fewestSegments, allHaveQuery }: Streak): string {
  const [path = '', query] = prefix.replace(/^https?:/, '').split('?', 2);
  const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll("'", '.');
  if (query !== undefined) return escaped(`${path}?${query.replace(/[^=&]*$/, '')}`);
  // The years of a calendar share their first digits for a long while.
  const folder = `${path}/`
    .slice(0, Math.max(path.lastIndexOf('/') + 1, `${path}/`.indexOf('/', 2) + 1))
    .replace(/(?<=[^/]\/)(?:\d+\/)+$/, '');
  if (allHaveQuery) return `${escaped(folder)}.*\\?`;
  const deeper = fewestSegments - (folder.split('/').length - 3);
  const name = deeper > 0 || !path.startsWith(folder) ? '' : path.slice(folder.length).replace(/\d.*/, '');
  return `${escaped(folder + name)}${deeper > 0 ? `([^/]*/){${deeper}}` : '.'}`;
}
