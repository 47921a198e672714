// The browser compiles this file too, so it imports nothing.

type Words = [what: string, todo: string];

const ASK_AGAIN = 'Run the crawl again, or resume it, once the host is back.';
const LOOK_BY_HAND = 'Open it in a browser to see whether it works.';
const MEND_OR_REMOVE = 'Correct the address, redirect it, or remove what points to it.';
export const SEE_PRIVATE_ADDRESSES = 'see --private-addresses';
const SEE_LOG = "Look in the server's log, and check again later.";

/** Why a URL gave nothing, and what to do about it. */
const REASONS: Record<string, Words> = {
  robots: ['robots.txt keeps it out', 'If the site is yours, change robots.txt or crawl with --ignore-robots.'],
  trap: [
    'it looks like a crawler trap',
    'Look for filters, a calendar or a relative link that make addresses without end, or crawl with --follow-traps.',
  ],
  action: [
    'only links that act lead to it, as to edit or log out',
    'Nothing needs mending. --follow-actions requests it.',
  ],
  'not-html': ['it is not HTML', 'Nothing needs mending: only pages are read.'],
  'private-address': [
    `its address is not public; ${SEE_PRIVATE_ADDRESSES}`,
    'Link to a public address, or allow private ones if you trust the site.',
  ],
  'rate-limited': ['its host was given up, because it limited our requests', 'Crawl again with a longer --delay.'],
  'host-failing': ['its host was given up, because it was away or kept failing', ASK_AGAIN],
  'network-down': ['this machine could not reach the network', 'Resume the crawl once the network is back.'],
  'bot-challenge': ['its host answers only browsers', LOOK_BY_HAND],
  'shut-out': [
    'its host shut the crawler out, or its session ended',
    'Resume the crawl later, with a longer --delay or a new login.',
  ],
  'empty-shell': ['it stayed empty, because a request of its scripts failed', ASK_AGAIN],
  'not-a-sitemap': ['it is empty, breaks off, or is HTML', 'Have the server send the whole sitemap.'],
  'missing-intermediate': [
    'its server leaves out a certificate that only browsers can find',
    'Have the server send its whole chain of certificates.',
  ],
  'outside-folder': ['it is a symbolic link that leads out of the folder', 'Copy the file into the folder.'],
  hosted: ['its host answers for it, and not the folder', 'Nothing needs mending: check it on the live site.'],
  'soft-404': ['it gets what a made-up address gets, although with status 200', MEND_OR_REMOVE],
  'app-shell': [
    'it gets the empty shell that any address gets',
    'Crawl with --render auto, to see whether the app has such a page.',
  ],
  'needs-scripts': ['it is empty without JavaScript', 'Crawl with --render auto.'],
  'not-archived': ['the archive does not hold it', 'Import an archive that has it, or crawl the site.'],
  truncated: ['the archive holds none of its body', 'Import an archive that has it, or crawl the site.'],
  'redirect-loop': ['its redirects never end', 'Find the redirect that leads back, and point it to a page.'],
  'bad-redirect': ['it redirects to something that is no web address', "Correct the redirect's Location header."],
  'bad-response': ['its answer was not valid HTTP, or could not be decompressed', SEE_LOG],
  'too-large': ['it is larger than --max-body', 'Crawl again with a larger --max-body.'],
  unreadable: ['it could not be read', "Look at its markup. The crawl's warning names the cause."],
  connection: ['its host took no connection, or broke it off', 'Check the port, and that the server is running.'],
  proxy: ['the proxy was away, or refused the request', 'Check --proxy and the proxy variables.'],
  timeout: ['its host did not answer in time', 'Try again later, or with a longer --timeout.'],
  dns: ['its host name was not found', 'Check the spelling of the host, and whether the domain still exists.'],
  'http2-only': [
    'its server speaks only HTTP/2',
    'Have the server accept HTTP/1.1 too, as many crawlers and tools need.',
  ],
  tls: [
    'no secure connection could be made',
    "Check that the host's certificate is current, trusted and for this name.",
  ],
};

const REFUSED: Words = ['the server refused the request', LOOK_BY_HAND];
const STATUSES: Record<string, Words> = {
  401: ['the server asks for a login', 'Crawl with --cookies or --header, or open it in a browser.'],
  403: REFUSED,
  404: ['the server has no such page', MEND_OR_REMOVE],
  410: ['the page was removed for good', 'Remove the link, or point it to what took its place.'],
  429: ['the server asked us to slow down', 'Crawl again with a longer --delay.'],
  999: REFUSED,
};

type Ended = { status: number | null; reason: string | null; detail?: string | null };

/** The reason of `pages.csv`, with the status where that is the reason, or with how an unread robots.txt failed. Empty for a good result. */
export function codeOf({ status, reason, detail }: Ended): string {
  const unread = reason === 'robots' ? /^the file could not be read: (.*)/.exec(detail ?? '')?.[1] : undefined;
  if (unread) return `robots ${unread.replace(/^status /, 'http-status ')}`;
  return reason === 'http-status' ? `${reason} ${status}` : (reason ?? '');
}

export function wordsFor(code: string): Words {
  if (code.startsWith('robots ')) {
    const cause = code.slice('robots '.length);
    const [what, todo] = wordsFor(cause);
    const status = cause.startsWith('http-status') ? ` with status ${cause.split(' ')[1]}` : '';
    return [`${what}${status}, already when asked for robots.txt`, todo];
  }
  const status = /^http-status (\d+)$/.exec(code)?.[1];
  if (status === undefined) return Object.hasOwn(REASONS, code) ? REASONS[code]! : [code, ''];
  const other: Words = status.startsWith('5')
    ? ['the server failed while it answered', SEE_LOG]
    : ['the server did not give the page', MEND_OR_REMOVE];
  return STATUSES[status] ?? other;
}
