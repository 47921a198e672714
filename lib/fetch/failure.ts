/** An error that already has its reason code. */
export class Failure extends Error {
  readonly reason: string;

  constructor(reason: string, cause?: unknown) {
    super(reason, { cause });
    this.reason = reason;
  }
}

export function reasonOf(error: Error): string {
  if (error instanceof Failure) return error.reason;
  const isMalformed = error.name === 'HTTPParserError' || error.name === 'HeadersOverflowError';
  return isMalformed ? 'bad-response' : 'connection';
}
