import { isAccepted } from '../../core/http/accepted.js';
import { hasWallMarkup } from '../../core/http/bot-walls.js';
import { botChallenge, classify, isDeclaredHtml, looksComplete, looksLikeHtml } from '../../core/http/classify.js';
import { Failure } from '../../core/http/failure.js';
import { MAX_HEAD_BYTES } from '../../core/http/lenient-head.js';
import { mediaTypeOf } from '../../core/http/media-type.js';
import type { Accept, ResponseHeaders, Result } from '../../core/http/messages.js';
import { type CrawlOptions, DEFAULTS, sparingWarner } from '../../core/options/options.js';
import { resolveLink } from '../../core/url/resolve-link.js';
import { decoded, type Message, parseMessage, unframed } from './http-message.js';
import { checkArchive, type WarcRecord, warcRecords } from './records.js';

/** One answer in an archive, judged as a crawl would judge it. */
export interface Capture {
  url: string;
  date: number;
  result: Result;
  headers: ResponseHeaders;
  /** Of a page, an accepted file or a style sheet, decoded. */
  body: Buffer | null;
  isCut: boolean;
  isRevisit: boolean;
  /** The names by which a revisit finds its original, the surest first. */
  keys: string[];
}

type Judged = Pick<Capture, 'result' | 'body' | 'isCut'>;

const bodiless = (result: Result): Judged => ({ result, body: null, isCut: false });

function failed(reason: string, status: number | null): Judged {
  return bodiless({ outcome: 'failed', status, reason, redirectTo: null });
}

function isAnswerTo({ fields: answer }: WarcRecord, { fields: request }: WarcRecord, isRequestFirst: boolean): boolean {
  const [named, naming] = [answer.get('warc-concurrent-to'), request.get('warc-concurrent-to')];
  if (named !== undefined && named === request.get('warc-record-id')) return true;
  if (naming !== undefined) return naming === answer.get('warc-record-id');
  return isRequestFirst && answer.get('warc-target-uri') === request.get('warc-target-uri');
}

/** The response and revisit records, less the answers to any method but GET. A request stands before its answer or after it. */
async function* answerRecords(records: AsyncIterable<WarcRecord>): AsyncGenerator<WarcRecord> {
  let held: WarcRecord | null = null;
  let other: WarcRecord | null = null;
  for await (const record of records) {
    const type = record.fields.get('warc-type')?.toLowerCase();
    if (type === 'request') {
      other = /^(?!GET )[A-Z]+ /.test(record.block.toString('latin1', 0, 16)) ? record : null;
      if (other && held && isAnswerTo(held, other, false)) held = other = null;
    } else if (type === 'response' || type === 'revisit') {
      if (held) yield held;
      held = other && isAnswerTo(record, other, true) ? null : record;
      other = null;
    }
  }
  if (held) yield held;
}

async function judged(
  url: string,
  record: WarcRecord,
  message: Message,
  maxBytes: number,
  accept?: Accept,
): Promise<Judged> {
  const { status, headers } = message;
  const result = classify(url, status, headers);
  if (result.outcome !== 'ok') return bodiless(result);
  const notHtml: Result = { ...result, outcome: 'skipped', reason: 'not-html' };
  const isHtml = isDeclaredHtml(headers);
  const isWanted = isAccepted(headers, accept);
  if (isHtml === false && !isWanted && mediaTypeOf(headers['content-type'])?.essence !== 'text/css')
    return bodiless(notHtml);
  if (isRevisit(record)) return bodiless(isHtml === false ? notHtml : result);

  const { bytes, isCut: isShort } = unframed(message);
  const isTooLarge = record.length > record.block.length || Number(headers['content-length']) > maxBytes;
  const read = isTooLarge ? new Failure('too-large') : await decoded(bytes, headers, maxBytes);
  if (read instanceof Failure) {
    const isPage = isHtml ?? (read.reason !== 'too-large' || looksLikeHtml(bytes));
    return isPage || isWanted ? failed(read.reason, status) : bodiless(notHtml);
  }
  const { body } = read;
  if (isHtml !== false && hasWallMarkup([body])) return bodiless(botChallenge(status));
  const isPartial = isShort || read.isCut || status === 206 || record.fields.has('warc-truncated');
  // Unlike a page, a part of a file is of no use.
  if (isWanted && (isHtml === false || !looksLikeHtml(body)))
    return isPartial ? failed('truncated', status) : { result: { ...result, outcome: 'file' }, body, isCut: false };
  if (isHtml === false) return { result: notHtml, body, isCut: false };
  const isCut = isPartial && !looksComplete(body);
  if (isCut && body.length === 0) return failed('truncated', status);
  return isHtml || looksLikeHtml(body) ? { result, body, isCut } : bodiless(notHtml);
}

function isRevisit({ fields }: WarcRecord): boolean {
  return fields.get('warc-type')!.toLowerCase() === 'revisit';
}

function keysOf(record: WarcRecord, url: string): string[] {
  const { fields } = record;
  const digest = fields.get('warc-payload-digest');
  const target = fields.get('warc-refers-to-target-uri') ?? (digest === undefined ? url : '');
  const keys = isRevisit(record)
    ? [fields.get('warc-refers-to'), digest, resolveLink(target)]
    : [fields.get('warc-record-id'), digest, url];
  return keys.filter((key) => typeof key === 'string');
}

/** The answers to http and https URLs, in the order of the files. All files are checked before the first is read. */
export async function* readCaptures(paths: readonly string[], options: CrawlOptions): AsyncGenerator<Capture> {
  for (const path of paths) await checkArchive(path);
  const { maxBodyBytes = DEFAULTS.maxBodyBytes } = options;
  const warn = sparingWarner(options);
  for (const path of paths) {
    // Twice the size leaves room for the framing of chunks.
    for await (const record of answerRecords(warcRecords(path, 2 * maxBodyBytes + MAX_HEAD_BYTES, options))) {
      const target = record.fields.get('warc-target-uri') ?? '';
      const url = resolveLink(target);
      if (url === null) {
        if (/^(?:https?:|$)/i.test(target)) warn(path, 'a response without a valid URL is left out');
        continue;
      }
      // A revisit may leave out even the head.
      const isBare = isRevisit(record) && record.length === 0;
      const message = isBare ? { status: 200, headers: {}, payload: record.block } : parseMessage(record.block);
      yield {
        url,
        date: Date.parse(record.fields.get('warc-date') ?? '') || 0,
        headers: message?.headers ?? {},
        isRevisit: isRevisit(record),
        keys: keysOf(record, url),
        ...(message ? await judged(url, record, message, maxBodyBytes, options.accept) : failed('bad-response', null)),
      };
    }
  }
}
