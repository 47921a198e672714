import { requireNow } from './package-files.js';

export const VERSION = (requireNow('../../package.json') as { version: string }).version;
