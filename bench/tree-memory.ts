import { readdirSync, readFileSync } from 'node:fs';

/** Empty for a process that has just ended. Any other failure is thrown, since it would make the sum too small. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes((error as NodeJS.ErrnoException).code!)) return '';
    throw error;
  }
}

/** The memory of a process and its descendants. PSS counts the pages that a browser's processes share only once. */
export function treePssMb(root: number): number {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const parents = pids.map((pid) => Number(/^PPid:\s+(\d+)/m.exec(readProc(pid, 'status'))?.[1]));
  const tree = [root];
  for (const parent of tree) tree.push(...pids.filter((_, at) => parents[at] === parent));
  return (
    tree.reduce((kb, pid) => kb + Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0), 0) / 1024
  );
}
