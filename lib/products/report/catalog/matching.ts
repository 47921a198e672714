/** What would be invisible, reorder the line, or change where a URL's parts end. */
const KEPT_ESCAPED = /[\p{C}\p{DI}%/?#&=]|(?! )\p{Z}/gu;

/** A URL with its escapes read as UTF-8, for a person. */
export function readable(url: string): string {
  if (!url.includes('%')) return url;
  return url.replace(/(?:%[\da-f]{2})+/gi, (escapes, at: number) => {
    try {
      const text = decodeURIComponent(escapes).replace(KEPT_ESCAPED, encodeURIComponent);
      return at + escapes.length === url.length && text.endsWith(' ') ? escapes : text;
    } catch {
      return escapes;
    }
  });
}

/** One form for a text, whatever its escapes, letter case and accents. */
export function folded(text: string): string {
  const plain = readable(text).toLowerCase();
  return /[^ -~]/.test(plain) ? plain.normalize('NFKD').replace(/[\u0300-\u036f]/g, '') : plain;
}

/** A host is stored in Punycode, so a word may have to be looked for in that form. */
function formsOf(word: string): string[] {
  const asUrl = word.includes('://') ? word : `http://${word}`;
  const isHost = /[^ -~]/.test(word) && URL.canParse(asUrl);
  return [folded(word), ...(isHost ? [folded(new URL(asUrl).href.replace(/^\w+:\/\/|\/$/g, ''))] : [])];
}

type Test = (text: string) => boolean;

function testOf(word: string): Test {
  const [, keyword, value = word] = /^(site|url):(.+)/.exec(word) ?? [];
  if (keyword === 'url') return (text) => text.startsWith(`${folded(value)}\n`);
  const forms = formsOf(value.replace(/^\*\./, ''));
  if (keyword !== 'site') return (text) => forms.some((form) => text.includes(form));
  return (text) => {
    const host = /^(?:https?:\/\/)?([^/\n]*)/.exec(text)![1]!;
    const isUnder = (form: string): boolean => `.${host.replace(/:\d+$/, '')}`.endsWith(`.${form}`);
    return forms.some((form) => host === form || host === `www.${form}` || (value.startsWith('*.') && isUnder(form)));
  };
}

/** Tests a `folded` text, whose first line is its URL or domain, for every word of a filter. Null for an empty filter. */
export function matcher(filter = ''): Test | null {
  const tests = filter.split(/\s+/).filter(Boolean).map(testOf);
  return tests.length > 0 ? (text) => tests.every((test) => test(text)) : null;
}

/** Tests whether a page lies in a folder: a URL, or a path of the site. Without a slash before it, it may be a folder of files too. */
export function inFolder(written = ''): ((url: string, file: string) => boolean) | null {
  const plain = (text: string): string => readable(text).normalize();
  const folder = plain(written.trim()).replace(/^\.?\/|\/$/g, '');
  if (folder === '') return null;
  const isUnder = (path: string): boolean => `${plain(path)}/`.startsWith(`${folder}/`);
  const mayBeOfFiles = !written.trim().startsWith('/');
  return (url, file) => isUnder(url) || isUnder(url.slice(url.indexOf('/', 8) + 1)) || (mayBeOfFiles && isUnder(file));
}
