/** FNV-1a. It is never 0, and states hold it. */
export function hashOf(text: string, seed = 0): number {
  let hash = seed ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0 || 1;
}

/** The same, cut to the 31 bits that V8 keeps as a small integer. */
export function smallHash(text: string, seed = 0): number {
  const hash = hashOf(text, seed);
  return (hash ^ (hash >>> 15)) >> 1;
}

/** Most crawls hash nothing, so the module is loaded only here, and not by every thread at its start. */
export function sha256(data: string | Uint8Array): Buffer {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest();
}
