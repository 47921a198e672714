import { detached } from '../../core/collections/memory.js';
import { productToken } from '../../core/http/header-line.js';
import { matchTarget, Pattern } from './pattern.js';

export const MAX_ROBOTS_BYTES = 512 * 1024;

export interface RobotsRule {
  allows: boolean;
  pattern: Pattern;
  /** Its number in the file. */
  line: number;
  text: string;
}

/** What a robots.txt says to one agent. */
export interface Robots {
  /** A line for each rule: its number in the file, `+` or `-`, and its pattern. This is a tenth of the compiled size. */
  rules: string;
  crawlDelayMs: number;
  sitemaps: string[];
}

export const NO_RULES: Robots = { rules: '', crawlDelayMs: 0, sitemaps: [] };

/** Reads a robots.txt by RFC 9309, with `Crawl-delay` and `Sitemap`. */
export function parseRobots(body: Buffer, agent: string): Robots {
  const lines = body
    .toString('latin1')
    .replace(/^\xef\xbb\xbf/, '')
    .split(/\r\n?|\n/);
  // A line that the size limit cut short could allow more than its author wrote.
  if (body.length >= MAX_ROBOTS_BYTES) lines.pop();
  const groups = new Map<string, Omit<Robots, 'sitemaps'>>();
  const sitemaps: string[] = [];
  let current = new Set<Omit<Robots, 'sitemaps'>>();
  // A delay is no rule, so by the RFC it does not end a group. Its authors mean it for the agents just above it.
  let delayed = new Set<Omit<Robots, 'sitemaps'>>();
  let previous = '';
  let hasRules = false;

  for (const [index, line] of lines.entries()) {
    const [, name, rest = ''] = /^[ \t]*([a-z-]+)[ \t]*:[ \t]*([^#]*)/i.exec(line) ?? [];
    const key = name?.toLowerCase();
    const value = trimBlanks(rest);
    if (key === 'user-agent') {
      if (hasRules) current = new Set();
      if (hasRules || previous === 'crawl-delay') delayed = new Set();
      hasRules = false;
      const token = productToken(value);
      if (token === '*' || (token === agent && token !== '')) {
        if (!groups.has(token)) groups.set(token, { rules: '', crawlDelayMs: 0 });
        current.add(groups.get(token)!);
        delayed.add(groups.get(token)!);
      }
    } else if (key === 'allow' || key === 'disallow') {
      hasRules = true;
      if (value === '') continue;
      for (const group of current) group.rules += `${index + 1}${key === 'allow' ? '+' : '-'}${value}\n`;
    } else if (key === 'crawl-delay') {
      const delayMs = Number.parseFloat(value.replace(',', '.')) * 1000;
      for (const group of delayed) if (delayMs > group.crawlDelayMs) group.crawlDelayMs = delayMs;
    } else {
      if (key === 'sitemap' && value !== '') sitemaps.push(Buffer.from(value, 'latin1').toString());
      continue;
    }
    previous = key;
  }

  const { rules, crawlDelayMs } = groups.get(agent) ?? groups.get('*') ?? NO_RULES;
  return { rules: detached(rules), crawlDelayMs, sitemaps };
}

/** The rules, with the one that wins first. */
export function compileRules({ rules }: Robots): RobotsRule[] {
  return Array.from(rules.matchAll(/(\d+)([+-])([^\n]*)/g), ([, line, sign, text]) => ({
    allows: sign === '+',
    pattern: new Pattern(text!),
    line: Number(line),
    text: text!,
  })).sort((a, b) => b.pattern.length - a.pattern.length || Number(b.allows) - Number(a.allows));
}

/** `trimEnd` would also take the byte A0, which can end a UTF-8 character. */
function trimBlanks(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ' || text[end - 1] === '\t') end--;
  return text.slice(0, end);
}

/** The rule that forbids a path and query, or null if it is allowed. */
export function forbiddingRule(rules: readonly RobotsRule[], pathAndQuery: string): RobotsRule | null {
  if (rules.length === 0 || pathAndQuery === '/robots.txt') return null;
  const target = matchTarget(pathAndQuery);
  const rule = rules.find(({ pattern }) => pattern.matches(target));
  return rule && !rule.allows ? rule : null;
}
