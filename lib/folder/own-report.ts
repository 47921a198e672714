import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Folder } from './folder.js';

/** How every report starts. */
const START = /^<!doctype html>\n<html lang="en">\n(?:<meta [^\n]*\n)+<title>crawlrank<\/title>\n/;

/** Whether a file is a report that an earlier run wrote into the folder. That is no page of the site. */
export function isOwnReport(folder: Folder, path: string): boolean {
  if (!/(?:^|\/)report\.html$/.test(path) || folder.find(folder.urlOf(path)).kind !== 'file') return false;
  try {
    return START.test(readFileSync(join(folder.path, path), 'latin1'));
  } catch {
    // The crawl reports a file that cannot be read.
    return false;
  }
}
