import type { Clock } from '../clock.js';
import type { FactName } from '../facts/names.js';
import type { Transport } from '../http/messages.js';
import type { Meter } from '../meter.js';

/** What our own code hands to the stages of one run. It is an argument of its own, so no user's options can set any of it. */
export interface RunContext {
  meter?: Meter;
  clock?: Clock;
  /** How long requests in flight may go on after the time limit. */
  graceMs?: number;
  /** How many domains are kept in memory while others wait in the store. */
  activeDomains?: number;
  /** Facts beyond `keep` that go on each page, for the outputs. */
  spooledFacts?: readonly FactName[];
  /** Nobody takes the pages as they come, so a state need not keep track of which were read. */
  hasNoReader?: boolean;
  /** What an import crawls in place of the web. */
  archive?: Archive;
  /** What `cookies` holds, where a command has read it already. A pipe can be read only once. */
  givenCookies?: readonly GivenCookie[];
  /** The assembly tells the frontier which pages were read, so the extractor must not. */
  reportsReading?: boolean;
  /** The seeds that the user named one by one, where they come mixed with a list. */
  namedSeeds?: readonly string[];
}

/** A cookie that the user brings. Its name, value and path are bytes, as a header has them. */
export interface GivenCookie {
  /** As a URL writes it, without a port. */
  host: string;
  hasSubdomains: boolean;
  path: string;
  isSecure: boolean;
  /** Null for one that lasts for the session. */
  expires: Date | null;
  name: string;
  value: string;
}

/** What an import crawls in place of the web. */
export interface Archive {
  answer: Transport;
  has(url: string): boolean;
  /** The URLs that are pages or redirect to one, each with that page, the oldest first. */
  starts(): Iterator<{ url: string; page: string }, void>;
}
