import type { Transport } from '../../core/http/messages.js';
import type { RunOptions } from '../../core/options/options.js';

/**
 * Wraps the next transport, or returns it as it is when the options do not call for more. What it opens is closed by
 * the function that it gives to `onClose`.
 */
export type Wrapper = (next: Transport, options: RunOptions, onClose: (close: () => void) => void) => Transport;
