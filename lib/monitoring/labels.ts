const MAX_UNKNOWN = 32;
/** A code, as opposed to a URL or a sentence. */
const CODE = /^[a-z][\w-]{0,39}$/i;

/** A user's stage may invent any number of values, and each would be a series. Beyond a few, they become `other`. */
export function boundedLabel(isKnown: (value: string) => boolean): (value: string) => string {
  const unknown = new Set<string>();
  return (value) => {
    if (isKnown(value) || unknown.has(value)) return value;
    if (unknown.size === MAX_UNKNOWN || !CODE.test(value)) return 'other';
    unknown.add(value);
    return value;
  };
}
