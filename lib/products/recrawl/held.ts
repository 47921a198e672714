import { counted, formatCount } from '../../core/format.js';
import { InputError } from '../../core/input-error.js';
import { countOf, type Losses } from './losses.js';

/** A round would have lost implausibly many pages, so it has changed nothing. */
export class RecrawlHeld extends InputError {
  readonly code = 'ERR_RECRAWL_HELD';
  override readonly exitStatus = 3;

  /** `pages` is how many were stored. */
  constructor(losses: Losses, pages: number) {
    const loss = `${formatCount(countOf(losses))} of ${counted(pages, 'stored page')} would be lost`;
    const remedy = 'The next recrawl asks again; if the loss is real, recrawl with --accept-losses';
    super(`the recrawl is held, and nothing was changed: ${loss}. ${likelyCause(losses)}. ${remedy}`);
  }
}

/** Pages become unlinked as an effect of the other losses, so that is named only when there are hardly any others. */
function likelyCause({ failing, redirected, merged, unlinked }: Losses): string {
  const [largest] = [merged, redirected, failing].sort((a, b) => b.length - a.length);
  const [first] = largest!;
  if (!first || (largest!.length === 1 && largest !== redirected))
    return `Nothing leads to ${counted(unlinked.length, 'page')} any more${first ? `, and ${first.url} gives ${first.now}` : ''}, as when a maintenance page has replaced a page that linked to them`;
  const pages = counted(largest!.length, 'page');
  if (largest === merged) return `${pages} now show one and the same content, as in maintenance, such as ${first.url}`;
  return largest === redirected
    ? `The site redirects ${pages}, as for maintenance or a login, such as ${first.url} to ${first.now}`
    : `The site no longer serves ${pages}, as after a failed deployment, such as ${first.url}: ${first.now}`;
}
