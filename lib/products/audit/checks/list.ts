import type { FindingKind } from '../../../core/options/finding-kinds.js';
import { badHreflang } from './bad-hreflang.js';
import { brokenFragment } from './broken-fragment.js';
import type { Check } from './check.js';
import { incomplete, unchecked } from './coverage.js';
import { badCanonical, orphan, sitemapConflict } from './indexing.js';
import {
  blockedLink,
  brokenAsset,
  brokenLink,
  malformedLink,
  mixedContent,
  redirectChain,
  redirectLoop,
} from './links.js';
import {
  duplicateDescription,
  duplicatePage,
  duplicateTitle,
  missingAlt,
  missingDescription,
  missingH1,
  missingTitle,
} from './markup.js';

export const CHECKS: Record<FindingKind, Check> = {
  'broken-link': brokenLink,
  'broken-asset': brokenAsset,
  'broken-fragment': brokenFragment,
  'malformed-link': malformedLink,
  'redirect-loop': redirectLoop,
  incomplete,
  'blocked-link': blockedLink,
  unchecked,
  'redirect-chain': redirectChain,
  'missing-title': missingTitle,
  'duplicate-title': duplicateTitle,
  'missing-description': missingDescription,
  'duplicate-description': duplicateDescription,
  'missing-h1': missingH1,
  'missing-alt': missingAlt,
  'duplicate-page': duplicatePage,
  'bad-canonical': badCanonical,
  'bad-hreflang': badHreflang,
  'sitemap-conflict': sitemapConflict,
  orphan,
  'mixed-content': mixedContent,
};
