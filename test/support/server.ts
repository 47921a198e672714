import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';

export const linking = (...hrefs) => hrefs.map((href) => `<a href="${href}">link</a>`).join('');

export function reply(status, headers = {}, body = '') {
  return (_request, response) => response.writeHead(status, headers).end(body);
}

export const redirect = (location, status = 302) => reply(status, { location });
export const html = (body, headers = {}) => reply(200, { 'content-type': 'text/html', ...headers }, body);
export const hang = () => {};

export function after(ms, route) {
  return async (request, response) => {
    await setTimeout(ms);
    (typeof route === 'string' ? html(route) : route)(request, response);
  };
}

/**
 * A loopback server for any number of host names. Routes are keyed by `/path` or `host/path`, or are a function of path
 * and host. A route is HTML, in which `PORT` stands for the port, or a request handler.
 */
export async function serve(t, routes, create = createServer) {
  const log = [];
  const sockets = new Set();
  const server = create((request, response) => {
    const host = request.headers.host.replace(/:\d+$/, '');
    const entry = {
      host,
      path: request.url,
      method: request.method,
      headers: request.headers,
      start: performance.now(),
    };
    log.push(entry);
    const end = response.end.bind(response);
    response.end = (...args) => {
      entry.end = performance.now();
      return end(...args);
    };
    const route =
      typeof routes === 'function' ? routes(request.url, host) : (routes[host + request.url] ?? routes[request.url]);
    const handler = typeof route === 'string' ? html(route.replaceAll('PORT', port)) : (route ?? reply(404));
    handler(request, response);
  });
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  t?.teardown(close);
  const resolve = `*:${port}:127.0.0.1`;
  const pageLog = () => log.filter(({ path }) => path !== '/robots.txt');
  return {
    port,
    log,
    sockets,
    close,
    /** Listens again after `close`. */
    reopen: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    resolve,
    flags: ['--resolve', resolve],
    url: (path = '/', host = '127.0.0.1') => `http://${host}:${port}${path}`,
    /** What was requested, robots.txt aside, sorted. */
    paths: () =>
      pageLog()
        .map(({ path }) => path)
        .sort(),
    places: () =>
      pageLog()
        .map(({ host, path }) => host + path)
        .sort(),
  };
}

export async function closedPort() {
  const site = await serve(null, {});
  site.close();
  return site.port;
}

export async function until(condition) {
  while (!(await condition())) await setTimeout(5);
}

export const text = (body) => reply(200, { 'content-type': 'text/plain' }, body);

/** Answers with each route in turn, and with the last from then on. */
export function inTurn(...routes) {
  return (request, response) => {
    const route = routes.length > 1 ? routes.shift() : routes[0];
    (typeof route === 'string' ? html(route) : route)(request, response);
  };
}

/** The pauses between one answer and the next request. A timer never fires early, so a floor on them cannot be flaky. */
export const gaps = (log) => log.slice(1).map(({ start }, at) => start - log[at].end);
