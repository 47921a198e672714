import { requireNow } from './files/package-files.js';

export const VERSION = (requireNow('../../package.json') as { version: string }).version;
export const USER_AGENT = `crawlrank/${VERSION}`;
