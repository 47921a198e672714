import { fingerprintOf } from '../../core/facts/fingerprint.js';
import { ANY_TAG, type Collector, type Fact } from './fact.js';

const TEMPLATE = ['nav', 'header', 'footer', 'aside'];

/** What a fact that uses `ownText` has to declare. */
export const OWN_TEXT_TAGS: Fact<unknown>['tags'] = {
  ...Object.fromEntries([...TEMPLATE, 'main'].flatMap((name) => [name, `/${name}`]).map((name) => [name, true])),
  [ANY_TAG]: { role: ['main'] },
};

/** Gathers the text in `main`, or else all that is not in a menu, header or footer. */
export function ownText(): Required<Pick<Collector<string>, 'startTag' | 'endTag' | 'text'>> & { value(): string } {
  let own = '';
  let place: 'before' | 'main' | 'after' = 'before';
  let openTemplates = 0;
  // In `main`, a header holds the page's own heading.
  const isTemplate = (name: string): boolean => TEMPLATE.includes(name) && (name !== 'header' || place === 'before');
  return {
    startTag(tag) {
      if (isTemplate(tag.name)) openTemplates++;
      else if (place === 'before' && (tag.name === 'main' || tag.attribute('role') === 'main'))
        [own, place, openTemplates] = ['', 'main', 0];
    },
    endTag(name) {
      if (name === 'main' && place === 'main') place = 'after';
      else if (isTemplate(name) && openTemplates > 0) openTemplates--;
    },
    text(text, isInNoscript) {
      if (openTemplates === 0 && place !== 'after' && !isInNoscript) own += text;
    },
    value: () => own,
  };
}

export const fingerprint: Fact<string> = {
  tags: OWN_TEXT_TAGS,
  readsText: true,
  collector() {
    const own = ownText();
    return { ...own, value: () => fingerprintOf(own.value()) };
  },
};
