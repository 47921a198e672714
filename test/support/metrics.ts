/** The samples of a scrape, by their series as written. */
export function samples(text) {
  const lines = text.split('\n').filter((line) => line && !line.startsWith('#'));
  return Object.fromEntries(lines.map((line) => [line.replace(/ \S+$/, ''), Number(line.split(' ').at(-1))]));
}

export async function scrape(url, headers = {}) {
  return (await fetch(url, { headers: { connection: 'close', ...headers } })).text();
}

export const AS_PROMETHEUS = { 'x-prometheus-scrape-timeout-seconds': '10' };

/** A route that answers only once `open` has been called, so that a test can look at a running crawl. */
export function gate(route) {
  const gated = { isReached: false };
  const opened = new Promise((resolve) => (gated.open = resolve));
  gated.route = (request, response) => {
    gated.isReached = true;
    void opened.then(() => route(request, response));
  };
  return gated;
}
