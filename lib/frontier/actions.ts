// A GET can act: lock a wiki page, fill a cart, end a session. Links tell by their markup, and behind a login by their words.
import { unescape } from 'node:querystring';
import { unpackAnchors } from '../core/anchors.js';
import { slices } from '../core/collections/lists.js';
import { bareAnswer } from '../core/http/messages.js';
import type { CrawlOptions } from '../core/options/options.js';
import { listOf } from '../core/options/rules.js';
import { barePage, type Details, type LinkMarks, type Page } from '../core/records.js';
import { hostOf, targetOf } from '../core/url/names.js';
import type { Trust } from '../core/url/seed-trust.js';
import { siteOfHost } from '../core/url/site.js';
import { isUnjudged, type Store } from '../store/store.js';
import { onceWhenIdle, type PluginFactory, type PluginHost } from './plugin.js';

const LOGOUT =
  '(?:log|sign)[-_ ]?(?:out|off)|abmelden|ausloggen|d[eé]connexion|cerrar[-_ ]sesi[oó]n|uitloggen|ログアウト|退出登录|выйти';
const DELETE = 'delete|remove|destroy|trash|purge|löschen|supprimer|eliminar|verwijderen|削除|删除|удалить';
const VERB = `(?:${LOGOUT}|${DELETE})`;

/** A whole segment, as in `/items/1/delete` or `/logout.php`. A name with further words is an article's, and so is one in `.html`. */
const ACTS_IN_PATH = new RegExp(
  `/(?:(?:\\w+[-_.])?(?:${LOGOUT})(?:\\.\\w+)?|(?:${DELETE})(?:[-_]?\\d+|\\.(?!html?)\\w+)?)(?:[/;?]|$)`,
  'iu',
);
/** A name that has the verb, as `delete_id` has, or a value that starts or ends with it. What is searched for does not count. */
const ACTS_IN_QUERY = new RegExp(
  `[?&;](?:[\\w-]*${VERB}[\\w-]*(?:[=&]|$)|(?!(?:q|s|query|search|title|id|tag)=)[^=&]*=(?:[\\w.:/]*[-_.:/])?${VERB}(?:[-_]\\w+)?(?:&|$))`,
  'iu',
);
/** A script that starts with the verb and is given something to act on, as `/deleteItem.php?id=1` is. */
const ACTS_AS_SCRIPT = new RegExp(`/${VERB}[\\w.-]*/?\\?`, 'iu');
const SAYS_LOGOUT = new RegExp(`^\\W*(?:${LOGOUT})\\W*(?:\\(.*\\))?$`, 'iu');
const SAYS_DELETE = new RegExp(`^\\W*(?:${DELETE})(?:\\s+\\S+){0,2}\\W*$`, 'iu');
/** What a link that deletes needs, to name the thing. */
const NAMES_A_THING = /\?|\/\d+(?:\/|$)/;

/** A `fetch` hook counts, since it may log in. */
export function hasCredentials({ cookies, header, fetch }: CrawlOptions, trust: Trust): boolean {
  const isSecret = (line: string): boolean => /^[\w-]*(?:auth|cookie|token|key|session)/i.test(line.trim());
  return cookies !== undefined || fetch !== undefined || trust.hasCredentials || listOf(header).some(isSecret);
}

export function logsOutOrDeletes(url: string, text = ''): boolean {
  const target = unescape(targetOf(url));
  if (ACTS_IN_PATH.test(target) || ACTS_IN_QUERY.test(target) || ACTS_AS_SCRIPT.test(target)) return true;
  return SAYS_LOGOUT.test(text) || (SAYS_DELETE.test(text) && NAMES_A_THING.test(target));
}

function isSameSite(a: string, b: string): boolean {
  return hostOf(a) === hostOf(b) || siteOfHost(hostOf(a)) === siteOfHost(hostOf(b));
}

/** For the links of a user's extractor, which have only their `rel`. */
export function marksOf({ links }: Page): LinkMarks {
  return links.flatMap(({ rel = '' }, place): LinkMarks => (/\bnofollow\b/i.test(rel) ? [[place, 'nofollow']] : []));
}

/** The places of a page's links that are actions. For a redirect, 0 stands for its target. */
export function actionsOf(
  page: Page,
  { marks, anchors }: Details,
  { options, context, trust, store }: PluginHost,
): Set<number> | undefined {
  const isLoggedIn = hasCredentials(options, trust);
  if (options.followActions || !(marks?.length || isLoggedIn)) return undefined;
  const { url, links, redirectTo } = page;
  if (redirectTo !== null) return isLoggedIn && logsOutOrDeletes(redirectTo) ? new Set([0]) : undefined;
  const isOwnQuery = (target: string): boolean => store.naming.nameOf(target).includes('?') && isSameSite(url, target);
  const places = (marks ?? []).flatMap(([place, mark]) =>
    mark === 'acts' || isOwnQuery(links[place]!.url) ? place : [],
  );
  const texts = isLoggedIn ? (anchors ? unpackAnchors(anchors) : links) : [];
  for (const [place, { text }] of texts.entries()) if (logsOutOrDeletes(links[place]!.url, text)) places.push(place);
  // An import requests nothing, and what the archive holds has been fetched.
  return new Set(places.filter((place) => !context.archive?.has(links[place]!.url)));
}

/** Gives each action its row. That comes last, since until then an ordinary link to the URL may turn up. */
export function actionRows(results: Store): PluginFactory {
  return (frontier) => {
    const { emit, onStored, options, store } = frontier;
    const { maxDepth = Infinity, followActions = false } = options;
    const isWanted = !followActions && !isUnjudged(results.phase);
    async function settleAll(): Promise<void> {
      const within = (await results.actions()).filter(({ depth }) => (depth ?? Infinity) <= maxDepth);
      for (const targets of slices(within.sort((a, b) => (a.url < b.url ? -1 : 1)))) {
        const pages = targets.map((target) => barePage(target, bareAnswer('skipped', 'action')));
        const details = { unread: store.tracksReading ? '{}' : undefined };
        await Promise.all(pages.map((page) => store.settle({ page, details })));
        for (const page of pages) onStored(page, false);
        emit(pages);
      }
    }
    return onceWhenIdle(frontier, settleAll, () => isWanted);
  };
}
