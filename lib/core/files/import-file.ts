import { pathToFileURL } from 'node:url';

/** In the command's bundle an `import` becomes a `require`, which refuses some modules. So load this file with `requireNow`. */
export function importFile(path: string): Promise<unknown> {
  return import(pathToFileURL(path).href);
}
