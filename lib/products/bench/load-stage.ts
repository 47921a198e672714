import { existsSync } from 'node:fs';
import { Duplex } from 'node:stream';
import { types } from 'node:util';
import { asStream } from 'stream-chain';
import { requireNow } from '../../core/files/package-files.js';
import { InputError } from '../../core/input-error.js';

/** Returns what makes a new stage for each run. It may be a stream, an async generator of all pages, or a function of one page. */
export async function stageMaker(path: string): Promise<() => Promise<Duplex>> {
  const fault = (cause: string): InputError => new InputError(`--stage ${path}: ${cause}`);
  if (!existsSync(path)) throw fault('no such file');
  const { importFile } = requireNow('./core/files/import-file.js') as typeof import('../../core/files/import-file.js');
  const module = (await importFile(path).catch((error: Error) => Promise.reject(fault(error.message)))) as {
    default?: unknown;
  };
  const make = module.default;
  if (typeof make !== 'function') throw fault('its default export has to be a function that makes a stage');
  return async () => {
    const stage: unknown = types.isGeneratorFunction(make) ? make : await make();
    if (typeof stage === 'function' && !types.isGeneratorFunction(stage))
      return asStream(stage as (page: unknown) => unknown);
    if (typeof stage !== 'function' && typeof (stage as Partial<Duplex> | undefined)?.write !== 'function')
      throw fault('its default export has to return a stream, an async generator function or a function of a page');
    return stage instanceof Duplex ? stage : Duplex.from(stage as Duplex);
  };
}
