import { dictionary, readPage } from '../../lib/extract/read-page.js';

/** `readPage` with the URLs spelled out. */
export function readUrls(...args: Parameters<typeof readPage>) {
  const { urlIds, ...content } = readPage(...args);
  return { ...content, urls: urlIds.map((id) => dictionary.urls[id]) };
}
