// The process that serves many small sites, some of them faulty, and judges the crawler's manners by what it is asked.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chance } from '../lib/products/bench/generated-web.js';
import { faultOf, type HostsLog, type HostsSettings, PAGES_A_HOST } from './hosts-web.js';

/** One port would run out of client ports for the connections that linger after closing. */
const PORTS = 16;
const settings = JSON.parse(process.argv[2]!) as HostsSettings;
const filler = `<p>${'words '.repeat(160)}</p>`.repeat(10);
const links = Array.from({ length: PAGES_A_HOST - 1 }, (_, page) => `<a href="/${page + 1}">next</a>`).join('');
const page = Buffer.from(`<!doctype html><title>Page</title>${links}<a href="/private/1">private</a>${filler}`);

const log: HostsLog = { startsAt: [], forbidden: 0, shortGaps: 0, shortestGapMs: Infinity, peakSockets: 0 };
/** For each host: when its last answer was sent, or its last request came if it never answers. */
const lastEnd = new Map<number, number>();
let sockets = 0;

function answer(request: IncomingMessage, response: ServerResponse): void {
  const host = Number(/\d+/.exec(request.headers.host ?? '')?.[0]);
  const now = performance.now();
  const gapMs = now - (lastEnd.get(host) ?? -Infinity);
  log.startsAt.push(performance.timeOrigin + now);
  log.shortestGapMs = Math.min(log.shortestGapMs, gapMs);
  log.shortGaps += Number(gapMs < settings.delayMs);
  log.forbidden += Number(request.url!.startsWith('/private'));

  const fault = faultOf(host);
  // A request that overlaps an unanswered one has a gap below zero.
  lastEnd.set(host, fault === 'slow' ? now : Infinity);
  if (fault === 'slow') return;
  setTimeout(
    () => {
      lastEnd.set(host, performance.now());
      if (request.url === '/robots.txt') response.end('User-agent: *\nDisallow: /private\n');
      else if (fault === 'limiting' && request.url !== '/') response.writeHead(429, { 'retry-after': '2' }).end();
      else
        response
          .writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-length': page.length })
          .end(page);
    },
    50 + 450 * chance(settings.seed, host, log.startsAt.length),
  );
}

const ports: number[] = [];
while (ports.length < PORTS) {
  // Idle sockets are left for the crawler to close.
  const server = createServer({ keepAliveTimeout: 600_000 }, answer).on('connection', (socket) => {
    log.peakSockets = Math.max(log.peakSockets, ++sockets);
    socket.on('close', () => sockets--);
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  ports.push((server.address() as AddressInfo).port);
}
process.send!(ports);
process.on('message', () => process.send!(log));
process.on('disconnect', () => process.exit());
