import { gzipSync } from 'node:zlib';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import type { Packed } from './catalog/types.js';
import { contentsOf } from './contents.js';
import { cutFindings } from './findings-part.js';
import { domainsPart, factsPart, linksPart, othersPart, pagesPart, seedsPart } from './parts.js';

/** Of the whole file, less the page's own script and style. */
const MAX_BYTES = 4_900_000;
/** A smaller part stays readable in the file. */
const PLAIN_BYTES = 100_000;
/** The browser unpacks and parses this much without a visible wait. */
const MAX_JSON_LENGTH = 20_000_000;
/** More would never fit, and is not worth building. */
const MAX_ENTRIES = 150_000;

/** As it stands in the page, where a `<` takes six bytes. */
function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value).replaceAll('<', '\\u003c'));
}

/** What a report carries. Each part may fill a share of the room that is left, and is cut to its best entries if it must. */
export async function packed(crawl: FinishedCrawl, maxBytes = MAX_BYTES): Promise<Packed> {
  const { site, figures, summary, findings } = await contentsOf(crawl);
  let room = maxBytes - bytesOf(summary);

  function fit<Part>(
    share: number,
    entries: number,
    best: (count: number) => Part,
  ): { part: Part; form: Part | string } {
    for (let count = Math.min(entries, MAX_ENTRIES); ; ) {
      const part = best(count);
      const json = JSON.stringify(part);
      const form = json.length <= PLAIN_BYTES ? part : gzipSync(json).toString('base64');
      const excess = Math.max(bytesOf(form) / Math.max(room * share, 1), json.length / MAX_JSON_LENGTH);
      if (excess <= 1 || count === 0) {
        room -= bytesOf(form);
        return { part, form };
      }
      count = Math.floor((count / excess) * 0.95);
    }
  }

  const findingCount = findings.totals.reduce((sum, kind) => sum + kind.findings, 0);
  const pages = fit(0.6, figures.length, (count) => pagesPart(crawl, figures, count));
  const held = pages.part.urls.length;
  const parts = {
    pages: pages.form,
    findings: fit(0.5, findingCount + findings.aliases.length, (count) => cutFindings(findings, count)).form,
    seeds: fit(0.05, summary.seeds.total, (count) => seedsPart(crawl, count)).form,
    domains: fit(0.3, crawl.visits.length, (count) => domainsPart(crawl, count)).form,
    others: fit(0.3, site.rows.length + site.resources.length + site.unfetched.length, (count) =>
      othersPart(site, count),
    ).form,
    facts: fit(0.4, held, (count) => factsPart(site, pages.part, count)).form,
    links: fit(1, held, (count) => linksPart(crawl, pages.part, count)).form,
  };
  return { ...summary, parts };
}
