import type { Transport } from '../../http/messages.js';
import { warn } from '../../options/options.js';
import { listOf } from '../../options/rules.js';
import { readCookies } from '../../sources/read-cookies.js';
import { hostOf } from '../../url/names.js';
import { Cookies } from './cookie-jars.js';
import type { Wrapper } from './wrapper.js';

export const withCookies: Wrapper = (next, options) => {
  const cookies = new Cookies();
  const send: Transport = async (request) => {
    const { url, headers, subrequest } = request;
    if (subrequest?.isCrossSite) return next(request);
    const cookie = cookies.headerFor(url);
    if (cookie !== '') request.headers = { ...headers, cookie: joinedCookies(headers.cookie, cookie) };
    const answer = await next(request);
    if (answer.headers['set-cookie']) cookies.remember(url, listOf(answer.headers['set-cookie']));
    return answer;
  };
  const { cookies: path, givenCookies } = options;
  if (path === undefined) return send;

  const load = async (seed: string): Promise<void> => {
    for (const cookie of givenCookies ?? (await readCookies(path, options))) cookies.give(cookie);
    if (seed && !cookies.hasGivenFor(seed)) warn(options, `--cookies ${path}: no cookie is for ${hostOf(seed)}`);
  };
  let loading: Promise<void> | undefined;
  return async (request) => {
    await (loading ??= load(request.trust.firstSeed));
    return send(request);
  };
};

/** A cookie that the site has set takes the place of a given one of that name. */
function joinedCookies(given: string | undefined, fromJar: string): string {
  if (given === undefined) return fromJar;
  const nameOf = (pair: string): string => pair.split('=', 1)[0]!.trim();
  const replaced = new Set(fromJar.split(';').map(nameOf));
  const kept = given.split(';').filter((pair) => pair.trim() !== '' && !replaced.has(nameOf(pair)));
  return [...kept.map((pair) => pair.trim()), fromJar].join('; ');
}
