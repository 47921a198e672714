import { type Check, needsAudit } from '../check.js';

const PHRASES = `here,click here,this,this link,this page,link,more,read more,learn more,see more,continue reading,click,
  hier,hier klicken,mehr,weiterlesen,mehr erfahren,ici,cliquez ici,lire la suite,en savoir plus,aquí,haz clic aquí,leer más,
  qui,clicca qui,leggi tutto,klik hier,lees meer,aqui,clique aqui,leia mais,здесь,подробнее,こちら,ここ,詳しくはこちら,続きを読む,点击这里,更多`;
const VAGUE = new RegExp(`^(?:${PHRASES.split(/,\s*/).join('|')})[ .…→»›>!]*$`, 'i');
const LONGEST = 24;

/** The words of a link within the site tell search engines and screen readers what its target is. */
export const vagueAnchor: Check = {
  heading: 'Vague link texts',
  advice: 'Use words that say where the link leads.',
  lacks: needsAudit,
  readsGoodLinks: true,
  ofOccurrence({ role, note, page, target }) {
    if (role !== 'link' || note.length > LONGEST || !target?.page || target.page === page) return null;
    return VAGUE.test(note) && `its words "${note}" do not say where it leads`;
  },
};
