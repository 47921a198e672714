import type { Packed } from '../../report/catalog/types.js';
import { el, note } from './dom.js';
import { live } from './live.js';
import { reportSource } from './source.js';
import { views } from './views.js';

const embedded = JSON.parse(document.getElementById('data')!.textContent) as Packed | null;
const subject = note();
const shown = views(subject);

document.body.append(
  el('header', {}, el('h1', {}, 'crawlrank'), subject),
  el('main', {}, embedded ? shown.element : live(shown)),
);
if (embedded) shown.update(reportSource(embedded));
