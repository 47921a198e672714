// Every pattern here is sticky or global, and can match a given text in one way only. A failure therefore costs no more
// than the tag that it failed on, and the skimmer then moves past that tag. Counted repeats bound the regex stack.

const SPACE = '[\\t\\n\\f\\r ]';
const NAME_END = '[\\t\\n\\f\\r />]';
const VALUE = `(?:="[^"]*"|='[^']*'|=[^\\t\\n\\f\\r "'>][^\\t\\n\\f\\r >]*)?`;
const ATTRIBUTE = `${SPACE}+[\\w:@.-]+${VALUE}`;
const TAG_END = `(?:>|(?:${ATTRIBUTE}){0,32}${SPACE}*/?>)`;

export const RAW_TEXT_ELEMENTS = 'script style title textarea iframe noscript noframes noembed xmp'.split(' ');
/** The elements, besides `a`, that may hold a link or change how the rest is read. */
export const NOTABLE_ELEMENTS = [
  ...RAW_TEXT_ELEMENTS,
  ...'area base frame link meta template plaintext svg math'.split(' '),
];

const attributesWithout = (name: string): string => `(?:(?!${SPACE}+${name})${ATTRIBUTE}){0,16}`;
const IDLE_TAGS = [
  `meta${attributesWithout('(?:http-equiv(?!="content-)|name(?!="(?!robots)[\\w:.-]*"))')}${SPACE}*/?>`,
  `link${attributesWithout('type(?!="(?:text|image|font)/)')}${SPACE}*/?>`,
  `script${TAG_END}[^<]*</script>`,
];

/** The notable elements that most pages begin with, in forms that say nothing to us, and the text between them. */
export const IDLE_RUN = new RegExp(`(?:<(?:${IDLE_TAGS.join('|')})[^<]*){1,256}`, 'iy');

const SHAPES =
  'path|g|circle|ellipse|rect|line|polyline|polygon|use|defs|symbol|clipPath|mask|stop|linearGradient|radialGradient';
const LABELS = ['title', 'desc', 'style'].map((name) => `<${name}${TAG_END}[^<]*</${name}>`).join('|');

/** A whole `svg` of shapes and labels, as icons are. */
export const PLAIN_SVG = new RegExp(
  `<svg${TAG_END}(?<!/>)[^<]*(?:(?:</?(?:${SHAPES})${TAG_END}|${LABELS})[^<]*){0,1024}</svg>`,
  'iy',
);

export const TAG_OPEN = /<(\/?)([a-z][^\t\n\f\r />]*)/iy;

/** The tag's `>` or its next attribute, as the HTML tokeniser finds them. An unclosed quote runs to the end. */
export const TAG_PART = new RegExp(
  `([\\t\\n\\f\\r /]*)(?:>|([^\\t\\n\\f\\r />][^\\t\\n\\f\\r />=]*)` +
    `(?:${SPACE}*=${SPACE}*(?:"([^"]*)"?|'([^']*)'?|([^\\t\\n\\f\\r >]*)))?)`,
  'y',
);

/** A comment, a doctype, or something else that the tokeniser passes over. An unclosed one runs to the end. */
export const COMMENT = /<!--(?:-?>|[^]*?(?:--!?>|$))|<(?:[!?]|\/(?!$))[^>]*>?/y;

export const RAW_TEXT_ENDS = new Map(RAW_TEXT_ELEMENTS.map((name) => [name, new RegExp(`</${name}${NAME_END}`, 'gi')]));

/** Characters that the tokeniser rewrites. `&amp;` is the one reference that the skimmer reads itself. */
export const NEEDS_DECODING = /[\0\r]|&(?!amp;)/;
