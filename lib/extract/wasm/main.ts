// AssemblyScript, compiled to scanner.wasm. It allocates nothing: `scanner.ts` lays out the memory and passes addresses.

export { lookUp } from './memo';
export { nextSpan, scan } from './scan';
