import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** A running server, and what a crawl of it takes. */
export interface Site {
  seed: string;
  /** The flags that keep a crawl on it. */
  flags: string[];
  stop: () => void;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a server of this folder in a process of its own, and waits for its first message. */
export async function forkServer<T>(file: string, settings: object): Promise<{ server: ChildProcess; message: T }> {
  const server = fork(new URL(file, import.meta.url), [JSON.stringify(settings)], { execArgv: [] });
  const [message] = (await once(server, 'message')) as [T];
  return { server, message };
}
