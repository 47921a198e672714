import type { Rules } from '../store.js';

/** The statements that clear all depths, and that list where tracing starts. They run on either database. */
export const RETRACE = {
  clear: `DELETE FROM queue; DELETE FROM revisits; UPDATE results SET is_in_loop = FALSE WHERE is_in_loop;
    UPDATE urls SET depth = NULL, hops = NULL, is_listed = FALSE, is_in = url IN (SELECT url FROM seeds WHERE has_fallen_back);
    DELETE FROM meta WHERE key IN ('needsTracing', 'counted')`,
  seeds: 'SELECT CASE WHEN has_fallen_back THEN fallback_url ELSE url END FROM seeds',
  listed: 'SELECT id FROM listings',
  redirects: 'SELECT id FROM results WHERE redirect_id IS NOT NULL',
};

/** The URLs that only a limit keeps out, and the text that changes when a limit does. */
export const HELD_BACK = "SELECT id FROM urls WHERE NOT is_in AND standing = 'admitted'";
export const limitsOf = ({ maxDepth, maxRedirects }: Rules): string => `${maxDepth} ${maxRedirects}`;
