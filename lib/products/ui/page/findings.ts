import { counted, formatCount } from '../../../core/format.js';
import type { GroupItem } from '../../report/catalog/findings.js';
import { readable } from '../../report/catalog/matching.js';
import type { CheckItem, Query, Summary, Severity } from '../../report/catalog/types.js';
import { addressOf, changed, param, params } from './address.js';
import { type Choices, choiceFilter, textFilter } from './controls.js';
import { button, changeDetector, el, note, redraw, say } from './dom.js';
import { saveFindings } from './downloads.js';
import { groupCard, groupLine, placeLine } from './finding-lines.js';
import { pagedList } from './paged-list.js';
import type { Source, View } from './source.js';

const filters = (): Query => params('severity', 'kind', 'folder', 'group');

export function countOf({ checks }: Summary, severity: Severity): number {
  return checks.reduce((sum, check) => sum + (check.severity === severity ? check.count : 0), 0);
}

function checkLine({ kind, heading, count, lacks }: CheckItem): HTMLElement {
  const found = el('a', { href: addressOf('findings', { kind }) }, formatCount(count));
  const result = lacks ? `Not checked without ${lacks}` : count > 0 ? found : 'None found';
  return el('tr', { class: lacks ? 'lacking' : '' }, el('th', { scope: 'row' }, heading), el('td', {}, result));
}

function checksTable({ checks, outsideUnchecked }: Summary): HTMLElement[] {
  const outside =
    outsideUnchecked !== null &&
    el(
      'tr',
      { class: 'lacking' },
      el('th', { scope: 'row' }, 'Links to other sites'),
      el('td', {}, `Not checked ${outsideUnchecked}`),
    );
  return [
    el('h2', {}, 'What was checked'),
    el('table', { class: 'checks' }, el('tbody', {}, outside, ...checks.map(checkLine))),
  ];
}

/** Why a list may be short: the checks that the filters ask for and that were not made. */
function notChecked({ checks, outsideUnchecked }: Summary): string {
  const kind = param('kind');
  const lacking = checks.filter((check) => check.lacks && (!kind || check.kind === kind));
  const options = new Set(lacking.flatMap(({ lacks }) => lacks!.split(/ (?=--)/)));
  return [
    lacking.length > 0 &&
      `${kind ? 'This kind was' : `${counted(lacking.length, 'kind')} of finding ${lacking.length > 1 ? 'were' : 'was'}`} not checked without ${[...options].join(' and ')}.`,
    outsideUnchecked && `Links to other sites were not checked ${outsideUnchecked}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** One group with all its places. */
function wholeGroup(): View {
  let group: GroupItem | undefined;
  const places = pagedList({
    list: 'findings',
    noun: 'findings',
    pageParam: 'at',
    size: 50,
    query: filters,
    nothing: () => 'The crawl no longer has this finding.',
    draw: (items) => el('ul', { class: 'references card' }, ...items.map(({ row }) => placeLine(row, group))),
  });
  const back = el('a', {}, '← All findings');
  const head = el('ul');
  const hasChanged = changeDetector();

  async function show(source: Source): Promise<void> {
    if (hasChanged(source, JSON.stringify(filters()))) {
      [group] = (await source.list('groups', filters())).items;
      redraw(head, group !== undefined && groupCard(group, source.summary, []));
    }
    places.update(source);
  }
  return {
    element: el('div', {}, el('p', {}, back), head, places.element),
    update(source) {
      back.href = changed({ group: '', at: '' });
      show(source).catch(() => places.update(source));
    },
  };
}

/** Moves the focus to the group that has been opened, or back to the link that had opened it. */
function keepPlace(closed: string, group: HTMLElement, groups: HTMLElement): void {
  const links = [...groups.querySelectorAll('a')];
  const link = param('group') ? group.querySelector('a') : links.find(({ hash }) => hash.endsWith(`group=${closed}`));
  link?.focus({ preventScroll: true });
  link?.scrollIntoView({ block: param('group') ? 'start' : 'center' });
}

/** The findings as a list of things to do. */
export function findings(): View {
  const severity = choiceFilter('severity', 'Severity', 'Any');
  const kind = choiceFilter('kind', 'Kind', 'All kinds');
  const folder = textFilter('folder', 'Folder');
  const [total, gaps] = [el('span', { role: 'status', class: 'found' }), note()];
  const checks = el('section', { class: 'card' });
  const groups = pagedList({
    list: 'groups',
    noun: 'things to mend',
    size: 25,
    query: filters,
    nothing: () =>
      Object.values(filters()).some(Boolean) ? 'No finding matches these filters.' : 'Nothing to mend was found.',
    draw: (items, { summary }) =>
      el(
        'ul',
        {},
        ...items.map((item) =>
          groupLine(item, summary, addressOf('findings', { ...filters(), page: param('page'), group: item.key })),
        ),
      ),
  });
  const group = wholeGroup();
  const [hasNewSource, hasNewFilters] = [changeDetector(), changeDetector()];
  let shown: Source;
  let openGroup = param('group');

  const complain = (fault: Error): void => say(total, fault.message);
  const save = button(
    'Download these findings',
    () => void shown.list('findings', filters()).then(saveFindings, complain),
  );
  async function count(source: Source, query: Query): Promise<void> {
    const { total: held, missing } = await source.list('findings', { ...query, count: '0' });
    if (JSON.stringify(query) !== JSON.stringify(filters())) return;
    say(total, missing === 'some' ? `At least ${counted(held, 'finding')}` : counted(held + missing, 'finding'));
  }

  const title = el('h2', { tabindex: -1 }, 'What to mend first');
  // A count at the foot of the view changes the list at its head.
  checks.addEventListener(
    'click',
    ({ target }) => target instanceof HTMLAnchorElement && setTimeout(() => title.focus()),
  );
  const heading = el(
    'div',
    {},
    title,
    note(total, '. Errors come first, then what stands on the pages with most rank.'),
  );
  return {
    element: el(
      'div',
      {},
      el('div', { class: 'fields' }, severity.element, kind.element, folder.element, save),
      heading,
      gaps,
      groups.element,
      group.element,
      checks,
    ),
    update(source) {
      const { summary } = (shown = source);
      const labelled = (value: string, label: string, count: number): Choices[number] => [
        value,
        `${label} (${formatCount(count)})`,
      ];
      severity.update([
        labelled('error', 'Errors', countOf(summary, 'error')),
        labelled('warning', 'Warnings', countOf(summary, 'warning')),
        labelled('notice', 'Notices', countOf(summary, 'notice')),
      ]);
      kind.update(summary.checks.filter(({ count }) => count > 0).map((it) => labelled(it.kind, it.heading, it.count)));
      folder.update(summary.folders.map((path) => [readable(path), path]));
      say(gaps, notChecked(summary));
      if (hasNewSource(source)) redraw(checks, ...checksTable(summary));
      if (hasNewFilters(source, JSON.stringify(filters()))) count(source, filters()).catch(complain);
      group.element.hidden = !(groups.element.hidden = param('group') !== '');
      (param('group') ? group : groups).update(source);
      if (param('group') !== openGroup) keepPlace(openGroup, group.element, groups.element);
      openGroup = param('group');
    },
  };
}
