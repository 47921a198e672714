/** From the page's address. */
export function token(): string {
  return new URLSearchParams(location.search).get('token') ?? '';
}

/** Asks the server. With a body it is a command. */
export async function ask<T>(path: string, body?: object): Promise<T> {
  const options = { headers: { 'x-token': token() }, ...(body && { method: 'POST', body: JSON.stringify(body) }) };
  const response = await fetch(path, options).catch(() => {
    throw new Error('crawlrank does not answer. Is the command still running?');
  });
  const value = (await response.json()) as T;
  if (!response.ok) throw new Error((value as { error: string }).error);
  return value;
}
