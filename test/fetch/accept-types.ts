// It is type-checked against the built package, and never run.
import { type CrawlOptions, crawl, extractLinks, fetchPages, type Outcome, type Page, readCache } from 'crawlrank';

const counts: Record<Outcome, number> = { ok: 0, redirect: 0, file: 0, failed: 0, skipped: 0, checked: 0 };
const options: CrawlOptions = {};
const types: string[] = [];

for await (const page of crawl([])) counts[page.outcome]++;
for await (const page of crawl([], options)) counts[page.outcome]++;
for await (const page of crawl([], JSON.parse('{}'))) counts[page.outcome]++;
for await (const page of extractLinks({ ...options, keep: ['text'] })) page satisfies Page;
for await (const record of fetchPages(options)) counts[record.outcome]++;

for await (const page of crawl([], { accept: 'application/pdf', keep: ['text'] })) {
  if (page.outcome === 'file') page.body satisfies Buffer;
  else counts[page.outcome] += page.text.length;
}
for await (const page of readCache('', { ...options, accept: types }))
  if (page.outcome === 'file') page.body satisfies Buffer;
for await (const record of fetchPages({ accept: ['image/*'] })) await record.lease.settle(record);
