import { setImmediate } from 'node:timers/promises';
import { Meter } from '../../lib/core/meter.js';
import { until } from './server.js';

/** No work is put off for longer than this many turns of the event loop, unless it is on the clock. */
const TURNS = 4;

/**
 * A context for a crawl, and a wait until the crawl cannot go on without its reader: no request, parser or store is at work, and
 * nothing is on its clock. Before it has made `least` requests, it may only be slow to start.
 */
export function watchedRun() {
  const meter = new Meter();
  let timers = [];
  const clock = {
    now: () => performance.now(),
    setTimeout: (action: () => void, ms) => timers[timers.push(setTimeout(action, ms)) - 1],
  };
  function isAtWork() {
    // That is Node's mark on a timer that has run or was cleared.
    timers = timers.filter((timer) => !timer._destroyed);
    return timers.length > 0 || Object.values(meter.running).some((count) => count > 0);
  }
  async function isStill() {
    for (let turn = 0; turn < TURNS; turn++) if (await setImmediate().then(isAtWork)) return false;
    return true;
  }
  const standstill = (least) => until(async () => meter.requests >= least && isStill());
  return { context: { meter, clock }, standstill };
}
