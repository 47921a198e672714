/** A cookie that the user brings. Its name, value and path are bytes, as a header has them. */
export interface GivenCookie {
  /** As a URL writes it, without a port. */
  host: string;
  hasSubdomains: boolean;
  path: string;
  isSecure: boolean;
  /** Null for one that lasts for the session. */
  expires: Date | null;
  name: string;
  value: string;
}
