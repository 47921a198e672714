import type { FindingKind } from '../../options/finding-kinds.js';
import { badCanonical } from './bad-canonical.js';
import { badHreflang } from './bad-hreflang.js';
import { blockedLink } from './blocked-link.js';
import { brokenAsset } from './broken-asset.js';
import { brokenFragment } from './broken-fragment.js';
import { brokenLink } from './broken-link.js';
import type { Check } from './check.js';
import { duplicateDescription } from './duplicate-description.js';
import { duplicatePage } from './duplicate-page.js';
import { duplicateTitle } from './duplicate-title.js';
import { incomplete } from './incomplete.js';
import { malformedLink } from './malformed-link.js';
import { missingAlt } from './missing-alt.js';
import { missingDescription } from './missing-description.js';
import { missingH1 } from './missing-h1.js';
import { missingTitle } from './missing-title.js';
import { mixedContent } from './mixed-content.js';
import { orphan } from './orphan.js';
import { redirectChain } from './redirect-chain.js';
import { redirectLoop } from './redirect-loop.js';
import { sitemapConflict } from './sitemap-conflict.js';
import { unchecked } from './unchecked.js';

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
