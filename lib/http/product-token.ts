/** The name in `MyBot/1.0 (+https://…)`, in lower case. */
export function productToken(userAgent: string): string {
  return (/^[\w.-]+|^\*(?!\S)/.exec(userAgent)?.[0] ?? '').toLowerCase();
}
