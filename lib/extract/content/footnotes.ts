// Makes `footnote-mark` and `footnote` elements of the links to a page's notes, and of the notes.
import { attribute, closest, type Element, erase, findAll, isElement, roleOf, textOf } from './elements.js';

const NOTE = /footnote|endnote|references/i;
const LABEL = /^\[?([\p{L}\p{N}_-]{1,16})\]?$/u;

const fragmentOf = (link: Element): string => /^#(.*)/.exec(attribute(link, 'href') ?? '')?.[1] ?? '';
const saysNote = (it: Element | null): boolean => it !== null && NOTE.test(`${it.classes} ${roleOf(it)}`);

/** The note at an id: the element itself, or the block that a bare anchor stands in. */
function noteAt(target: Element): Element | null {
  const note = target.name === 'dt' ? null : closest(target, (it) => it.hasBlock);
  if (!note || !['li', 'aside', 'div', 'p'].includes(note.name)) return null;
  return [note, note.parent, note.parent?.parent ?? null].some(saysNote) ||
    /^fn[-:\d]/.test(attribute(note, 'id') ?? '')
    ? note
    : null;
}

/** Returns how many there are. */
export function markFootnotes(root: Element, byId: (id: string) => Element | undefined): number {
  const labels = new Map<Element, string>();
  const taken = new Set<string>();
  for (const link of findAll(root, (it) => it.name === 'a' && it.length < 20 && fragmentOf(it) !== '')) {
    const isRaised = link.parent!.name === 'sup' || link.children.some((it) => isElement(it) && it.name === 'sup');
    const isMark = isRaised || /noteref|footnote-ref/.test(`${link.classes} ${roleOf(link)}`);
    const [target, written] = [isMark && byId(fragmentOf(link)), LABEL.exec(textOf(link).trim())?.[1]];
    const note = target && written && noteAt(target);
    if (!note || closest(link, (it) => it === note) || (!labels.has(note) && taken.has(written))) continue;
    if (!labels.has(note)) labels.set(note, written);
    taken.add(written);
    Object.assign(link, { name: 'footnote-mark', children: [labels.get(note)] });
  }
  for (const [note, label] of labels) {
    const isWayBack = (it: Element): boolean =>
      /back(?:ref|link)/.test(`${it.classes} ${roleOf(it)}`) ||
      (it.length < 20 &&
        [label, `[${label}]`].includes(textOf(it).trim()) &&
        (it.name === 'sup' || it.classes === 'label' || fragmentOf(it) !== '')) ||
      (it.name === 'a' && /^[↩↑^]/.test(textOf(it).trim()));
    findAll(note, isWayBack).forEach(erase);
    note.children = [label, { ...note, name: 'div', classes: '' }];
    [note.name, note.tag, note.classes] = ['footnote', null, ''];
  }
  return labels.size;
}
