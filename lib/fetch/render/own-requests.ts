import { plainRequest, sendUnlessDropped } from '../../core/http/messages.js';
import type { Resources } from '../../core/records.js';
import type { Trust } from '../../core/url/seed-trust.js';
import type { Network } from '../network/network.js';

/** Requests what pages load where no frontier does. As with `fetchPages` alone, there is no robots.txt, pace or retry. */
export class OwnRequests {
  readonly #open: () => Network;
  readonly #fail: (error: Error) => void;
  #transport: Network | undefined;

  constructor(open: () => Network, fail: (error: Error) => void) {
    this.#open = open;
    this.#fail = fail;
  }

  trusting(trust: Trust): Pick<Resources, 'request'> {
    return {
      request: (url, subrequest) => {
        subrequest.onStart?.();
        sendUnlessDropped((this.#transport ??= this.#open()).send, {
          ...plainRequest(url, trust),
          method: subrequest.method ?? 'GET',
          subrequest,
          wantsAnyBody: true,
        }).then((answer) => subrequest.finish(url, answer), this.#fail);
      },
    };
  }

  close(): void {
    this.#transport?.close();
  }
}
