import { InputError } from '../input-error.js';
import { quoted } from '../printable.js';
import { parseSeed } from '../url/seed.js';
import { type CrawlForm, SWITCH_NAMES } from './protocol.js';

export function checkedForm(form: Partial<CrawlForm> | null): CrawlForm {
  const [url, maxDepth, maxPages] = [form?.url, form?.maxDepth, form?.maxPages].map((value) =>
    String(value ?? '').trim(),
  ) as [string, string, string];
  if (url === '') throw new InputError('Enter a web address, such as https://example.com/.');
  if (!parseSeed(url))
    throw new InputError(`${quoted(url)} is not a web address. Try one such as https://example.com/.`);
  if (!/^\d{0,9}$/.test(maxDepth)) throw new InputError('The depth has to be a whole number, 0 or more.');
  if (!/^(?:[1-9]\d{0,9})?$/.test(maxPages))
    throw new InputError('The page limit has to be a whole number, 1 or more.');
  return { url, maxDepth, maxPages, ...Object.fromEntries(SWITCH_NAMES.map((name) => [name, form?.[name] === true])) };
}

/** As any reader of the page may see it. */
export function withoutCredentials(form: CrawlForm): CrawlForm {
  const seed = parseSeed(form.url)!;
  return seed.credentials ? { ...form, url: seed.url } : form;
}
