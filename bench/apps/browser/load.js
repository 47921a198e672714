export async function loadRoute(path) {
  const response = await fetch(`/api${path === '/' ? '/home' : path}.json`);
  return response.ok ? response.json() : { title: 'Not found', sections: [], links: [] };
}
