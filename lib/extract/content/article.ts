// On a page of prose, tells the article from what stands around it: teasers, comments, bylines and offers.
import {
  attribute,
  closest,
  type Element,
  erase,
  find,
  findAll,
  holds,
  isElement,
  isHeading,
  lengthOfText,
  linkShareOf,
  named,
  wordsPattern,
  textOf,
} from './elements.js';
import { namesOf } from './template.js';

const AROUND = wordsPattern(
  `sidebar|footer|masthead|share|sharing|sharedaddy|social|related|relatedposts|recommended|trending|popular|newsletter|subscribe|subscription|signup|login|promo|advert|advertisement|ads?|sponsored|popup|modal|byline|author|bio|meta|tags|date|dateline|timestamp|teaser|credits?|copyright`,
);
const SLIDES = wordsPattern('carousel|slideshow|slider');
const MEDIA = wordsPattern('gallery|carousel|slideshow|slider|video|player');
const COMMENTS = wordsPattern('comments?|commentlist|disqus|respond');
/** A run of text this long, outside links, is a sentence of a paragraph and no label. */
export const SENTENCE_LENGTH = 60;
/** With less prose than this a page has no article. */
const ARTICLE_LENGTH = 400;
const HEADLINE_LENGTH = 24;
const BODY_SHARE = 0.7;

type Prose = Map<Element, number>;

/** Notes for each block how much of its text stands in sentences. */
function weigh(element: Element, prose: Prose): number {
  let [weight, length, linked] = [0, 0, 0];
  function endRun(): void {
    if (length - linked >= SENTENCE_LENGTH && linked < length / 2 && !isHeading(element)) weight += length - linked;
    length = linked = 0;
  }
  for (const child of element.children) {
    if (!isElement(child)) length += lengthOfText(child);
    else if (!child.hasBlock) [length, linked] = [length + child.length, linked + child.linked];
    else {
      endRun();
      if (child.linked < child.length) weight += weigh(child, prose);
    }
  }
  endRun();
  prose.set(element, weight);
  return weight;
}

/** The innermost element that holds most of the prose, in more than one paragraph. */
function bodyIn(root: Element, prose: Prose): Element {
  const most = BODY_SHARE * prose.get(root)!;
  const inner = (parent: Element): Element | undefined =>
    parent.children.find(
      (it): it is Element =>
        isElement(it) && (prose.get(it) ?? 0) >= most && !/^(?:p|ul|ol|dl|table|blockquote)$/.test(it.name),
    );
  let body = root;
  for (let next; (next = inner(body)); ) body = next;
  return body;
}

/** Comments follow the article, and can be far longer. They are named so, and have a form or several entries. */
function eraseComments(root: Element, headline: Element | undefined): void {
  const isNamed = (it: Element): boolean => it.hasBlock && COMMENTS.test(namesOf(it));
  const isComments = (it: Element): boolean =>
    isNamed(it) &&
    !(headline && holds(it, headline)) &&
    it.length < root.length &&
    !!find(it, (inner) => named('form', 'article', 'time')(inner) || isNamed(inner));
  findAll(root, isComments).forEach(erase);
}

/** Several blocks that each start with a link to another page, as a list of other articles has. */
function isTeasers(element: Element): boolean {
  const titles = findAll(element, isHeading).filter((it) => it.length > 0);
  const linked = titles.filter((it) => linkShareOf(it) > 0.8 || closest(it, named('a')));
  return linked.length >= 2 && linked.length >= titles.length - 1;
}

const hasControls = (element: Element): boolean =>
  !!find(element, (it) => it.name === 'input' && /email|search|password/.test(attribute(it, 'type') ?? ''));

/** A line among the paragraphs that is the headline of another story, perhaps after a word or two such as "Read more". */
function isCrossPromotion(it: Element): boolean {
  const { length, linked } = it;
  return (
    it.name === 'p' &&
    linked >= HEADLINE_LENGTH &&
    length - linked < HEADLINE_LENGTH / 2 &&
    /\s.*\s.*\s/.test(textOf(it).trim())
  );
}

/** Inside the article's body a name counts only for what is mostly links or, in a post, has no sentence. */
function eraseInserts(part: Element, body: Element, prose: Prose, isPost: boolean): void {
  function isInsert(it: Element): boolean {
    const weight = prose.get(it) ?? 0;
    if (!it.hasBlock || isHeading(it) || it.length === 0 || weight > prose.get(body)! / 4) return false;
    if (!isPost) return linkShareOf(it) > 0.6 && AROUND.test(namesOf(it));
    if (hasControls(it) || isCrossPromotion(it) || (isTeasers(it) && linkShareOf(it) > 0.3)) return true;
    if (SLIDES.test(namesOf(it)) && find(it, named('img'))) return true;
    return AROUND.test(namesOf(it)) && (weight === 0 || linkShareOf(it) > 0.2);
  }
  findAll(part, isInsert).forEach(erase);
}

/**
 * `isMarked` says that the page calls the root its content. `isPost` says that it calls itself an article, and then a place
 * outside the article's body is evidence in itself. On any other page that place may hold a price or a further section.
 */
export function eraseAroundArticle(root: Element, isMarked: boolean, isPost: boolean): void {
  const headline =
    findAll(root, named('h1')).find((it) => it.length > 0 && linkShareOf(it) < 1) ?? find(root, named('h1'));
  eraseComments(root, headline);
  const prose: Prose = new Map();
  if (weigh(root, prose) < (isPost ? ARTICLE_LENGTH / 2 : ARTICLE_LENGTH)) return;
  const body = bodyIn(root, prose);
  eraseInserts(body, body, prose, isPost);
  let place: 'above' | 'lead' | 'below' = headline ? 'above' : 'lead';

  /** It is built as the part that holds the body is, so the article goes on in it. */
  const isSequel = (it: Element): boolean =>
    it.name === 'p'
      ? it.parent === body.parent
      : it.parent!.children.some(
          (other) => isElement(other) && holds(other, body) && other.name === it.name && other.classes === it.classes,
        );

  function isAround(it: Element): boolean {
    const [weight, names] = [prose.get(it) ?? 0, namesOf(it)];
    const isNamed = AROUND.test(names);
    if (!isPost) {
      if (linkShareOf(it) > (isNamed ? 0.3 : isMarked ? 1 : 0.5)) return true;
      return (
        !isMarked &&
        place !== 'lead' &&
        (hasControls(it) || (weight === 0 && it.linked > 0) || (isNamed && place === 'below'))
      );
    }
    if (isNamed || MEDIA.test(names) || linkShareOf(it) > 0.5 || isTeasers(it) || hasControls(it)) return true;
    return place === 'lead' ? weight === 0 && it.length > 0 : !(place === 'below' && weight > 0 && isSequel(it));
  }
  function visit(parent: Element): void {
    for (const child of parent.children.filter(isElement)) {
      if (child === body) place = 'below';
      else if (child === headline) place = place === 'above' ? 'lead' : place;
      else if (holds(child, body) || (headline && holds(child, headline))) visit(child);
      else if ((child.hasBlock || !prose.get(parent)) && isAround(child)) erase(child);
      else if (isPost) eraseInserts(child, body, prose, true);
      else if (child.hasBlock) visit(child);
    }
  }
  if (body !== root) visit(root);
}
