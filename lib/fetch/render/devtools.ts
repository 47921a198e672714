import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

type Commands = ProtocolMapping.Commands;

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: { sessionId?: string };
  result?: unknown;
  error?: { message: string };
}

/** The DevTools protocol for the browser or for one of its tabs. It emits the protocol's events. */
export class Session extends EventEmitter<ProtocolMapping.Events> {
  isDetached = false;
  readonly #id: string | undefined;
  readonly #pipe: Writable;
  readonly #tabs = new Map<string, Session>();
  readonly #calls = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  #lastCall = 0;

  /** The browser's session. A message is JSON that ends in a null byte. */
  static over(toBrowser: Writable, fromBrowser: Readable): Session {
    const browser = new Session(toBrowser);
    let unfinished = '';
    toBrowser.on('error', () => {});
    fromBrowser.on('error', () => {}).on('close', () => browser.#detach());
    fromBrowser.setEncoding('utf8').on('data', (text: string) => {
      const messages = text.split('\0');
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop()!;
      for (const message of messages) browser.#route(JSON.parse(message) as Message);
    });
    return browser;
  }

  private constructor(pipe: Writable, id?: string) {
    super();
    this.#pipe = pipe;
    this.#id = id;
  }

  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    if (this.isDetached) return Promise.reject(new Error('the browser has closed the tab'));
    const id = ++this.#lastCall;
    this.#pipe.write(`${JSON.stringify({ id, method, params, sessionId: this.#id })}\0`);
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  async attach(targetId: string): Promise<Session> {
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    const tab = new Session(this.#pipe, sessionId);
    this.#tabs.set(sessionId, tab);
    return tab;
  }

  #route({ id, sessionId, method, params, result, error }: Message): void {
    const session = sessionId === undefined ? this : this.#tabs.get(sessionId);
    if (!session) return;
    if (id !== undefined) {
      if (error) session.#calls.get(id)?.reject(new Error(error.message));
      else session.#calls.get(id)?.resolve(result as never);
      session.#calls.delete(id);
    } else if (method === 'Target.detachedFromTarget') {
      const tab = this.#tabs.get(params!.sessionId!);
      if (tab) tab.#detach();
      this.#tabs.delete(params!.sessionId!);
    } else (session as EventEmitter).emit(method!, params);
  }

  #detach(): void {
    this.isDetached = true;
    this.emit('Inspector.detached', { reason: 'the browser crashed' });
    for (const tab of this.#tabs.values()) tab.#detach();
    for (const call of this.#calls.values()) call.reject(new Error('the browser has closed the tab'));
    this.#calls.clear();
  }
}
