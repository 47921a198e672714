import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';

export interface NameFiles {
  hosts: string;
  resolvConf: string;
}

export const SYSTEM_FILES: NameFiles = {
  hosts: process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts',
  resolvConf: '/etc/resolv.conf',
};

/** How this machine completes and overrides names. */
export interface NameConfig {
  hosts: Map<string, string[]>;
  /** Null where there is no resolv.conf, and only the system knows. */
  search: string[] | null;
  /** A name with fewer dots is tried under the search list first. */
  ndots: number;
}

function wordsByLine(text: string): string[][] {
  const lines = text.toLowerCase().split('\n');
  return lines.map((line) =>
    line
      .replace(/[#;].*/s, '')
      .trim()
      .split(/\s+/),
  );
}

/** The variables override the file, as they do for the C library. */
export async function readNameConfig(files: NameFiles, env = process.env): Promise<NameConfig> {
  const read = (path: string): Promise<string | null> => readFile(path, 'utf8').catch(() => null);
  const [hostsFile, resolvConf] = await Promise.all([read(files.hosts), read(files.resolvConf)]);
  const hosts = new Map<string, string[]>();
  for (const [address = '', ...names] of wordsByLine(hostsFile ?? ''))
    for (const name of isIP(address) ? names : []) hosts.set(name, [...(hosts.get(name) ?? []), address]);

  const localDomain = env.LOCALDOMAIN === undefined ? '' : `search ${env.LOCALDOMAIN}`;
  const lines = wordsByLine(`${resolvConf ?? ''}\n${localDomain}\noptions ${env.RES_OPTIONS ?? ''}`);
  const domains = lines.findLast(([key]) => key === 'search' || key === 'domain')?.slice(1) ?? [];
  const options = lines.flatMap((words) => (words[0] === 'options' ? words : []));
  return {
    hosts,
    search: resolvConf === null ? null : domains.filter((domain) => domain !== '.'),
    ndots: Number(options.findLast((option) => /^ndots:\d+$/.test(option))?.slice('ndots:'.length) ?? 1),
  };
}

/** The names to ask DNS for, in turn. */
export function candidateNames(name: string, { search, ndots }: NameConfig): string[] {
  if (name.endsWith('.') || !search) return [name];
  const completed = search.map((domain) => `${name}.${domain}`);
  return name.split('.').length > ndots ? [name, ...completed] : [...completed, name];
}
