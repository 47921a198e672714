// The process that serves a single-page app. It tells its parent the port, and ends when the parent does.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { type AppName, appFiles } from './files.js';
import { generateRoutes } from './routes.js';

export interface AppSettings {
  name: AppName;
  routes: number;
  /** The folder that `buildApp` gave. */
  assets: string;
  port: number;
}

const TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.md': 'text/markdown; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const { name, routes, assets, port } = JSON.parse(process.argv[2]!) as AppSettings;
const built = readdirSync(assets).map((file): [string, Buffer] => [
  `/assets/${file}`,
  readFileSync(join(assets, file)),
]);
const files = new Map(
  [...built, ...appFiles(name, generateRoutes(routes))].map(([path, body]) => {
    const headers = {
      'content-type': TYPES[extname(path)]!,
      'content-length': Buffer.byteLength(body),
      'cache-control': path.startsWith('/assets/') ? 'public, max-age=3600' : 'no-cache',
      etag: `"${createHash('sha1').update(body).digest('hex')}"`,
    };
    return [path, { body, headers }];
  }),
);

const server = createServer((request, response) => {
  const path = request.url!.split('?')[0]!;
  // Only React has its routes in the path.
  const isShell = path === '/' || (name === 'react' && !extname(path));
  const file = files.get(isShell ? '/index.html' : path);
  if (!file) response.writeHead(404, { 'content-length': 0 }).end();
  else if (request.headers['if-none-match'] === file.headers.etag) response.writeHead(304, file.headers).end();
  else response.writeHead(200, file.headers).end(file.body);
});

server.listen(port, '127.0.0.1', () => process.send!((server.address() as AddressInfo).port));
process.on('disconnect', () => process.exit());
process.on('SIGINT', () => {});
