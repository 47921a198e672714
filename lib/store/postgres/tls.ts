import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';

export const TLS_SETTINGS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslpassword'];
/** `no-verify` is the driver's own name for `require`. */
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

/** False is plain text. */
export type Tls = ConnectionOptions | false;

/** The ways to connect that these settings stand for in `psql`, in its order. */
export function tlsAttempts(settings: Record<string, string>, refuse: (cause: string) => never): Tls[] {
  const trustsSystem = settings.sslrootcert === 'system';
  const mode = settings.sslmode || (trustsSystem ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode)) refuse(`sslmode: expected ${MODES.slice(0, -1).join(', ')}`);
  if (trustsSystem && mode !== 'verify-full') refuse('sslrootcert=system needs sslmode=verify-full');
  if (mode === 'disable') return [false];

  const home =
    process.platform === 'win32' ? join(process.env.APPDATA ?? '', 'postgresql') : join(homedir(), '.postgresql');
  const read = (setting: string, usualName: string): Buffer | undefined => {
    const path = settings[setting] || join(home, usualName);
    try {
      return settings[setting] || existsSync(path) ? readFileSync(path) : undefined;
    } catch {
      return refuse(`${setting}: cannot read ${path}`);
    }
  };
  const ca = trustsSystem ? undefined : read('sslrootcert', 'root.crt');
  if (!ca && mode === 'verify-ca') refuse(`sslmode=verify-ca needs sslrootcert, or ${join(home, 'root.crt')}`);
  const cert = read('sslcert', 'postgresql.crt');
  const tls: ConnectionOptions = {
    ca,
    ...(cert && { cert, key: read('sslkey', 'postgresql.key'), passphrase: settings.sslpassword || undefined }),
    // A root certificate that is there is used, whatever the mode.
    rejectUnauthorized: mode === 'verify-full' || (ca !== undefined && mode !== 'no-verify'),
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  return mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls];
}
