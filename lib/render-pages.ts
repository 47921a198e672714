import { openTransport } from './fetch/open-transport.js';
import type { Accept } from './http/messages.js';
import type { CrawlOptions } from './options/options.js';
import type { Fetched, OrFile } from './records.js';
import { renderer } from './render/renderer.js';
import type { Stage } from './stream/typed.js';

/**
 * Goes between `fetchPages` and `extractLinks`, and replaces the body of each page with what its scripts make of it.
 * `render` defaults to the frontier's, or else to `always`. What a page loads is requested through the frontier, if there is one.
 */
export function renderPages<Types extends Accept = never>(
  options: CrawlOptions & { accept?: Types } = {},
): Stage<OrFile<Fetched, Types>> {
  return renderer(options, false, openTransport) as Stage<OrFile<Fetched, Types>>;
}
