import { gainInWords } from '../../../core/format.js';
import { withoutAnchor } from '../../../core/url/names.js';
import type { Query, SuggestionItem } from '../../report/catalog/types.js';
import { param, params } from './address.js';
import { choiceFilter, textFilter } from './controls.js';
import { button, type Child, el, note, say } from './dom.js';
import { saveSuggestions } from './downloads.js';
import { pagedList } from './paged-list.js';
import { pageLink, percent } from './pieces.js';
import type { Source, View } from './source.js';

const LINES_AT_ONCE = 50;

/** `known` is the end that a heading above it has named. */
export function suggestionLine(item: SuggestionItem, known?: string): HTMLElement {
  const { source, target, anchor, anchorAt, sentence, confidence, gain, file, line } = item;
  return el(
    'li',
    {},
    el(
      'p',
      { class: 'sentence' },
      sentence.slice(0, anchorAt),
      el('mark', {}, anchor),
      sentence.slice(anchorAt + anchor.length),
    ),
    known !== 'source' && note('On ', pageLink(source)),
    (known !== 'target' || target.includes('#')) && note('Link to ', pageLink(target)),
    note(
      `Rank of the target: ${gainInWords(gain)}. Confidence: ${percent(confidence)}.`,
      file !== '' && ` ${file}:${line}`,
    ),
  );
}

function grouped(items: SuggestionItem[], by: 'source' | 'target'): Child {
  const sections: HTMLElement[] = [];
  let last = '';
  for (const item of items) {
    const page = withoutAnchor(item[by]);
    if (page !== last)
      sections.push(
        el(
          'section',
          {},
          el('h3', {}, by === 'source' ? 'On ' : 'To ', pageLink((last = page))),
          el('ul', { class: 'references suggestions' }),
        ),
      );
    sections.at(-1)!.lastElementChild!.append(suggestionLine(item, by));
  }
  return el('div', {}, ...sections);
}

export function suggestions(): View {
  const query = (): Query => ({ ...params('q'), by: param('by') || 'target' });
  const [words, order] = [textFilter('q', 'Page or words'), choiceFilter('by', 'Grouped', 'By target')];
  const list = pagedList({
    list: 'suggestions',
    noun: 'links to add',
    size: LINES_AT_ONCE,
    query,
    nothing: () => 'No link to add was found.',
    draw: (items) => grouped(items, param('by') === 'source' ? 'source' : 'target'),
  });
  let shown: Source;
  const lacking = note();
  const complain = (fault: Error): void => say(lacking, fault.message);
  const save = button(
    'Download these links',
    () => void shown.list('suggestions', params('q')).then(saveSuggestions, complain),
  );
  const body = el('div', {}, el('div', { class: 'fields' }, words.element, order.element, save), list.element);
  return {
    element: el(
      'div',
      {},
      el('h2', {}, 'Links to add'),
      note('Words that mention a page and do not link to it. Each gain is that of the one link alone.'),
      lacking,
      body,
    ),
    update(source) {
      const { whyNoSuggestions } = (shown = source).summary;
      say(lacking, whyNoSuggestions ?? '');
      body.hidden = whyNoSuggestions !== null;
      if (body.hidden) return;
      words.update();
      order.update([['source', 'By source']]);
      list.update(source);
    },
  };
}
