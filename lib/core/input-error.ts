/** A fault that the user can mend. Its message is one line, and the command line prints no stack for it. */
export class InputError extends Error {
  override name = 'InputError';
  readonly exitStatus: number = 1;
}
