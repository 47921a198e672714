import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { scratch } from './run.js';
import { serve } from './server.js';

/** Like `serve`, with a self-signed certificate for a.test. `env` makes a child process trust it. */
export async function serveTls(t, routes) {
  const cwd = scratch(t);
  const request =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=a.test -addext subjectAltName=DNS:a.test';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const site = await serve(t, routes, (handler) => createServer({ key, cert }, handler));
  const url = (path = '/', host = 'a.test') => site.url(path, host).replace('http:', 'https:');
  return { ...site, url, env: { NODE_EXTRA_CA_CERTS: join(cwd, 'cert') } };
}
