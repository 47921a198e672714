import { explained, explaining } from '../../core/files/file-errors.js';
import { counted } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { refusePacked } from '../../core/input/unpacked.js';
import { type WarningOptions, warn } from '../../core/options/options.js';
import { archiveFiles, isZip, type ReadAt } from './archive-files.js';
import { ByteReader } from './byte-reader.js';
import { BadMember, fileBytes, memberAfter } from './file-bytes.js';

const MAX_LINE_BYTES = 64 * 1024;
const MAX_FIELDS = 1000;
const FIRST_LINE = /^WARC\/\d+\.\d+\s*$/;
/** Some writers count two bytes too few, and some go on with the next record at once. Anything else shows a wrong length. */
const RECORD_END = /^([^]{0,2}?)(?:\r\n|(WARC\/\d+\.\d+\s*)|\s*)$/;

export interface WarcRecord {
  /** Names are in lower case. Values lack the angle brackets that ids have, and that wget puts around URLs. */
  fields: Map<string, string>;
  /** As much of it as was asked for. */
  block: Buffer;
  length: number;
}

async function nextLine(reader: ByteReader): Promise<string | null> {
  return (await reader.line(MAX_LINE_BYTES)).toString() || null;
}

/** What follows a record's first line. Null if that makes no sense, or is cut off. */
async function readRecord(
  reader: ByteReader,
  maxBytes: number,
): Promise<(WarcRecord & { hasReadNextStart: boolean }) | null> {
  const fields = new Map<string, string>();
  for (let count = 0, line; (line = (await nextLine(reader))?.trim()) !== ''; count++) {
    if (line === undefined || count === MAX_FIELDS) return null;
    const colon = line.indexOf(':');
    const value = line.slice(colon + 1).trim();
    if (colon > 0) fields.set(line.slice(0, colon).toLowerCase(), value.replace(/^<(.*)>$/, '$1'));
  }
  if (!/^\d+$/.test(fields.get('content-length') ?? '')) return null;
  const length = Number(fields.get('content-length'));
  const block = await reader.block(length, maxBytes);
  if (!block) return null;
  const skipped = length - block.length;
  const after = await reader.line(MAX_LINE_BYTES);
  const [, rest = '', next] = RECORD_END.exec(after.toString('latin1')) ?? [null, null];
  if (rest === null) return null;
  const whole = rest.trim() === '' || skipped > 0 ? block : Buffer.concat([block, after.subarray(0, rest.length)]);
  return { fields, block: whole, length: whole.length + skipped, hasReadNextStart: next !== undefined };
}

/** Gives null for each stretch that is no record. */
async function* recordsIn(bytes: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<WarcRecord | null> {
  const reader = new ByteReader(bytes);
  for (let line; (line = await nextLine(reader)) !== null; ) {
    if (!FIRST_LINE.test(line) && /[^\s\0]/.test(line)) yield null;
    for (let isAtStart = FIRST_LINE.test(line); isAtStart; ) {
      const record = await readRecord(reader, maxBytes);
      isAtStart = record?.hasReadNextStart ?? false;
      yield record;
    }
  }
}

async function startOf(readAt: ReadAt): Promise<Buffer> {
  let start = Buffer.alloc(0);
  try {
    for await (const chunk of fileBytes(readAt)) if ((start = Buffer.concat([start, chunk])).length >= 64) break;
  } catch (error) {
    if (!(error instanceof BadMember)) throw error;
    if (start.length === 0) throw new InputError('its gzip data is damaged from the start');
  }
  return start;
}

/** Throws unless the file starts as an archive does. */
export function checkArchive(path: string): Promise<void> {
  return explaining(`cannot read ${path}`, async () => {
    for await (const readAt of archiveFiles(path, { unzips: false })) {
      const start = await startOf(readAt);
      refusePacked(start);
      if (!isZip(start) && !/^\s*WARC\/\d/.test(start.toString('latin1', 0, 64)))
        throw new InputError(start.length === 0 ? 'it is empty' : 'it is not a WARC file');
    }
  });
}

/** The records of one file, and null for each damaged stretch. */
async function* recordsAndGaps(readAt: ReadAt, maxBytes: number): AsyncGenerator<WarcRecord | null> {
  for (let start: number | null = 0; start !== null; ) {
    try {
      yield* recordsIn(fileBytes(readAt, start), maxBytes);
      start = null;
    } catch (error) {
      if (!(error instanceof BadMember)) throw error;
      yield null;
      start = await memberAfter(readAt, error);
    }
  }
}

/** The whole records of a WARC or WACZ file. Damage costs the records that it touches, and gives one warning. */
export async function* warcRecords(
  path: string,
  maxBytes: number,
  options: WarningOptions,
): AsyncGenerator<WarcRecord> {
  let count = 0;
  let gaps = 0;
  let isInGap = false;
  try {
    for await (const readAt of archiveFiles(path))
      for await (const record of recordsAndGaps(readAt, maxBytes)) {
        if (record && isInGap) gaps++;
        isInGap = record === null;
        if (!record) continue;
        count++;
        yield record;
      }
  } catch (error) {
    throw explained(error, `cannot read ${path}`);
  }
  if (gaps > 0) warn(options, `${path}: it is damaged in ${counted(gaps, 'place')}; the records there are left out`);
  if (isInGap)
    warn(options, `${path}: it is cut off or damaged after ${counted(count, 'record')}; only those were read`);
}
