import { open } from 'node:fs/promises';
import type { AsyncIterReader } from 'warcio';
import { explained, explaining } from '../file-errors.js';
import { counted } from '../format.js';
import { InputError } from '../input-error.js';
import { type WarningOptions, warn } from '../options/options.js';
import { BadMember, fileBytes, memberAfter } from './file-bytes.js';

const MAX_LINE_BYTES = 64 * 1024;
const MAX_FIELDS = 1000;
const FIRST_LINE = /^WARC\/\d+\.\d+\s*$/;

export interface WarcRecord {
  /** Names are in lower case. Values lack the angle brackets that ids have, and that wget puts around URLs. */
  fields: Map<string, string>;
  /** As much of it as was asked for. */
  block: Buffer;
  length: number;
}

const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

async function nextLine(reader: AsyncIterReader): Promise<string | null> {
  const bytes = await reader.readlineRaw(MAX_LINE_BYTES);
  return bytes && bufferOf(bytes).toString();
}

/** What follows a record's first line. Null if that makes no sense, or is cut off. */
async function readRecord(reader: AsyncIterReader, maxBytes: number): Promise<WarcRecord | null> {
  const fields = new Map<string, string>();
  for (let count = 0, line; (line = (await nextLine(reader))?.trim()) !== ''; count++) {
    if (line === undefined || count === MAX_FIELDS) return null;
    const colon = line.indexOf(':');
    const value = line.slice(colon + 1).trim();
    if (colon > 0) fields.set(line.slice(0, colon).toLowerCase(), value.replace(/^<(.*)>$/, '$1'));
  }
  if (!/^\d+$/.test(fields.get('content-length') ?? '')) return null;
  const length = Number(fields.get('content-length'));
  const block = length > 0 ? bufferOf(await reader.readSize(Math.min(length, maxBytes))) : Buffer.alloc(0);
  const skipped = length > block.length ? await reader.skipSize(length - block.length) : 0;
  if (block.length + skipped < length) return null;
  // Anything but the end of a line here shows that the length was wrong.
  return (await nextLine(reader))?.trim() ? null : { fields, block, length };
}

/**
 * Gives null for each stretch that is no record. warcio's own parser would take any text for a record, hide a torn one,
 * and write to the console.
 */
async function* recordsIn(bytes: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<WarcRecord | null> {
  const reader = new (await import('warcio')).AsyncIterReader(bytes, null);
  for (let line; (line = await nextLine(reader)) !== null; ) {
    if (FIRST_LINE.test(line)) yield await readRecord(reader, maxBytes);
    else if (/[^\s\0]/.test(line)) yield null;
  }
}

/** Throws unless the file starts as an archive does. */
export function checkArchive(path: string): Promise<void> {
  return explaining(`cannot read ${path}`, async () => {
    const file = await open(path);
    let start = '';
    try {
      for await (const chunk of fileBytes(file)) if ((start += chunk.toString('latin1', 0, 64)).length >= 64) break;
    } catch (error) {
      if (!(error instanceof BadMember)) throw error;
      if (start === '') throw new InputError('its gzip data is damaged from the start');
    } finally {
      await file.close();
    }
    if (!/^\s*WARC\/\d/.test(start)) throw new InputError(start === '' ? 'it is empty' : 'it is not a WARC file');
  });
}

/** The whole records of a file. Damage costs the records that it touches, and gives one warning. */
export async function* warcRecords(
  path: string,
  maxBytes: number,
  options: WarningOptions,
): AsyncGenerator<WarcRecord> {
  const file = await explaining(`cannot read ${path}`, () => open(path));
  let count = 0;
  let gaps = 0;
  let isInGap = false;
  try {
    for (let start: number | null = 0; start !== null; ) {
      try {
        for await (const record of recordsIn(fileBytes(file, start), maxBytes)) {
          if (record && isInGap) gaps++;
          isInGap = record === null;
          if (!record) continue;
          count++;
          yield record;
        }
        start = null;
      } catch (error) {
        if (!(error instanceof BadMember)) throw explained(error, `cannot read ${path}`);
        isInGap = true;
        start = await memberAfter(file, error);
      }
    }
  } finally {
    await file.close();
  }
  if (gaps > 0) warn(options, `${path}: it is damaged in ${counted(gaps, 'place')}; the records there are left out`);
  if (isInGap)
    warn(options, `${path}: it is cut off or damaged after ${counted(count, 'record')}; only those were read`);
}
