import { resolve } from 'node:path';
import { Duplex } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { asStream } from 'stream-chain';
import { InputError } from '../../core/input-error.js';

/** Returns what makes a new stage for each run. It may be a stream, an async generator of all pages, or a function of one page. */
export async function stageMaker(path: string): Promise<() => Promise<Duplex>> {
  const fault = (cause: string): InputError => new InputError(`--stage ${path}: ${cause}`);
  const module = (await import(pathToFileURL(resolve(path)).href).catch((error: NodeJS.ErrnoException) => {
    throw fault(
      error.code === 'ERR_MODULE_NOT_FOUND' && error.message.includes(`'${resolve(path)}'`)
        ? 'no such file'
        : error.message,
    );
  })) as { default?: unknown };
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
