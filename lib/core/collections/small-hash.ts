/** FNV-1a, cut to the 31 bits that V8 keeps as a small integer. */
export function smallHash(text: string, seed = 0): number {
  let hash = seed ^ 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) >> 1;
}
