import { PATTERNS } from './rules.js';

export const ERROR_KINDS = [
  'broken-link',
  'broken-asset',
  'broken-fragment',
  'malformed-link',
  'redirect-loop',
  'incomplete',
] as const;

export const FINDING_KINDS = [
  ...ERROR_KINDS,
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
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];
export type Severity = 'error' | 'warning';

export function severityOf(kind: FindingKind): Severity {
  return (ERROR_KINDS as readonly string[]).includes(kind) ? 'error' : 'warning';
}

/** Reads `KIND` or `KIND=REGEX`. Null if it is neither. */
export function parseIgnored(text: string): { kind: FindingKind; pattern: RegExp | null } | null {
  const [, name = '', source] = /^([^=]*)(?:=(.+))?$/s.exec(text) ?? [];
  const kind = FINDING_KINDS.find((known) => known === name.trim().toLowerCase());
  if (!kind || (source !== undefined && !PATTERNS.accepts(source))) return null;
  return { kind, pattern: source === undefined ? null : new RegExp(source) };
}
