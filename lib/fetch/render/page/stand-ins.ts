// The browser's own versions wait for a drawn frame or for real time, and the page's clock waits for neither.

/** Runs the update, and shows no transition. */
function startViewTransition(given?: (() => unknown) | { update?: () => unknown }): object {
  const update = typeof given === 'function' ? given : given?.update;
  const done = Promise.resolve()
    .then(update)
    .then(() => {});
  return { updateCallbackDone: done, ready: done, finished: done, types: new Set(), skipTransition() {} };
}

/** For each name, the end of the last request. No other page shares this one's storage. */
const queues = new Map<string, Promise<unknown>>();

type Holder = (lock: Lock | null) => unknown;

function requestLock(name: string, ...rest: [Holder] | [LockOptions, Holder]): Promise<unknown> {
  const [{ mode = 'exclusive', ifAvailable, steal }, hold] = rest.length === 1 ? [{} as LockOptions, rest[0]] : rest;
  const before = steal ? undefined : queues.get(name);
  if (before && ifAvailable) return Promise.resolve(null).then(hold);
  const done = Promise.resolve(before).then(() => hold({ name, mode }));
  const release = (): boolean => queues.get(name) === released && queues.delete(name);
  const released: Promise<unknown> = done.then(release, release);
  if (mode === 'exclusive') queues.set(name, released);
  return done;
}

export function installStandIns(): void {
  Object.assign(Document.prototype, { startViewTransition });
  // Only a secure origin has locks.
  if (window.LockManager) Object.assign(LockManager.prototype, { request: requestLock });
}
