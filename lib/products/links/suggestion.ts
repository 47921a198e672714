// The browser compiles this file too, so it imports nothing.

export interface Suggestion {
  source: string;
  /** It may have a fragment. */
  target: string;
  /** The words of `sentence` to link. */
  anchor: string;
  sentence: string;
  /** How likely an editor is to take it. */
  confidence: number;
  /** The share by which this link alone raises the target's score. Null for a target whose score is 0. */
  gain: number | null;
  /** For a folder, the source's path from the current folder. */
  file: string;
  line: number;
}

export const SUGGESTION_COLUMNS = [
  'source',
  'target',
  'anchor',
  'sentence',
  'confidence',
  'gain',
  'file',
  'line',
] as const;
