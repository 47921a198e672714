import { ANY_TAG, type Fact } from './fact.js';

/** What a fragment can name, a line each. Null where that is not known. */
export const ids: Fact<string | null> = {
  tags: { [ANY_TAG]: { id: true }, a: { name: true } },
  empty: null,
  collector() {
    const found: string[] = [];
    return {
      startTag(tag) {
        const [id, name] = [tag.attribute('id'), tag.name === 'a' && tag.attribute('name')];
        if (id) found.push(id);
        if (name) found.push(name);
      },
      value: () => found.join('\n'),
    };
  },
};
