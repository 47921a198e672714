interface HasBody {
  body: Buffer | null;
}

const unjoined = new WeakMap<HasBody, Buffer[]>();

/** Gives a record a body that is joined only if someone reads it. A plain crawl does not, and saves a copy of each large page. */
export function setBodyParts(record: HasBody, parts: Buffer[]): void {
  if (parts.length === 1) return void (record.body = parts[0]!);
  const set = (value: Buffer | null): Buffer | null => {
    unjoined.delete(record);
    Object.defineProperty(record, 'body', { value, writable: true });
    return value;
  };
  unjoined.set(record, parts);
  Object.defineProperty(record, 'body', { get: () => set(Buffer.concat(parts)), set });
}

export function bodyParts(record: HasBody): Buffer[] | null {
  return unjoined.get(record) ?? (record.body && [record.body]);
}

export function lengthOf(parts: readonly Uint8Array[] | null): number {
  return parts?.reduce((sum, part) => sum + part.length, 0) ?? 0;
}
