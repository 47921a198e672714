// AssemblyScript, compiled to scanner.wasm. It allocates nothing: `scanner.ts` lays out the memory and passes addresses.

export { lookUpAll } from './memo';
export { beginPage, nextSpan, scan } from './scan';
export { addBlock, scanText, textEnd } from './text';
