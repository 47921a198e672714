import { toMdast } from 'hast-util-to-mdast';
import { gfmStrikethroughToMarkdown } from 'mdast-util-gfm-strikethrough';
import { gfmTableToMarkdown } from 'mdast-util-gfm-table';
import { type Options, toMarkdown } from 'mdast-util-to-markdown';
import { mainContent } from './main-content.js';
import { type Absolute, tidied } from './tidy.js';
import { bodyOf } from './tree.js';

const STYLE: Options = {
  bullet: '-',
  rule: '-',
  resourceLink: true,
  // Padding would make each row as wide as the widest.
  extensions: [gfmTableToMarkdown({ tablePipeAlign: false }), gfmStrikethroughToMarkdown()],
};
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f]/g;

/** The main content of a page as GitHub Flavored Markdown. */
export function markdownOf(html: string, absolute: Absolute): string {
  const children = tidied(mainContent(html, bodyOf(html)), absolute, []);
  return toMarkdown(toMdast({ type: 'root', children }), STYLE)
    .replace(CONTROLS, '')
    .trim();
}
