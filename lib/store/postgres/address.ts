import { shownState } from '../../url/database-url.js';
import { refusal } from '../sql/sql.js';

export interface Address {
  /** Fit to print. */
  name: string;
  /** For the driver, which fills in what it leaves out from the `PG*` variables. */
  connectionString: string;
  schema: string | null;
}

/** The driver reads these from a URL only, or gives them another meaning than `psql` does. */
const TLS_SETTINGS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey'];
const LONGEST_NAME_BYTES = 63;

export function addressOf(written: string): Address {
  const name = shownState(written);
  const [, base = '', query = '', fragment] = /^([^?#]*)\??([^#]*)(#)?/s.exec(written.trim())!;
  // A user with no host, as in postgres://me@/crawls, is valid here and nowhere else.
  const url = URL.parse(base.replace(/@(?=\/|$)/, '@host'));
  if (!url || fragment || url.pathname.includes('@') || /^[^=]*@/.test(query)) {
    const form = 'postgres://USER:PASSWORD@HOST:PORT/DATABASE?schema=NAME';
    throw refusal({ name }, `expected ${form}; in a password, write / ? # and % as %2F %3F %23 and %25`);
  }
  const settings = new URLSearchParams(query.replaceAll('+', '%2B'));
  const schema = settings.get('schema');
  if (schema !== null && (schema === '' || schema.includes('\0') || Buffer.byteLength(schema) > LONGEST_NAME_BYTES))
    throw refusal({ name }, `a schema's name has 1 to ${LONGEST_NAME_BYTES} bytes`);
  for (const setting of TLS_SETTINGS) {
    const value = process.env[`PG${setting.toUpperCase()}`];
    if (value && !settings.has(setting)) settings.set(setting, value);
  }
  settings.set('uselibpqcompat', 'true');
  return { name, connectionString: `${base.replaceAll(' ', '%20')}?${settings.toString()}`, schema };
}
