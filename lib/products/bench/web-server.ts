// The process that serves a generated web. It tells its parent the port, and ends when the parent does.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GeneratedWeb, type WebSettings } from './generated-web.js';
import type { Outage } from './start-web.js';

const settings = JSON.parse(process.argv[2]!) as WebSettings;
let web: GeneratedWeb;
let outage: Outage | undefined;
let pagesAsked = 0;
/** When the first page was asked for, and the last of each tenth. */
const marks: number[] = [];

/** It comes back at the same port. */
function goAway(ms: number): void {
  const { port } = server.address() as AddressInfo;
  server.close().closeAllConnections();
  setTimeout(() => server.listen({ host: '127.0.0.1', port, backlog: 4096 }, () => process.send!('back')), ms);
}

const server = createServer((request, response) => {
  if (outage && outage.afterRequests-- === 0) return goAway(outage.ms);
  const page = web.pageAt(request.headers.host ?? '', request.url ?? '');
  if (page !== null && ++pagesAsked >= (marks.length * settings.pages) / 10) marks.push(performance.now());
  const answer = (): void => {
    const body = page === null || web.isBroken(page) ? '' : web.html(page);
    response.writeHead(body ? 200 : 404, { 'content-type': 'text/html; charset=utf-8', 'content-length': body.length });
    response.end(body, 'latin1');
  };
  const latencyMs = web.latencyMs(page ?? 0);
  if (latencyMs > 0) setTimeout(answer, latencyMs);
  else answer();
});

server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  const { port } = server.address() as AddressInfo;
  web = new GeneratedWeb(settings, port);
  process.send!(port);
});
process.on('message', (message: Outage | 'marks') => (message === 'marks' ? process.send!(marks) : (outage = message)));
process.on('disconnect', () => process.exit());
process.on('SIGINT', () => {});
