import { unescape } from 'node:querystring';

/** The `Authorization` value for the user name and password in a URL, if it has any. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}
