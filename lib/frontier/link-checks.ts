import type { Answer, Errand } from '../records.js';
import type { Row, Waiting } from '../store/store.js';

/** Asks for a link's target with HEAD, then with GET if that fails, since many servers get HEAD wrong. */
export function checkLink(
  { url, depth }: Pick<Waiting, 'url' | 'depth'>,
  request: (url: string, errand: Errand) => void,
  done: (row: Row) => Promise<void>,
): void {
  const rowOf = (landing: string, { outcome, status, reason }: Answer): Row => {
    const row = { url, depth, status, title: '', redirectTo: landing === url ? null : landing };
    if (outcome === 'redirect') return { ...row, outcome: 'failed', reason: 'redirect-loop' };
    return { ...row, outcome: outcome === 'ok' ? 'checked' : outcome, reason };
  };
  const ask = (method: 'HEAD' | 'GET'): void =>
    request(url, {
      purpose: 'check',
      method,
      maxBytes: 0,
      mayFollow: () => true,
      open: () => ({ write() {}, end() {} }),
      finish(landing, answer) {
        const row = rowOf(landing, answer);
        return row.outcome === 'failed' && method === 'HEAD' ? ask('GET') : done(row);
      },
    });
  ask('HEAD');
}
