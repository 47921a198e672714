import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { html, linking, reply, serve } from './server.js';

export const MAINTENANCE = '<title>Maintenance</title><h1>Down for maintenance</h1>';
const ANUBIS = `<!doctype html><head><title>Making sure</title><script id="anubis_challenge" type="application/json">{}</script></head>`;

export const WALLS = {
  Cloudflare: html('Just a moment', { 'cf-mitigated': 'challenge' }),
  'Cloudflare with 403': reply(403, { 'cf-mitigated': 'challenge' }),
  'an AWS challenge': reply(202, { 'x-amzn-waf-action': 'challenge' }),
  'an AWS captcha': reply(405, { 'x-amzn-waf-action': 'captcha' }),
  Anubis: html(ANUBIS),
  'pay per crawl': reply(402, { 'crawler-price': 'USD 0.01' }),
};

/**
 * A site of a home page, five sections and `leaves` pages in each, all with entity tags. `pages` may be edited. `trouble`
 * gets each path and the number of the request, and may give a route in place of the page.
 */
export async function manual(t, leaves = 5) {
  const pages = new Map([['/', { text: 'home', links: [] }]]);
  for (let section = 0; section < 5; section++) {
    const links = Array.from({ length: leaves }, (_, leaf) => `/s${section}/p${leaf}`);
    pages.get('/').links.push(`/s${section}/`);
    pages.set(`/s${section}/`, { text: 'section', links });
    for (const path of links) pages.set(path, { text: 'leaf', links: ['/'] });
  }
  let [trouble, requests] = [null, 0];
  const server = await serve(t, (path) => {
    const route = path === '/robots.txt' ? undefined : trouble?.(path, ++requests);
    if (route || !pages.has(path)) return route;
    const { text, links } = pages.get(path);
    const body = `<title>Page ${path}</title><main><h1>Page ${path}</h1><p>${text}</p>${linking(...links)}</main>`;
    const etag = `"${createHash('md5').update(body).digest('hex')}"`;
    return (request, response) =>
      (request.headers['if-none-match'] === etag ? reply(304) : html(body, { etag }))(request, response);
  });
  return Object.assign(server, {
    pages,
    trouble(routeFor) {
      [trouble, requests] = [routeFor, 0];
      server.log.length = 0;
    },
    remove(path) {
      pages.delete(path);
      for (const page of pages.values()) page.links = page.links.filter((link) => link !== path);
    },
  });
}

/** The text of each file under a folder, by path. States are left out. */
export function filesUnder(folder, pattern = /./) {
  if (!existsSync(folder)) return {};
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name).slice(folder.length + 1));
  const wanted = paths.filter((path) => pattern.test(path) && !/\.db(?:-\w+)?$/.test(path)).sort();
  return Object.fromEntries(wanted.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}
