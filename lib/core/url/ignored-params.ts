import { unescape } from 'node:querystring';
import { originOf, targetOf, withoutQuery } from './names.js';
import { resolveLink } from './resolve-link.js';

/** Only names that never choose content: `sid` and `session_id` often do. */
const SESSION_IDS = 'jsessionid phpsessid aspsessionid* asp.net_sessionid cfid cftoken jservsessionid* oscsid zenid';
/** This bounds the time for a name with several wildcards. */
const MAX_NAME_LENGTH = 100;

/** The names that the option `ignoreParam` stands for, in one form for each meaning. */
export function ignoredParams(given: readonly string[]): string[] {
  const names = new Set(given.map((name) => name.trim().toLowerCase()));
  return [...new Set([...(names.delete('none') ? [] : SESSION_IDS.split(' ')), ...names])].sort();
}

/** Returns the function that cuts these parameters from a URL's query and from the segments of its path. */
export function paramCutter(names: readonly string[]): (url: string) => string {
  const sources = names.map((name) => name.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*'));
  const pattern = new RegExp(`^(?:${sources.join('|')})$`, 'i');
  /** `param` starts with its separator. */
  function isIgnored(param: string): boolean {
    const [name] = param.slice(1, MAX_NAME_LENGTH + 2).split('=', 1) as [string];
    return name !== '' && name.length <= MAX_NAME_LENGTH && pattern.test(unescape(name));
  }
  const kept = (param: string): string => (isIgnored(param) ? '' : param);

  return (url) => {
    if (names.length === 0 || !/[?;]/.test(url)) return url;
    const target = targetOf(url);
    const path = withoutQuery(target);
    const query = target.slice(path.length).replace(/(?:^\?|[&;])[^&;]*/g, kept);
    const cut = path.replace(/;[^;/]*/g, kept) + (query && `?${query.slice(1)}`);
    // What is left of a segment may be `..`.
    return cut === target ? url : resolveLink(originOf(url) + cut)!;
  };
}
