export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatDuration(ms: number): string {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Scores sum to 1, so the average page of a crawl has one part in `pages`. */
export function rankInWords(score: number, pages: number): string {
  const times = score * pages;
  if (times >= 1.25) return `${times < 9.95 ? Number(times.toFixed(1)) : formatCount(times)} times the average page`;
  return times > 0.8 ? 'about the average page' : `${Math.max(Math.round(times * 100), 1)}% of the average page`;
}

/** The day in UTC, by default today. */
export function dateInWords(epochMs = Date.now()): string {
  return new Date(epochMs).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

/** By how much a score rises. Null is a rise from 0. */
export function gainInWords(gain: number | null): string {
  return gain === null ? 'up from 0' : `${gain < 0 ? '' : '+'}${Number((100 * gain).toPrecision(2))}%`;
}
