import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { InputError } from '../../core/input-error.js';
import { writeTable } from '../../sinks/table.js';
import { filesOf, OUTPUT_NAMES } from '../export/outputs.js';
import { pageShell } from '../report/page-shell.js';
import { type CrawlRunner, downloadsOf } from './crawl-runner.js';
import type { CrawlForm } from './protocol.js';
import { ROUTES } from './routes.js';
import type { Snapshots } from './snapshots.js';

const MAX_BODY_BYTES = 16 * 1024;
/** A query may hold the longest URL that a crawl keeps, escaped once more. */
const MAX_HEADER_BYTES = 128 * 1024;

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Another site's page can reach this port by its own name, or send requests to it. Its `Host` or `Origin` gives it away. */
function checkSender({ headers: { host = '', origin }, socket }: IncomingMessage): void {
  const isOurs = /^(?:127\.0\.0\.1|localhost)(?::(\d+))?$/.exec(host);
  const isSameOrigin = origin === undefined || origin === `http://${host}`;
  if (!isOurs || Number(isOurs[1] ?? 80) !== socket.localPort || !isSameOrigin)
    throw new Refusal(403, 'This page answers only itself.');
}

async function download(file: string, snapshots: Snapshots, response: ServerResponse): Promise<void> {
  const content = filesOf({ write: OUTPUT_NAMES }).get(file)!;
  await snapshots.withCurrent(async (crawl) => {
    response
      .setHeader('content-type', 'text/csv; charset=utf-8')
      .setHeader('content-disposition', `attachment; filename="${file}"`);
    if ('table' in content) await writeTable(await content.table(crawl), response);
  });
  response.end();
}

/** Serves the page on loopback, and returns its URL, which holds the token that every request for data needs. */
export async function serveUi(runner: CrawlRunner, port: number): Promise<{ url: string; close: () => void }> {
  const token = Buffer.from(randomBytes(16).toString('hex'));
  const { html, policy } = pageShell(null);

  /** Any user of this machine can reach the port. A link that downloads a file can send the token only in its query. */
  function checkToken({ headers }: IncomingMessage, query: URLSearchParams): void {
    const given = Buffer.from(String(headers['x-token'] ?? query.get('token') ?? ''));
    if (given.length !== token.length || !timingSafeEqual(given, token))
      throw new Refusal(403, 'Open the full address that the command printed: it holds the token that allows this.');
  }

  async function control(request: IncomingMessage, path: string): Promise<void> {
    if (path === '/api/stop') return void runner.stop();
    if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
      throw new Refusal(413, 'The form is too large.');
    await runner.start((await json(request).catch(() => null)) as Partial<CrawlForm> | null);
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    checkSender(request);
    const { pathname: path, searchParams } =
      URL.parse(request.url!, 'http://localhost') ?? new URL('http://localhost/none');
    // The page itself holds no data, and can say what is wrong.
    if (path !== '/') checkToken(request, searchParams);
    if (request.method === 'POST' && (path === '/api/start' || path === '/api/stop')) {
      await control(request, path);
      return runner.status();
    }
    if (request.method !== 'GET') throw new Refusal(405, 'Not allowed here.');
    if (path === '/') return void response.setHeader('content-type', 'text/html; charset=utf-8').end(html);
    const query = Object.fromEntries(searchParams);
    const place = query.crawl ? Number(query.crawl) : null;
    if (path === '/api/status') return runner.status(place, 'fresh' in query);
    const snapshots = runner.snapshotsAt(place);
    if (snapshots && !snapshots.latest) await runner.status(place);
    if (!snapshots?.latest) throw new Refusal(404, 'There is no crawl yet.');
    const file = downloadsOf(snapshots).find((name) => path === `/files/${name}`);
    if (file) return download(file, snapshots, response);
    const value: unknown = await ROUTES.get(path)?.(query, snapshots.latest, snapshots);
    if (value === undefined) throw new Refusal(404, 'Nothing is here.');
    return value;
  }

  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, (request, response) => {
    response.setHeaders(
      new Map([
        ['content-security-policy', `${policy}; frame-ancestors 'none'`],
        ['content-type', 'application/json'],
        ['x-content-type-options', 'nosniff'],
        ['cross-origin-resource-policy', 'same-origin'],
        ['cache-control', 'no-store'],
      ]),
    );
    answer(request, response).then(
      (value) => value !== undefined && response.end(JSON.stringify(value)),
      (error: Error) => {
        if (response.headersSent) return void response.destroy();
        response.statusCode = error instanceof Refusal ? error.status : error instanceof InputError ? 400 : 500;
        response.end(JSON.stringify({ error: error.message }));
      },
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`;
    throw new InputError(`--port: ${port} ${cause}; choose another, or leave the flag out for a free one`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token.toString()}`,
    close: () => server.close().closeAllConnections(),
  };
}
