import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { LinkTargets } from '../audit/link-targets.js';
import type { CrawlForm } from '../audit/report-data.js';
import { type Analysis, explain } from '../audit/why.js';
import { InputError } from '../input-error.js';
import { filesOf, OUTPUT_NAMES } from '../output/outputs.js';
import { pageShell } from '../output/page-shell.js';
import { writeTable } from '../output/write-results.js';
import { searchIn } from '../search/search.js';
import { parseSeed } from '../url/seed.js';
import { type CrawlRunner, DOWNLOADS } from './crawl-runner.js';

const MAX_BODY_BYTES = 16 * 1024;
const HITS_SHOWN = 30;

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

/** Serves the page on loopback, and returns its URL, which holds the token that may start and stop a crawl. */
export async function serveUi(runner: CrawlRunner, port: number): Promise<{ url: string; close: () => void }> {
  const token = Buffer.from(randomBytes(16).toString('hex'));
  const { html, policy } = pageShell(null);

  /** The ranks are those of the latest snapshot. The rows come from the state as it is now. */
  function analysing<T>(work: (analysis: Analysis) => Promise<T> | T): Promise<T> {
    const latest = runner.snapshots?.latest;
    if (!latest) throw new Refusal(404, 'There is no crawl yet.');
    return runner.snapshots!.reading(async ({ store: state }) => {
      const crawl = { ...latest.analysis.crawl, store: state };
      return work({ ...latest.analysis, state, crawl, targets: await LinkTargets.of(crawl) });
    });
  }

  async function control(request: IncomingMessage, path: string): Promise<void> {
    const given = Buffer.from(String(request.headers['x-token'] ?? ''));
    if (given.length !== token.length || !timingSafeEqual(given, token)) {
      throw new Refusal(403, 'Open the full address that the command printed: it holds the token that allows this.');
    }
    if (path === '/api/stop') return void runner.stop();
    if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
      throw new Refusal(413, 'The form is too large.');
    await runner.start((await json(request).catch(() => null)) as Partial<CrawlForm> | null);
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    checkSender(request);
    const { pathname: path, searchParams } =
      URL.parse(request.url!, 'http://localhost') ?? new URL('http://localhost/none');
    if (request.method === 'POST' && (path === '/api/start' || path === '/api/stop')) {
      await control(request, path);
      return runner.status();
    }
    if (request.method !== 'GET') throw new Refusal(405, 'Not allowed here.');
    if (path === '/') return void response.setHeader('content-type', 'text/html; charset=utf-8').end(html);
    if (path === '/api/status') return runner.status();
    if (path === '/api/data') return void response.end(runner.snapshots?.latest?.json ?? 'null');
    if (path === '/api/search')
      return analysing(({ state }) => searchIn(state.sql, searchParams.get('q') ?? '', { limit: HITS_SHOWN }));
    const seed = path === '/api/why' ? parseSeed(searchParams.get('url') ?? '') : null;
    if (seed) return analysing((analysis) => explain(seed.url, analysis));
    const file = DOWNLOADS.find((name) => path === `/files/${name}`);
    if (!file) throw new Refusal(404, 'Nothing is here.');
    await runner.status();
    await analysing(async ({ crawl }) => {
      response
        .setHeader('content-type', 'text/csv; charset=utf-8')
        .setHeader('content-disposition', `attachment; filename="${file}"`);
      const content = filesOf({ write: OUTPUT_NAMES }).get(file)!;
      if ('table' in content) await writeTable(await content.table(crawl), response);
    });
    return void response.end();
  }

  const server = createServer((request, response) => {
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
