/** The last value of a flag, for what has to be known even if the arguments cannot be parsed. */
export function flagIn(args: readonly string[], name: string): string | undefined {
  let value: string | undefined;
  for (const [at, arg] of args.entries()) {
    if (arg === '--') break;
    if (arg === `--${name}`) value = args[at + 1];
    else if (arg.startsWith(`--${name}=`)) value = arg.slice(arg.indexOf('=') + 1);
  }
  return value;
}
