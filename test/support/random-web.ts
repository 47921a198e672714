import fc from 'fast-check';
import { after, html, linking, redirect, reply, serve } from './server.js';

/** Webs of pages, redirects and failures on three hosts, with uneven latency. Node 0 is a page, and the seed. */
export const randomWebs = fc.integer({ min: 8, max: 40 }).chain((size) => {
  const target = fc.nat(size - 1);
  const node = fc.record({
    kind: fc.constantFrom('page', 'page', 'page', 'page', 'page', 'redirect', 'missing'),
    targets: fc.array(target, { minLength: 2, maxLength: 4 }),
    latencyMs: fc.constantFrom(0, 0, 0, 2, 25),
  });
  return fc
    .noBias(fc.array(node, { minLength: size, maxLength: size }))
    .map((nodes) => nodes.with(0, { ...nodes[0], kind: 'page' }));
});

export async function serveWeb(nodes) {
  const urlOf = (node) => site.url(`/${node}`, `host${node % 3}.test`);
  const site = await serve(null, (path) => {
    const node = nodes[path.slice(1)];
    if (!node) return undefined;
    const { kind, targets, latencyMs } = node;
    const page = html(`<title>${path}</title>${linking(...targets.map(urlOf))}`);
    return after(latencyMs, { page, redirect: redirect(urlOf(targets[0])), missing: reply(404) }[kind]);
  });
  return { ...site, urlOf };
}

/** The shortest depth of each node that a crawl should request, by plain relaxation. */
export function trueDepths(nodes, maxDepth = Infinity) {
  const depths = new Map([[0, 0]]);
  for (let round = 0; round < nodes.length; round++) {
    for (const [node, depth] of depths) {
      const { kind, targets } = nodes[node];
      const next = depth + Number(kind === 'page');
      for (const target of { page: targets, redirect: [targets[0]], missing: [] }[kind]) {
        if (next <= maxDepth && next < (depths.get(target) ?? Infinity)) depths.set(target, next);
      }
    }
  }
  return depths;
}
