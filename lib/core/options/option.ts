import type { Rule } from './rules.js';

/** A row of the table. The flag, its help, the config file, the checks, the types and the stored form follow from it. */
export interface Option<T = unknown> {
  rule: Rule<T>;
  default?: unknown;
  /** Without it, only the library has the option. */
  help?: string;
  /** The heading in the help, and the commands that take the flag, with spaces between them, or `*` for all. */
  group?: string;
  commands?: string;
  /**
   * How a state keeps it. `fixed` decides what the stored results mean, and holds for the state's life. `remembered`
   * may change from run to run, and is reused by a run that names no seed. `shared` is remembered, and workers that run
   * at the same time have to agree on it. Never keep a secret.
   */
  state?: 'fixed' | 'remembered' | 'shared';
  /** A run that names seeds reuses the remembered value too, or this value alone. */
  holds?: true | string;
}

export type OptionTable = Record<string, Option>;

export type OptionsOf<Table> = { [Name in keyof Table]?: Table[Name] extends { rule: Rule<infer T> } ? T : never };

type Usage = Pick<Option, 'default' | 'commands' | 'state' | 'holds'>;

/** A row that the command line has too. The help gets the rule's choices and the default by itself. */
export function flag<T, More extends Usage = object>(
  rule: Rule<T>,
  help: string,
  more?: More,
): { rule: Rule<T> } & NoInfer<More> {
  return { rule, help, ...(more as More) };
}

/** Gives rows their heading, and their commands unless they name their own. */
export function group<Rows extends OptionTable>(heading: string, commands: string, rows: Rows): Rows {
  const entries = Object.entries(rows).map(([name, row]) => [name, { group: heading, commands, ...row }]);
  return Object.fromEntries(entries) as Rows;
}

/** A flag is named after its option, less the unit. */
export function flagName(option: string): string {
  return option.replace(/(?:Ms|Bytes)$/, '').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
