import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { scratch } from './run.js';
import { serve } from './server.js';

/** Makes `NAME.key` and `NAME.crt` for a host, signed by itself or by another such pair in the folder. */
export function makeCertificate(cwd, name, host, signer) {
  const own = `req -x509 -newkey rsa:2048 -nodes -keyout ${name}.key -out ${name}.crt -subj /CN=${host} -addext subjectAltName=DNS:${host}`;
  const request = signer ? `${own} -CA ${signer}.crt -CAkey ${signer}.key` : own;
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
}

/** Like `serve`, with a certificate for a.test. `env` makes a child process trust it, or its root. */
export async function serveTls(t, routes, { lacksIntermediate = false } = {}) {
  const cwd = scratch(t);
  if (lacksIntermediate) {
    makeCertificate(cwd, 'root', 'root.test');
    makeCertificate(cwd, 'middle', 'middle.test', 'root');
  }
  makeCertificate(cwd, 'site', 'a.test', lacksIntermediate ? 'middle' : undefined);
  const [key, cert] = ['site.key', 'site.crt'].map((name) => readFileSync(join(cwd, name)));
  const site = await serve(t, routes, (handler) => createServer({ key, cert }, handler));
  const url = (path = '/', host = 'a.test') => site.url(path, host).replace('http:', 'https:');
  return { ...site, url, env: { NODE_EXTRA_CA_CERTS: join(cwd, lacksIntermediate ? 'root.crt' : 'site.crt') } };
}
