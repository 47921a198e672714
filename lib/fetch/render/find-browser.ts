import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { InputError } from '../../core/input-error.js';
import { quoted } from '../../core/printable.js';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(command: string): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, command));
}

function usualPlaces(): string[] {
  const { HOME = '/', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programs32 } = process.env;
  const windowsFolders = [PROGRAMFILES, programs32, LOCALAPPDATA].filter((folder) => folder !== undefined);
  return [
    ...COMMANDS.flatMap(onPath),
    ...MAC_APPS.flatMap((app) =>
      ['/', HOME].map((root) => join(root, `Applications/${app}.app/Contents/MacOS/${app}`)),
    ),
    ...WINDOWS_PROGRAMS.flatMap((program) => windowsFolders.map((folder) => join(folder, program))),
  ];
}

/** The program that `given` names, by its path or as a command, or else the first browser that is installed. */
export function findBrowser(given: string | undefined): string {
  const found = (given === undefined ? usualPlaces() : [resolve(given), ...onPath(given)]).find(isProgram);
  if (found) return found;
  const cause =
    given === undefined
      ? '--render needs Chrome, Chromium or Edge, and none was found'
      : `--browser: ${quoted(given)} is no program`;
  throw new InputError(
    `${cause}; install one, as with "apt install chromium" or from https://www.google.com/chrome/, or give its path with --browser`,
  );
}
