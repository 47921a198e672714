export const CHROMIUM = process.env.CHROMIUM ?? '/usr/bin/chromium';

/** No name resolves, so nothing that the browser does on its own leaves the machine. */
export const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
