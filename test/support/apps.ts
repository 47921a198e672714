import { executablePath, lightPath } from './browser.js';
import { listening } from './run.js';
import { reply } from './server.js';

export const script = (code, headers = {}) => reply(200, { 'content-type': 'text/javascript', ...headers }, code);
export const json = (value, headers = {}) =>
  reply(200, { 'content-type': 'application/json', ...headers }, JSON.stringify(value));

const LINK = `const link = (href, parent = document.body) => parent.append(Object.assign(document.createElement('a'), { href, textContent: 'to' }));`;

/** A page that is empty until its code has run. The code has `link(href)`. */
export const app = (code, head = '') =>
  `<!doctype html>${head}<body><div id="app"></div><script type="module">${LINK}${code}</script>`;

export const RENDER = ['--render', 'always', '--browser', executablePath];

/** Options for a crawl that renders. Its warnings leave out the one about the sandbox, which depends on the machine. */
export function rendering(options = {}) {
  const all = listening({ render: 'always', browser: executablePath, renderConcurrency: 2, ...options });
  return { ...all, onWarning: (message) => /sandbox/.test(message) || all.onWarning(message) };
}

/** These two are for tests of what a crawl does with rendered pages, whichever browser made them. */
export const RENDER_LIGHTLY = ['--render', 'always', '--browser', lightPath];
export const renderingLightly = (options = {}) => rendering({ browser: lightPath, ...options });

export const targets = (page) => page.links.map(({ url }) => url.slice(url.indexOf('/', 8))).sort();
