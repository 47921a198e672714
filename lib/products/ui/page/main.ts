import type { Packed } from '../../report/catalog/types.js';
import { el } from './dom.js';
import { live } from './live.js';
import { reportSource } from './source.js';
import { views } from './views.js';

const embedded = JSON.parse(document.getElementById('data')!.textContent) as Packed | null;
const header = el('header', {}, el('h1', {}, 'crawlrank'));
const shown = views(header);

document.body.append(header, el('main', {}, embedded ? shown.element : live(shown)));
if (embedded) shown.update(reportSource(embedded));
