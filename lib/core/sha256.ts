/** Most crawls hash nothing, so the module is loaded only here, and not by every thread at its start. */
export function sha256(data: string | Uint8Array): Buffer {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest();
}
