import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { FOLDER } from '../debian.js';
import { installPackages } from '../packages.js';
import type { AppName } from './files.js';

const APPS = join(FOLDER, 'apps');
const MODULES = join(APPS, 'node_modules');
const PACKAGES = [
  'docsify@5.0.0',
  'react@19.3.1',
  'react-dom@19.3.1',
  'react-router@7.18.8',
  'vue@3.5.48',
  'vue-router@4.6.5',
];
/** They are JavaScript, since the types of their frameworks are not there when the project is compiled. */
const ENTRIES = { react: 'react.jsx', vue: 'vue.js' };

/** Gives the folder of an app's scripts and styles. Bundling is quick, so it is done each time and nothing goes stale. */
export async function buildApp(name: AppName): Promise<string> {
  installPackages(APPS, PACKAGES);
  const outdir = join(APPS, name);
  if (name === 'docsify') {
    mkdirSync(outdir, { recursive: true });
    copyFileSync(join(MODULES, 'docsify/dist/docsify.min.js'), join(outdir, 'app.js'));
    copyFileSync(join(MODULES, 'docsify/dist/themes/core.min.css'), join(outdir, 'app.css'));
    return outdir;
  }
  const source = (file: string): string =>
    fileURLToPath(new URL(`../../../bench/apps/browser/${file}`, import.meta.url));
  await build({
    entryPoints: [ENTRIES[name], 'style.css'].map((file) => ({ in: source(file), out: 'app' })),
    outdir,
    absWorkingDir: APPS,
    nodePaths: [MODULES],
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    jsx: 'automatic',
    define: {
      'process.env.NODE_ENV': '"production"',
      __VUE_OPTIONS_API__: 'false',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    },
    logLevel: 'warning',
  });
  return outdir;
}
