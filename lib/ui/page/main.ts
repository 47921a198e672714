import type { ReportData } from '../../audit/report-data.js';
import { count, el, type View } from './dom.js';
import { live } from './live.js';
import { tabs } from './tabs.js';

const embedded = JSON.parse(document.getElementById('data')!.textContent) as ReportData | null;
const subject = el('p', { class: 'note' });
const views = tabs();
const titled: View = {
  element: views.element,
  update(data) {
    const { items, total } = data.seeds;
    subject.textContent = total > 1 ? `${items[0]} and ${count(total - 1)} more` : (items[0] ?? '');
    document.title = `crawlrank: ${subject.textContent}`;
    views.update(data);
  },
};

document.body.append(
  el('header', {}, el('h1', {}, 'crawlrank'), subject),
  el('main', {}, embedded ? titled.element : live(titled)),
);
if (embedded) titled.update(embedded);
