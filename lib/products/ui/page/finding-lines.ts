import { counted, formatCount } from '../../../core/format.js';
import { wordsFor } from '../../../core/http/reasons.js';
import type { FindingItem, GroupItem } from '../../report/catalog/findings.js';
import { readable } from '../../report/catalog/matching.js';
import type { FindingRow, Summary } from '../../report/catalog/types.js';
import { param } from './address.js';
import { type Child, el, note } from './dom.js';
import { advice, happened, isWeb, pageLink, percent } from './pieces.js';

function kindLine({ kind, severity }: Pick<GroupItem, 'kind' | 'severity'>, { checks }: Summary): Child[] {
  const { heading } = checks.find((check) => check.kind === kind)!;
  return [el('span', { class: `severity is-${severity}` }, severity), ' ', heading];
}

/** Where a finding stands. Its target and its cause are shown where they are not those of its `group`. */
export function placeLine(row: FindingRow, group?: GroupItem): HTMLElement {
  const [page, target, href, cause, code, file, line, text] = row;
  const ofNoPage = href === null ? 'The crawl as a whole' : 'A seed';
  const name = page === '' ? ofNoPage : !group && page === param('url') ? 'This page' : '';
  const where = file !== '' ? `${file}${line ? `:${line}` : ''}` : line && `line ${line}`;
  return el(
    'li',
    {},
    name === '' ? pageLink(page) : el('span', { class: 'url' }, name),
    Boolean(where) && el('code', { class: 'beside' }, String(where)),
    text !== '' && el('q', {}, text),
    Boolean(href) && href !== target && note('Written as ', el('code', { class: 'href' }, href!)),
    target !== '' && target !== group?.subject && note('Points to ', pageLink(target)),
    cause !== group?.items[0]![3] && happened(code, cause),
  );
}

export function findingLine(item: FindingItem, summary: Summary): HTMLElement {
  const line = placeLine(item.row);
  line.prepend(el('div', { class: 'title' }, ...kindLine(item, summary)));
  return line;
}

/** One thing to mend. `places` come under what it says. */
export function groupCard(group: GroupItem, summary: Summary, places: Child[]): HTMLElement {
  const { kind, subject, stake, total, items, guess } = group;
  const [, , , cause, code] = items[0]!;
  const figures = el(
    'p',
    { class: 'note number' },
    `${counted(total, 'finding')} · Rank at stake `,
    el('strong', { class: 'stake' }, percent(stake)),
  );
  const name =
    isWeb(subject) && !subject.includes(' ') ? pageLink(subject) : el('span', { class: 'url' }, readable(subject));
  return el(
    'li',
    { class: 'card group' },
    el(
      'div',
      { class: 'toolbar' },
      el('h3', {}, ...kindLine(group, summary), el('code', { class: 'beside' }, kind)),
      figures,
    ),
    subject !== cause && el('p', { class: 'subject' }, name),
    happened(code, cause),
    guess !== undefined &&
      el('p', { class: 'guess' }, 'Did you mean ', el('span', { class: 'url' }, readable(guess)), '?'),
    advice(wordsFor(code)[1] || summary.checks.find((check) => check.kind === kind)!.advice),
    ...places,
  );
}

/** With its first few places, and a link to all of them. */
export function groupLine(group: GroupItem, summary: Summary, address: string): HTMLElement {
  const { items, total } = group;
  const all = total > items.length && el('li', {}, el('a', { href: address }, `Show all ${formatCount(total)}`));
  return groupCard(group, summary, [
    el('ul', { class: 'references' }, ...items.map((row) => placeLine(row, group)), all),
  ]);
}
