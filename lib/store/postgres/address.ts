import { existsSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { withoutBrackets } from '../../core/url/address.js';
import { refusal, shownState } from '../state-name.js';
import { type Tls, TLS_SETTINGS, tlsAttempts } from './tls.js';

export interface Server {
  /** For the driver, which fills in what it leaves out from the `PG*` variables. */
  connectionString: string;
  /** To try in turn. */
  tls: Tls[];
}

export interface Address {
  /** Fit to print. */
  name: string;
  /** To try in turn. */
  servers: Server[];
  /** Whether the server has to be a standby, or must not be one. Null takes either. */
  wantsStandby: boolean | null;
  schema: string | null;
}

const LONGEST_NAME_BYTES = 63;
const MAX_HOSTS = 32;
const DEFAULT_PORT = '5432';
/** Where Debian's and the stock builds put their sockets. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];
const STANDBY_BY_TARGET = new Map(
  Object.entries({
    any: null,
    'prefer-standby': null,
    'read-write': false,
    primary: false,
    'read-only': true,
    standby: true,
  }),
);
const URL_PARTS = /^\w+:\/\/([^/?#]*@)?([^/?#@]*)(\/[^?#@]*)?(?:\?(?![^=]*@)([^#]*))?$/s;
const HOST_AND_PORT = /^(\[[^\]]*\]|[^:[\]]*)(?::(\d*))?$/;
const FORM = 'postgres://USER:PASSWORD@HOST:PORT/DATABASE?schema=NAME';

/** Reads a URL as `psql` does. The driver knows one host only, and gives the TLS settings other meanings. */
export function addressOf(written: string, env = process.env): Address {
  const name = shownState(written);
  const refuse = (cause: string): never => {
    throw refusal({ name }, cause);
  };
  const malformed = (): never => refuse(`expected ${FORM}; in a password, write / ? # and % as %2F %3F %23 and %25`);
  const [, user = '', authority = '', path = '/', query = ''] = URL_PARTS.exec(written.trim()) ?? malformed();
  const places = authority.split(',').map((place) => HOST_AND_PORT.exec(place) ?? malformed());
  const settings = new URLSearchParams(query.replaceAll('+', '%2B'));
  /** Takes a setting away from the driver. */
  const take = (key: string, fromUrl = ''): string => {
    const value = settings.get(key) || fromUrl || env[`PG${key.replaceAll('_', '').toUpperCase()}`];
    settings.delete(key);
    return value ?? '';
  };

  const schema = settings.get('schema');
  if (schema !== null && (schema === '' || schema.includes('\0') || Buffer.byteLength(schema) > LONGEST_NAME_BYTES))
    refuse(`a schema's name has 1 to ${LONGEST_NAME_BYTES} bytes`);
  const wantsStandby = STANDBY_BY_TARGET.get(take('target_session_attrs') || 'any');
  if (wantsStandby === undefined) refuse(`target_session_attrs: expected ${[...STANDBY_BY_TARGET.keys()].join(', ')}`);
  const hosts = take('host', places.map(([, host]) => withoutBrackets(unescape(host!))).join()).split(',');
  const ports = take('port', places.some(([, , port]) => port) ? places.map(([, , port]) => port).join() : '').split(
    ',',
  );
  if (hosts.length > MAX_HOSTS) refuse(`expected ${MAX_HOSTS} hosts at most`);
  if (ports.length > 1 && ports.length !== hosts.length) refuse('expected one port, or one for each host');
  if (ports.some((port) => !/^\d*$/.test(port) || Number(port) > 65_535)) malformed();
  const tls = tlsAttempts(Object.fromEntries(TLS_SETTINGS.map((key) => [key, take(key)])), refuse);

  const servers = hosts.flatMap((given, at) => {
    const port = (ports[at] ?? ports[0]) || DEFAULT_PORT;
    const sockets = SOCKET_FOLDERS.filter((folder) => existsSync(`${folder}/.s.PGSQL.${port}`));
    return (given ? [given] : [...sockets, 'localhost']).map((host): Server => {
      const all = new URLSearchParams([...settings, ['host', host], ['port', port]]);
      const connectionString = `postgres://${user}server${path}?${all.toString()}`.replaceAll(' ', '%20');
      return { connectionString, tls: host.startsWith('/') ? [false] : tls };
    });
  });
  return { name, servers, wantsStandby: wantsStandby ?? null, schema };
}
