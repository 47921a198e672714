// What the local page and its server tell each other. Both sides compile this file, so it imports nothing.

/** The form's boxes, each with its label and the arguments that it stands for. */
export const SWITCHES = {
  audit: ['Audit the pages', ['--audit']],
  checksLinks: ['Check links to other sites', ['--check-links']],
  readsSitemaps: ['Read sitemaps', ['--sitemaps']],
  followsExternal: ['Follow external sites', ['--scope', 'all']],
  renders: ['Run JavaScript', ['--render', 'auto']],
} as const;

/** Hands a crawl of the form its arguments, as JSON, in place of the command line. */
export const ARGUMENTS_VARIABLE = 'CRAWLRANK_UI_ARGUMENTS';

export type SwitchName = keyof typeof SWITCHES;
export const SWITCH_NAMES = Object.keys(SWITCHES) as SwitchName[];

export interface CrawlForm extends Partial<Record<SwitchName, boolean>> {
  url: string;
  maxDepth: string;
  maxPages: string;
}

/** The arguments of the command that a form stands for. */
export function formArguments(form: CrawlForm): string[] {
  const limits = Object.entries({ '--max-depth': form.maxDepth, '--max-pages': form.maxPages });
  return [
    form.url.trim(),
    ...limits.filter(([, value]) => value !== '').flat(),
    ...SWITCH_NAMES.flatMap((name) => (form[name] ? SWITCHES[name][1] : [])),
  ];
}

/** Of one crawl: the one that was asked for, or else the latest. */
export interface UiStatus {
  phase: 'empty' | 'running' | 'stopping' | 'done';
  /** It changes when there is new data to fetch. */
  version: number;
  counts: { pages: number; waiting: number; failed: number };
  state: string | null;
  form: CrawlForm | null;
  hasIndex: boolean;
  isIndexBehind: boolean;
  files: string[];
  error: string | null;
  /** Those of the command, if it was started here, and those that reading the state gave. */
  warnings: string[];
  /** How old the views are, if the state has changed since. */
  viewsAgeMs: number | null;
  /** Whether a crawl that this server started is running, whichever is shown. */
  isBusy: boolean;
  /** A name for each crawl that can be shown, oldest first, and the place of this one. */
  crawls: string[];
  crawl: number;
}
