import type { Transport } from './messages.js';

/** What an import crawls in place of the web. */
export interface Archive {
  answer: Transport;
  has(url: string): boolean;
  /** The URLs that are pages or redirect to one, each with that page, the oldest first. */
  starts(): Iterator<{ url: string; page: string }, void>;
}

const ARCHIVE = Symbol('archive');

/** Under a symbol, it goes along with every copy of the options, and is no option of the library or a state. */
export function setArchive(options: object, archive: Archive): void {
  Object.assign(options, { [ARCHIVE]: archive });
}

export function archiveOf(options: object): Archive | undefined {
  return (options as { [ARCHIVE]?: Archive })[ARCHIVE];
}
