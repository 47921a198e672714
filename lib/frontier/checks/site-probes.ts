// What an audit asks of a site as a whole: what a URL gets that cannot exist, and what its own files tell crawlers and hosts.
import { relative } from 'node:path';
import { listAt } from '../../core/collections/lists.js';
import { packReference } from '../../core/facts/reference-list.js';
import { isUnanswered } from '../../core/http/evidence.js';
import { type Answer, bareAnswer, gatheringInto } from '../../core/http/messages.js';
import type { Folder } from '../../core/url/folder.js';
import { folderOf, originOf, parentFolder, targetOf } from '../../core/url/names.js';
import { type Resource, resourceOf } from '../../store/resource.js';
import { subrequestTask } from '../hosts/task.js';
import type { PluginHost } from '../plugin.js';
import { compileRules, forbiddingRule, MAX_ROBOTS_BYTES, parseRobots } from '../robots/rules.js';
import { requestPage } from './page-request.js';

/** They say in a server's log who asked. Each is one term, so that it can be told from a page's own words. */
const MADE_UP_NAMES = ['crawlrankprobe7f3a9c', 'crawlrankprobe51e8d2'];

/** For each origin the deepest folder that holds all its pages, since a site may have only a path of its host. */
function rootsOf(pages: readonly string[]): string[] {
  const roots = new Map<string, string>();
  for (const url of pages) {
    let root = roots.get(originOf(url)) ?? folderOf(url);
    while (!url.startsWith(root)) root = parentFolder(root);
    roots.set(originOf(url), root);
  }
  return [...roots.values()].sort();
}

/** A host that says "not found" is asked once. Otherwise a second answer shows what varies from one request to the next. */
function probe(frontier: PluginHost, root: string, [name, ...others]: string[]): void {
  const hops: string[] = [];
  let redirectStatus: number | undefined;
  requestPage(frontier, root + name, {
    mayFollow(target, status) {
      redirectStatus ??= status;
      return frontier.store.isInScope(target) && hops.push(target) > 0;
    },
    async finish(_, answer, summary) {
      await frontier.store.saveResource(resourceOf('probe', root + name, answer, { hops, summary, redirectStatus }));
      if (summary && hops.length === 0 && others.length > 0) probe(frontier, root, others);
    },
  });
}

/** A crawl that obeys robots.txt shows by itself that the file forbids everything. */
function readRobots({ hosts, store }: PluginHost, root: string): void {
  const url = `${originOf(root)}/robots.txt`;
  const chunks: Buffer[] = [];
  async function finish(_url: string, { outcome }: Answer): Promise<void> {
    // A file that broke off may end in half a rule.
    if (outcome !== 'ok') return;
    const rules = compileRules(parseRobots(Buffer.concat(chunks), 'googlebot'));
    if ([targetOf(root), targetOf(root) + MADE_UP_NAMES[0]].every((path) => forbiddingRule(rules, path)))
      await store.saveResource(resourceOf('robots', url, bareAnswer('ok', null, 200)));
  }
  const open = gatheringInto(chunks);
  hosts.enqueue(
    subrequestTask(url, { purpose: 'check', maxBytes: MAX_ROBOTS_BYTES, mayFollow: () => false, open, finish }),
  );
}

/** The targets of a host's rules, as references. Of a target with placeholders, only the folder before them can be missing. */
export function ruleResources(folder: Folder): Resource[] {
  const byFile = new Map<string, string[]>();
  for (const { to, file, line } of folder.hosting.rules) {
    const [fixed = '', ...placeholders] = to.split(/(?<!^https?):(?=[a-z])|\$(?=\d)/i);
    const url = file === '' ? null : folder.ruleTarget(placeholders.length > 0 ? fixed.replace(/[^/]*$/, '') : to);
    if (url === null || !folder.has(url)) continue;
    const isOpen =
      placeholders.length > 0 &&
      (url === folder.base ||
        folder.listings.kindOf(folder.pathOf(url).replace(/\/index\.html$/, '')) === 'folder' ||
        folder.find(url + MADE_UP_NAMES[0]).kind !== 'missing');
    if (!isOpen) listAt(byFile, file).push(packReference('related', line, to.replace(/#.*/, ''), '', url));
  }
  return Array.from(byFile, ([file, rows]) => ({
    ...resourceOf('rules', folder.base + file.replace(/.*[/\\]/, ''), bareAnswer('ok', null, 200), {
      references: { base: folder.base, packed: rows.join('') },
    }),
    file: relative(folder.path, file),
  }));
}

/** `known` are the resources that earlier runs have asked for. */
export function probeSites(frontier: PluginHost, pages: readonly string[], known: readonly Resource[]): void {
  const { context, folders, options } = frontier;
  const probed = new Set(known.flatMap((it) => (it.kind === 'probe' && !isUnanswered(it) ? originOf(it.url) : [])));
  for (const root of context.archive ? [] : rootsOf(pages)) {
    if (probed.has(originOf(root))) continue;
    const folder = folders.at(root);
    if (!folder || folder.hosting.rules.length > 0) probe(frontier, folder?.base ?? root, MADE_UP_NAMES);
    if (folder ? folder.has(`${originOf(root)}/`) : options.ignoreRobots) readRobots(frontier, folder?.base ?? root);
  }
}
