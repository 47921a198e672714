import { withAccept } from './accept.js';
import { withArchive } from './archive.js';
import { withCache } from './cache.js';
import { withCookies } from './cookies.js';
import { withFolder } from './folder.js';
import { withHeaders } from './headers.js';
import { withHook } from './hook.js';
import { withSaving } from './saving.js';
import { withWarc } from './warc.js';
import type { Wrapper } from './wrapper.js';

/** From the outermost to the one before the network. */
export const WRAPPERS: Wrapper[] = [
  withArchive,
  withAccept,
  withSaving,
  withCache,
  withHeaders,
  withCookies,
  withHook,
  withWarc,
  withFolder,
];
