import type { ResponseHeaders } from '../http/messages.js';
import type { Fact } from './fact.js';

/** A cookie is a credential, and a page may be printed or stored. */
export function keptHeaders(all: ResponseHeaders): ResponseHeaders {
  return Object.fromEntries(Object.entries(all).filter(([name]) => !/^set-cookie2?$/i.test(name)));
}

/** The extractor fills this in, since it holds for answers that are no page too, and the parser has no use for it. */
export const headers: Fact<ResponseHeaders> = { tags: {}, empty: {}, collector: () => ({ value: () => ({}) }) };
