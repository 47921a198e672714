import { readable } from '../../report/catalog/matching.js';

const LONGEST = 34;

/** From the last part of a URL's path on, ever more of it. */
function endings(name: string): string[] {
  const whole = readable(name);
  const starts = Array.from(whole.replace(/\?.*/s, '').matchAll(/\/(?!\/|index\.html?$|$)/g), ({ index }) => index + 1);
  return [...starts.reverse().map((start) => whole.slice(start)), whole];
}

function shortened(label: string): string {
  return label.length > LONGEST ? `${label.slice(0, LONGEST / 2 - 1)}…${label.slice(-LONGEST / 2)}` : label;
}

/** For each name the shortest ending that no other has. It is cut in the middle only if that leaves it unique. */
export function distinctLabels(names: string[]): string[] {
  const all = names.map(endings);
  const labels = all.map((own, at) => {
    const isUnique = (ending: string): boolean => all.every((other, place) => place === at || !other.includes(ending));
    return own.find(isUnique) ?? names[at]!;
  });
  const short = labels.map(shortened);
  return labels.map((label, at) => (short.indexOf(short[at]!) === short.lastIndexOf(short[at]!) ? short[at]! : label));
}
