import { pipeline, Readable } from 'node:stream';
import { InputError } from '../input-error.js';
import { peek } from './peek.js';

export type TextInput = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;
type Chunks = AsyncGenerator<string | Uint8Array>;

const GZIP = Buffer.from([0x1f, 0x8b]);
export const ZIP = Buffer.from('PK\x03\x04', 'latin1');
/** This much inflates to 4MB at most. */
const ZIP_STEP_BYTES = 4096;
/** Folders, and what macOS and Windows add to an archive. */
const NO_DATA = /\/$|(?:^|\/)(?:__MACOSX\/|\.|Thumbs\.db$)/;
const SPREADSHEET = /^(?:\[Content_Types\]\.xml$|mimetype$|xl\/|_rels\/|docProps\/)/;

/** The input, or the file in it if it is gzipped or zipped. */
export async function* unpacked(input: TextInput): Chunks {
  const [[first], chunks] = await peek(withWholeStart(input), () => true);
  const start = first instanceof Uint8Array ? first : new Uint8Array();
  if (GZIP.equals(start.subarray(0, GZIP.length))) yield* withWholeStart(gunzipped(chunks));
  else if (ZIP.equals(start.subarray(0, ZIP.length))) yield* withWholeStart(unzipped(chunks));
  else yield* chunks;
}

/** Joins the first chunks until they are long enough for any signature or byte-order mark. */
async function* withWholeStart(input: TextInput): Chunks {
  let start: Buffer | null = Buffer.alloc(0);
  for await (const chunk of typeof input === 'string' ? [input] : input) {
    if (start && typeof chunk !== 'string') start = Buffer.concat([start, chunk]);
    if (start && typeof chunk !== 'string' && start.length < ZIP.length) continue;
    if (start?.length) refusePacked(start);
    if (start?.length) yield start;
    if (!start || typeof chunk === 'string') yield chunk;
    start = null;
  }
  if (start?.length) yield start;
}

function damaged(kind: string): InputError {
  return new InputError(`the ${kind} file is damaged or cut short`);
}

async function* gunzipped(chunks: Chunks): Chunks {
  const gunzip = process.getBuiltinModule('node:zlib').createGunzip({ chunkSize: 64 * 1024 });
  try {
    yield* pipeline(Readable.from(chunks), gunzip, () => {});
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith('Z_') ? damaged('gzip') : error;
  }
}

async function* unzipped(chunks: Chunks): Chunks {
  const { Unzip, UnzipInflate } = await import('fflate');
  const output: Uint8Array[] = [];
  let name: string | undefined;
  let isWhole = false;
  const unzip = new Unzip((file) => {
    if (SPREADSHEET.test(file.name)) throw new InputError('the file is a spreadsheet; save it as CSV UTF-8');
    const isData = !NO_DATA.test(file.name);
    if (isData && name !== undefined)
      throw new InputError(`the zip file holds both ${name} and ${file.name}; unpack one`);
    if (isData) name = file.name;
    file.ondata = (error, data, isLast) => {
      if (error) throw error;
      if (isData) output.push(data);
      isWhole ||= isData && isLast;
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  for await (const chunk of chunks as AsyncGenerator<Uint8Array>) {
    for (let at = 0; at < chunk.length; at += ZIP_STEP_BYTES) {
      try {
        unzip.push(chunk.subarray(at, at + ZIP_STEP_BYTES));
      } catch (error) {
        throw error instanceof InputError
          ? error
          : new InputError('the zip file is damaged, encrypted or not deflated');
      }
      yield* output.splice(0);
    }
  }
  if (!isWhole) throw name === undefined ? new InputError('the zip file holds no file') : damaged('zip');
}

/** A tar file names itself this far in. */
const SIGNATURE_BYTES = 262;

const UNREAD_PACKINGS: [name: string, signature: RegExp, command: string][] = [
  ['bzip2 (.bz2)', /^BZh[1-9](?:1AY&SY|\x17rE8P)/, 'bzcat'],
  ['xz (.xz)', /^\xfd7zXZ\0/, 'xzcat'],
  ['Zstandard (.zst)', /^(?:\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/, 'zstdcat'],
  ['7-Zip (.7z)', /^7z\xbc\xaf\x27\x1c/, '7z x'],
  ['tar (.tar, .tar.gz)', /^[^]{256}\0ustar/, 'tar xf'],
];

/** Throws if a file that starts so is packed in a way that is not read. */
export function refusePacked(start: Uint8Array): void {
  const text = Buffer.from(start.subarray(0, SIGNATURE_BYTES)).toString('latin1');
  const packing = UNREAD_PACKINGS.find(([, signature]) => signature.test(text));
  if (packing) throw new InputError(`it is a ${packing[0]} file; unpack it first, as with ${packing[2]}`);
}
