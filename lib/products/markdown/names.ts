import { unescape } from 'node:querystring';
import { sha256 } from '../../core/hashes.js';
import { hostOf, targetOf, withoutQuery } from '../../core/url/names.js';

/** With a folder of the user's in front, this stays within the 260 characters of a path on Windows. */
const MAX_PATH_BYTES = 150;
const DEVICE = /^(?=(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?:\.|$))/i;

const hashOf = (url: string): string => sha256(url).toString('hex').slice(0, 12);

/** Only letters, digits and `._-`. It is never hidden, a device or `..`, and no folder ends in `.md` as a file does. */
function safe(segment: string): string {
  const plain = unescape(segment)
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_');
  return plain.replace(/^[.-]|\.$|\.(?=md$)/gi, '_').replace(DEVICE, '_') || '_';
}

function readableName(url: string): string {
  const target = targetOf(url).replace(/^([^?#]*)#[/!]/, '$1/');
  const path = withoutQuery(target);
  const rest = target.slice(path.length);
  const segments = path.slice(1).replace(/\/+/g, '/').replace(/^\//, '').split('/');
  const last = segments.pop()!.replace(/\.x?html?$/i, '') || 'index';
  let name = [hostOf(url), ...segments, last + rest].map(safe).join('/');
  if (Buffer.byteLength(name) <= MAX_PATH_BYTES) return name;
  name = new TextDecoder().decode(Buffer.from(name).subarray(0, MAX_PATH_BYTES), { stream: true });
  return `${name}~${hashOf(url)}`;
}

/** As macOS and Windows compare names. */
const folded = (name: string): string => name.toUpperCase().toLowerCase().normalize('NFD');

/**
 * A path for each URL, with slashes, that no other has on any system. Of URLs whose names would be alike, all but the shortest
 * get their hash added. So does one whose path is `reserved`.
 */
export function markdownNames(urls: readonly string[], reserved: readonly string[] = []): string[] {
  const names = urls.map(readableName);
  const owners = new Map<string, string>();
  urls.forEach((url, at) => {
    const owner = owners.get(folded(names[at]!)) ?? url;
    owners.set(
      folded(names[at]!),
      url.length < owner.length || (url.length === owner.length && url < owner) ? url : owner,
    );
  });
  for (const path of reserved) owners.delete(folded(path.slice(0, -'.md'.length)));
  return names.map((name, at) => `${name}${owners.get(folded(name)) === urls[at] ? '' : `~${hashOf(urls[at]!)}`}.md`);
}
