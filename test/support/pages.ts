import { bareAnswer } from '../../lib/core/http/messages.js';
import { barePage } from '../../lib/core/records.js';

export function page(url, ...targets) {
  return { ...barePage({ url, depth: 0 }, bareAnswer('ok', null, 200)), links: targets.map((url) => ({ url })) };
}

export function moved(url, redirectTo) {
  return { ...page(url), outcome: 'redirect', status: 301, redirectTo };
}
