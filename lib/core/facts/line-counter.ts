/** Returns the function that gives the line of a position. Positions have to be asked for in order. */
export function lineCounter(written: string, firstLine = 1): (position: number) => number {
  const text = written.includes('\r') ? written.replace(/\r(?!\n)/g, '\n') : written;
  let line = firstLine;
  let end = text.indexOf('\n');
  return (position) => {
    for (; end >= 0 && end < position; line++) end = text.indexOf('\n', end + 1);
    return line;
  };
}
