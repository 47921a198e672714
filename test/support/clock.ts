/** A clock for the frontier that runs this many times as fast. Requests still time out by the real one. */
export const fastClock = (speed) => ({
  now: () => performance.now() * speed,
  setTimeout: (action: () => void, ms) => setTimeout(action, ms / speed),
});
