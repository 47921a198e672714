export interface WarningOptions {
  /** Receives what does not stop the work, such as a bad seed. The default is `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

export function warn({ onWarning }: WarningOptions, message: string): void {
  if (onWarning) onWarning(message);
  else process.emitWarning(message, 'CrawlrankWarning');
}

const MAX_REPEATS = 10;

/** Warns once about each subject, and about ten subjects at most, since a long list has thousands. */
export function sparingWarner(options: WarningOptions): (subject: string, message: string) => void {
  const subjects = new Set<string>();
  return (subject, message) => {
    if (subjects.has(subject) || subjects.size === MAX_REPEATS) return;
    subjects.add(subject);
    warn(options, `${subject}: ${message}${subjects.size === MAX_REPEATS ? ' (no more such warnings follow)' : ''}`);
  };
}
