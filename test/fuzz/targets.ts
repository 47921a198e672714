import { archives } from './archive-target.js';
import { codings, cookies, headers, sloppyAnswers } from './http-targets.js';
import { edgeLists, flagValues, seedLists } from './list-targets.js';
import { pageTarget } from './page-target.js';
import { robots, sitemaps, styleSheets, urls } from './site-targets.js';
import type { Target } from './target.js';

/** Those that need no corpus. */
export const TARGETS: Target[] = [
  pageTarget('generated pages'),
  robots,
  sitemaps,
  styleSheets,
  urls,
  headers,
  cookies,
  sloppyAnswers,
  codings,
  archives,
  seedLists,
  edgeLists,
  flagValues,
];
