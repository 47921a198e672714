import type { Route } from './routes.js';

export const APP_NAMES = ['docsify', 'react', 'vue'] as const;
export type AppName = (typeof APP_NAMES)[number];

const LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="32" height="32"><circle cx="16" cy="16" r="16"/></svg>';
/** Without `nativeEmoji` it would take pictures from a CDN. */
const DOCSIFY_SETTINGS = {
  loadSidebar: true,
  subMaxLevel: 2,
  nativeEmoji: true,
  alias: { '/.*/_sidebar.md': '/_sidebar.md' },
};

/** Its title is no route's, so a page that was read too early shows. */
function shell(scripts: string): string {
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>Loading</title><link rel="stylesheet" href="/assets/app.css"></head>
<body><div id="app"></div>${scripts}</body>
</html>
`;
}

function markdown({ title, sections, links }: Route): string {
  const parts = sections.map(({ heading, text }) => `## ${heading}\n\n${text}`);
  const items = links.map((link, at) => {
    const { heading } = sections[at % sections.length]!;
    return `- [${link.title}](${link.path}), and its [${heading}](${link.path}?id=${heading.toLowerCase()})`;
  });
  return [`# ${title}`, ...parts, '## See also', items.join('\n')].join('\n\n');
}

function docsifyFiles(routes: readonly Route[]): [string, string][] {
  const settings = `<script>window.$docsify = ${JSON.stringify(DOCSIFY_SETTINGS)}</script>`;
  return [
    ['/index.html', shell(`${settings}<script src="/assets/app.js"></script>`)],
    // Docsify takes a page's title from that of its link in the sidebar.
    ['/_sidebar.md', routes.map(({ path, title }) => `- [${title}](${path} "${title}")`).join('\n')],
    ...routes.map((route): [string, string] => [`${route.path === '/' ? '/README' : route.path}.md`, markdown(route)]),
  ];
}

/** What an app's server has beside the built assets, by path. */
export function appFiles(name: AppName, routes: readonly Route[]): [string, string][] {
  if (name === 'docsify') return docsifyFiles(routes);
  return [
    ['/index.html', shell('<script type="module" src="/assets/app.js"></script>')],
    ['/assets/logo.svg', LOGO],
    ...routes.map((route): [string, string] => [
      `/api${route.path === '/' ? '/home' : route.path}.json`,
      JSON.stringify(route),
    ]),
  ];
}
