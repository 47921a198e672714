export const FOLDER = 'markdown';

/** A page's file, as the record and the listing name it. `path` starts from the output folder, and has slashes. */
export interface Entry {
  url: string;
  title: string;
  path: string;
}

const FRONT_MATTER = /^---\r?\nurl: ".*"\r?\ntitle: ".*"\r?\npagerank: \S+\r?\n---\r?\n/;
/** No part of it is hidden or `..`, so a record that was tampered with reaches nothing outside the folder. */
const PATH = /^markdown(?:\/[^./\\()\s][^/\\()\s]*)+\.md$/;

/** A string in JSON is one in YAML too, but for the characters that YAML takes for line breaks or refuses. */
function yaml(text: string): string {
  return JSON.stringify(text).replace(/[\u2028\u2029\ufffe\uffff]/g, (it) => `\\u${it.charCodeAt(0).toString(16)}`);
}

export function fileText({ url, title }: Entry, rank: string, markdown: string): string {
  return `---\nurl: ${yaml(url)}\ntitle: ${yaml(title)}\npagerank: ${rank || 'null'}\n---\n\n${markdown}\n`;
}

/** Every version has written this front matter. A power cut can leave one of our files empty. */
export function isOurPageFile(text: string): boolean {
  return text === '' || FRONT_MATTER.test(text);
}

export function isPagePath(path: string): boolean {
  return PATH.test(path);
}
