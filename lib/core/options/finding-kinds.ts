import { PATTERNS } from './rules.js';

const ERROR_KINDS = [
  'broken-link',
  'broken-asset',
  'broken-fragment',
  'malformed-link',
  'redirect-loop',
  'incomplete',
] as const;

const NOTICE_KINDS = [
  'redirected-link',
  'long-title',
  'long-description',
  'several-h1',
  'thin-page',
  'deep-page',
  'heavy-image',
  'vague-anchor',
  'few-inlinks',
] as const;

export const FINDING_KINDS = [
  ...ERROR_KINDS,
  'site-hidden',
  'local-link',
  'blocked-link',
  'unchecked',
  'redirect-chain',
  'missing-title',
  'duplicate-title',
  'missing-description',
  'duplicate-description',
  'missing-h1',
  'missing-alt',
  'duplicate-page',
  'bad-canonical',
  'bad-hreflang',
  'sitemap-conflict',
  'orphan',
  'mixed-content',
  ...NOTICE_KINDS,
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];
/** The gravest first. */
export const SEVERITIES = ['error', 'warning', 'notice'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function severityOf(kind: FindingKind): Severity {
  const isAmong = (kinds: readonly string[]): boolean => kinds.includes(kind);
  return isAmong(ERROR_KINDS) ? 'error' : isAmong(NOTICE_KINDS) ? 'notice' : 'warning';
}

/** Reads `KIND` or `KIND=REGEX`. Null if it is neither. */
export function parseIgnored(text: string): { kind: FindingKind; pattern: RegExp | null } | null {
  const [, name = '', source] = /^([^=]*)(?:=(.+))?$/s.exec(text) ?? [];
  const kind = FINDING_KINDS.find((known) => known === name.trim().toLowerCase());
  if (!kind || (source !== undefined && !PATTERNS.accepts(source))) return null;
  return { kind, pattern: source === undefined ? null : new RegExp(source) };
}
