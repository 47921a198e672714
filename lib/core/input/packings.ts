import { InputError } from '../input-error.js';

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
