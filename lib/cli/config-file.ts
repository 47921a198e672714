import { explaining } from '../core/files/file-errors.js';
import { InputError } from '../core/input-error.js';
import { isSameKey } from '../core/options/options.js';
import { quoted } from '../core/printable.js';
import { type Flag, flagsOf, type Settings, valueOf } from './flags.js';
import { readJsonObject, nearest } from './json-file.js';
import { chooseLogFormat } from './json-log.js';

/** Where two commands have a flag of one name, the row of the one that runs comes first. */
function flagsInFile(command: string): Flag[] {
  const commands = command === 'diff' ? ['diff', 'crawl', 'recrawl'] : ['crawl', 'recrawl', 'diff'];
  return commands.flatMap(flagsOf).filter(({ name }) => name !== 'config');
}

function keyOf(flag: Flag): string {
  return flag.name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** The settings in a config file. One file serves every command, and each uses what concerns it. */
export function readConfig(path: string, command: string): Promise<Settings> {
  const flags = flagsInFile(command);
  return explaining(`--config ${path}`, async () => {
    const settings: Record<string, unknown> = {};
    const entries = Object.entries(await readJsonObject(path));
    // First, so that it holds for the file's own errors.
    chooseLogFormat(entries.find(([key]) => isSameKey(key, 'log'))?.[1]);
    for (const [key, written] of entries) {
      const flag = flags.find((flag) => isSameKey(key, flag.name) || isSameKey(key, flag.setting));
      if (!flag) throw new InputError(`unknown option ${quoted(key)}; did you mean ${nearest(key, flags.map(keyOf))}?`);
      if (written === null) continue;
      if (flag.setting in settings) throw new InputError(`${keyOf(flag)} is given twice`);
      // The library's name has the unit in it, so its value is a plain number.
      const rule = isSameKey(key, flag.name) ? flag.rule : { ...flag.rule, read: undefined, expectedText: undefined };
      settings[flag.setting] = valueOf({ ...flag, rule }, written, key);
    }
    return settings;
  });
}
