import type { Transport } from '../../core/http/messages.js';
import { sparingWarner, warn } from '../../core/options/options.js';
import { listOf } from '../../core/options/rules.js';
import { hostOf } from '../../core/url/names.js';
import type { Wrapper } from '../transports/wrapper.js';
import { Cookies } from './cookie-jars.js';
import { readCookies } from './read-cookies.js';

const nameOf = (pair: string): string => pair.split('=', 1)[0]!.trim();

export const withCookies: Wrapper = (next, options, { givenCookies }) => {
  const cookies = new Cookies();
  const warnOfEnd = sparingWarner(options);
  const ofHeaders = listOf(options.header).flatMap((line) => /^\s*cookie:(.*)/i.exec(line)?.[1]!.split(';') ?? []);
  /** The names of the cookies from `--header` and `--cookies`. */
  const ownNames = new Set(ofHeaders.map(nameOf));
  const send: Transport = async (request) => {
    const { url, headers, subrequest } = request;
    if (subrequest?.isCrossSite) return next(request);
    const cookie = cookies.headerFor(url);
    if (cookie !== '') request.headers = { ...headers, cookie: joinedCookies(headers.cookie, cookie) };
    const answer = await next(request);
    if (!answer.headers['set-cookie']) return answer;
    const lines = listOf(answer.headers['set-cookie']);
    const ended = lines.filter((line) => ownNames.has(nameOf(line)) && cookies.isRemoval(line));
    if (ended.length > 0)
      warnOfEnd(hostOf(url), `the session may have ended: ${url} removed the cookie ${nameOf(ended[0]!)}`);
    cookies.remember(url, lines);
    return answer;
  };
  const path = options.cookies;
  if (path === undefined) return send;

  const load = async (seed: string): Promise<void> => {
    for (const cookie of givenCookies ?? (await readCookies(path, options))) {
      cookies.give(cookie);
      ownNames.add(cookie.name);
    }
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
  const replaced = new Set(fromJar.split(';').map(nameOf));
  const kept = given.split(';').filter((pair) => pair.trim() !== '' && !replaced.has(nameOf(pair)));
  return [...kept.map((pair) => pair.trim()), fromJar].join('; ');
}
