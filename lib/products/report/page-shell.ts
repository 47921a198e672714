import { readFileSync } from 'node:fs';
import { libFile } from '../../core/files/package-files.js';
import { sha256 } from '../../core/hashes.js';
import type { Packed } from './catalog/types.js';

/** The page's one HTML document. With data it is the report; without, it asks the server that sent it. */
export function pageShell(data: Packed | null): { html: string; policy: string } {
  const [script, style] = ['page.js', 'page.css'].map((name) => readFileSync(libFile(`products/ui/${name}`), 'utf8'));
  const hash = (text = ''): string => `'sha256-${sha256(text).toString('base64')}'`;
  const policy = `default-src 'none'; script-src ${hash(script)}; style-src ${hash(style)}; img-src data:; connect-src ${data ? "'none'" : "'self'"}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>crawlrank</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
  return { html, policy };
}
