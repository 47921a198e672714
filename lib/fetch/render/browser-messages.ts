// How requests and answers are put to the browser, and which of its requests are made.
import type { Protocol } from 'devtools-protocol';
import { formatOfPage, XHTML } from '../../core/http/charset.js';
import { parseHeaderLine } from '../../core/http/header-line.js';
import type { ResponseHeaders } from '../../core/http/messages.js';
import { listOf } from '../../core/options/rules.js';
import { hostOf, originOf } from '../../core/url/names.js';
import { resolveLink } from '../../core/url/resolve-link.js';
import { siteOfHost } from '../../core/url/site.js';
import type { Loaded, Wanted } from './resource-loader.js';

const CODE = new Set(['Script', 'Stylesheet']);
const DATA = new Set(['XHR', 'Fetch', 'Preflight']);
/** Pages read through POST too, as with GraphQL. The other methods only change things. */
const METHODS = new Set(['GET', 'HEAD', 'POST', 'OPTIONS']);
/** The fetcher sets these itself. */
const OUR_HEADERS = /^(?:user-agent|accept-encoding|host|sec-ch-.*|if-none-match|if-modified-since)$/;
/** The body is decoded and whole, and no header may have the browser connect to anything. */
const DROPPED_HEADERS =
  /^(?:content-encoding|content-length|transfer-encoding|connection|link|refresh|alt-svc|cache-control|expires|age|date|vary)$/;

/** No dialogs, windows, downloads, workers, sockets or other programs. A frame is a link, and is crawled as one. */
const POLICY = [
  'sandbox allow-scripts allow-same-origin allow-forms',
  'connect-src http: https: data: blob:',
  ...['worker', 'frame', 'object', 'media', 'font', 'manifest'].map((kind) => `${kind}-src 'none'`),
].join('; ');

function entriesOf(headers: ResponseHeaders): Protocol.Fetch.HeaderEntry[] {
  return Object.entries(headers).flatMap(([name, values]) => listOf(values).map((value) => ({ name, value })));
}

/** The browser is told the charset that the extractor would choose. */
export function pageHeaders(headers: ResponseHeaders, body: Buffer): Protocol.Fetch.HeaderEntry[] {
  const { encoding, isXml } = formatOfPage(body, headers['content-type']);
  return entriesOf({
    'content-type': `${isXml ? XHTML : 'text/html'}; charset=${encoding}`,
    'content-security-policy': POLICY,
    'set-cookie': headers['set-cookie'],
  });
}

/** What is kept stays in the tab's memory too, where a script need not be compiled again. */
export function resourceHeaders({ answer, isKept }: Loaded): Protocol.Fetch.HeaderEntry[] {
  const passed = entriesOf(answer.headers).filter(({ name }) => !DROPPED_HEADERS.test(name));
  return [...passed, { name: 'cache-control', value: isKept ? 'max-age=31536000' : 'no-store' }];
}

/** Null for what adds nothing to a page's links and text: images, beacons, streams of events, prefetches and the like. */
export function wantedBy(
  pageUrl: string,
  { request, resourceType }: Protocol.Fetch.RequestPausedEvent,
  signal: AbortSignal,
): Wanted | null {
  const url = resolveLink(request.url);
  const isCode = CODE.has(resourceType);
  const lines = Object.entries(request.headers).map(([name, value]) => parseHeaderLine(`${name}: ${value}`));
  const headers = Object.fromEntries(lines.filter((line) => line && !OUR_HEADERS.test(line[0])) as [string, string][]);
  const isUseless =
    headers.accept === 'text/event-stream' ||
    /prefetch/.test([headers['sec-purpose'], headers.purpose, ...Object.keys(headers)].join());
  // Preloaded data and JSON modules have no type of their own. Unlike an icon, they are asked for in the page's name.
  const isData = DATA.has(resourceType) || (resourceType === 'Other' && headers.origin !== undefined);
  if (url === null || isUseless || !(isCode || isData) || !METHODS.has(request.method)) return null;
  const parts = request.postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  const isCrossSite = hostOf(url) !== hostOf(pageUrl) && siteOfHost(hostOf(url)) !== siteOfHost(hostOf(pageUrl));
  return {
    url,
    origin: originOf(pageUrl),
    method: request.method,
    headers,
    body: parts && Buffer.concat(parts),
    isCode,
    isCrossSite,
    signal,
  };
}
