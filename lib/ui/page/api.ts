/** Asks the server. With a body it is a command, and carries the token from the page's address. */
export async function ask<T>(path: string, body?: object): Promise<T> {
  const token = new URLSearchParams(location.search).get('token') ?? '';
  const options = body && { method: 'POST', headers: { 'x-token': token }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error('crawlrank does not answer. Is the command still running?');
  });
  const value = (await response.json()) as T;
  if (!response.ok) throw new Error((value as { error: string }).error);
  return value;
}
