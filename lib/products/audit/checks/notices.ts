// What is worth a look but need not be a fault. A notice fails a check only where `--fail-on` names its kind.
import { counted, formatCount } from '../../../core/format.js';
import { withoutQuery } from '../../../core/url/names.js';
import { beyond, type Check, needsAudit } from './check.js';

/** Only single redirects of URLs in scope. Two or more in a row are reported by `redirectChain`. */
export const redirectedLink: Check = {
  heading: 'Links that redirect',
  advice: 'Link straight to the new address.',
  ofOccurrence: ({ referrer, role, url, target }, site) =>
    role === 'link' &&
    target?.hops.length === 1 &&
    target.verdict === 'good' &&
    referrer.url !== '' &&
    site.isInScope(url!) &&
    `it redirects to ${target.hops[0]}`,
};

/** Search results show about 60, and a site's name at the end may as well be cut. */
const LONGEST_TITLE = 70;

export const longTitle: Check = {
  heading: 'Long titles',
  advice: 'Shorten the title, or put what matters first.',
  ofSite: beyond(
    `the title has over ${LONGEST_TITLE} characters`,
    ({ title }) =>
      title.length > LONGEST_TITLE && `the title has ${title.length} characters, and the limit is ${LONGEST_TITLE}`,
  ),
};

const LONGEST_DESCRIPTION = 160;

export const longDescription: Check = {
  heading: 'Long descriptions',
  advice: 'Shorten the description, since search results cut it off.',
  lacks: needsAudit,
  ofSite: beyond(`the description has over ${LONGEST_DESCRIPTION} characters`, ({ facts }) => {
    const { length } = facts!.description;
    return (
      length > LONGEST_DESCRIPTION &&
      `the description has ${length} characters, and the limit is ${LONGEST_DESCRIPTION}`
    );
  }),
};

export const severalH1: Check = {
  heading: 'Several main headings',
  advice: 'Keep one h1, and make the others h2.',
  lacks: needsAudit,
  ofSite: beyond(
    'the page has more than one h1',
    ({ h1Count }) => h1Count > 1 && `the page has ${h1Count} h1 headings, and the limit is 1`,
  ),
};

const FEWEST_WORDS = 50;

export const thinPage: Check = {
  heading: 'Thin pages',
  advice: 'Say more, merge the page into another, or keep it out of the index.',
  lacks: needsAudit,
  ofSite: beyond(
    `the content has under ${FEWEST_WORDS} words`,
    ({ facts, isShell }) =>
      !isShell &&
      facts!.words < FEWEST_WORDS &&
      `the content has ${counted(facts!.words, 'word')}, and should have ${FEWEST_WORDS}`,
  ),
};

const MOST_CLICKS = 4;

export const deepPage: Check = {
  heading: 'Deep pages',
  advice: 'Link to it from a page nearer to the start.',
  ofSite: beyond(
    `the page is over ${MOST_CLICKS} clicks from the start`,
    ({ depth }) =>
      depth! > MOST_CLICKS && `the page is ${depth} clicks from the start, and the limit is ${MOST_CLICKS}`,
  ),
};

const MOST_KB = 200;
const IMAGE = /\.(?:a?png|avif|bmp|gif|jpe?g|svg|tiff?|webp)$/i;

export const heavyImage: Check = {
  heading: 'Heavy images',
  advice: 'Scale it down, or save it as WebP or AVIF.',
  lacks: needsAudit,
  ofOccurrence({ role, url, target }) {
    const kb = Math.round((target?.bytes ?? 0) / 1000);
    const isImage = (): boolean => target!.isImage || IMAGE.test(withoutQuery(url!));
    return (
      role === 'asset' &&
      kb > MOST_KB &&
      isImage() &&
      `the image has ${formatCount(kb)} kB, and the limit is ${MOST_KB}`
    );
  },
};

const PHRASES = `here,click here,this,this link,this page,link,more,read more,learn more,see more,continue reading,click,
  hier,hier klicken,mehr,weiterlesen,mehr erfahren,ici,cliquez ici,lire la suite,en savoir plus,aquí,haz clic aquí,leer más,
  qui,clicca qui,leggi tutto,klik hier,lees meer,aqui,clique aqui,leia mais,здесь,подробнее,こちら,ここ,詳しくはこちら,続きを読む,点击这里,更多`;
const VAGUE = new RegExp(`^(?:${PHRASES.split(/,\s*/).join('|')})[ .…→»›>!]*$`, 'i');
const LONGEST_PHRASE = 24;

/** The words of a link within the site tell search engines and screen readers what its target is. */
export const vagueAnchor: Check = {
  heading: 'Vague link texts',
  advice: 'Use words that say where the link leads.',
  lacks: needsAudit,
  readsGoodLinks: true,
  ofOccurrence({ role, note, page, target }) {
    if (role !== 'link' || note.length > LONGEST_PHRASE || !target?.page || target.page === page) return null;
    return VAGUE.test(note) && `its words "${note}" do not say where it leads`;
  },
};

/** On a smaller site, one link is all that most pages can have. */
const FEWEST_PAGES = 20;

/** A page that nothing links to is an orphan. */
export const fewInlinks: Check = {
  heading: 'Pages with one link to them',
  advice: 'Link to it from related pages.',
  lacks: ({ isWhole }) => !isWhole && 'a whole crawl',
  ofSite: beyond(
    'only one page links to it',
    ({ inlinks, depth }, { pages }) =>
      pages.length >= FEWEST_PAGES && inlinks === 1 && depth !== 0 && 'only 1 page links to it, and 2 or more should',
  ),
};
