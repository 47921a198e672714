// AssemblyScript, compiled to scanner.wasm. It allocates nothing: `scanner.ts` lays out the memory and passes addresses.

export { beginSightings, nextSighting } from './attributes';
export { lookUpAll } from './memo';
export { beginPage, nextSpan, scan } from './scan';
export { addBlock, scanText, textEnd } from './text';
