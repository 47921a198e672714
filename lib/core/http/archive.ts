import type { Transport } from './messages.js';

/** What an import crawls in place of the web. */
export interface Archive {
  answer: Transport;
  has(url: string): boolean;
  /** The URLs that are pages or redirect to one, each with that page, the oldest first. */
  starts(): Iterator<{ url: string; page: string }, void>;
}
