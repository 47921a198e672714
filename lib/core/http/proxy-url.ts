export const PROXY_FORM = 'an http or https URL, such as http://proxy.example:3128';

/** As in curl, a proxy without a scheme speaks http. */
export function parseProxyUrl(text: string): URL | null {
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : null;
}
