import { escapedXml } from '../../core/markup.js';
import type { FinishedCrawl } from '../../crawl/finished/finished-crawl.js';
import { targetsOf } from '../../graph/storage/digraph.js';

/** The ranked domain graph. */
export function* graphml({ domainRanks: domains, visits }: FinishedCrawl): Generator<string> {
  const names = domains.graph.names.all.map(escapedXml);
  yield `<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="pagerank" for="node" attr.name="pagerank" attr.type="double"/>
<key id="visit_count" for="node" attr.name="visit_count" attr.type="int"/>
<graph id="domains" edgedefault="directed">\n`;
  for (const [node, name] of names.entries()) {
    const data = { label: name, pagerank: domains.printed(node), visit_count: visits[node]! };
    yield `<node id="${name}">${Object.entries(data)
      .filter(([, value]) => value !== '')
      .map(([key, value]) => `<data key="${key}">${value}</data>`)
      .join('')}</node>\n`;
  }
  for (const [node, name] of names.entries()) {
    yield Array.from(
      targetsOf(domains.graph, node),
      (target) => `<edge source="${name}" target="${names[target]}"/>\n`,
    ).join('');
  }
  yield '</graph>\n</graphml>\n';
}
