import type { Transport } from '../../core/http/messages.js';
import type { CrawlOptions } from '../../core/options/options.js';
import type { RunContext } from '../../core/options/run-context.js';

/**
 * Wraps the next transport, or returns it as it is when the options do not call for more. What it opens is closed by
 * the function that it gives to `onClose`.
 */
export type Wrapper = (
  next: Transport,
  options: CrawlOptions,
  run: RunContext & { onClose: (close: () => void) => void },
) => Transport;
