// Pages as frameworks, icon sets, analytics snippets and formula editors write them.
import type { Random } from './random.js';
import { asBytes } from './target.js';

export function href(random: Random): string {
  const start = random.of(
    '|||/|/|../|../../|./|//cdn.test/|http://a.test/|https://b.test:8443/|mailto:|javascript:|HTTP://A.test:80/',
  );
  const path = random.text(
    3,
    () => random.of('docs|v1.2|%7Eann|caf%c3%a9|é|a b|..|index.html|p;jsessionid=A1|2024'),
    '/',
  );
  return (
    start +
    path +
    random.of('||||?|?a=1&amp;b=2|?q=é&x|?PHPSESSID=9f&amp;p=2|?a&copy=1') +
    random.of('|||#|#top|#a%20b')
  );
}

function attributes(random: Random, names: string): string {
  return random.text(4, () => {
    const value = random.of("none|0 0 24 24|M0 0h1v1z|a b|x>y|#fff|1|url(#g)|it's|{&quot;a&quot;:1}|");
    const written = random.pick([`="${value}"`, `="${value}"`, `="${value}"`, `='${value}'`, '=a/', '']);
    return random.of(' | | |\n    ') + random.of(names) + written;
  });
}

const common = (random: Random): string =>
  attributes(random, 'class|id|title|data-x|aria-label|style|@click|:href|v-if');
const words = (random: Random): string =>
  random.text(6, () => random.of('the|über|1 < 2|&amp;|&nbsp;|&#x41;|日本|a>b|"so"'), ' ');

function svg(random: Random, depth = 0): string {
  const own = (): string => attributes(random, 'd|fill|viewBox|xlink:href|transform|stroke-width');
  const shape = (): string => {
    const name = random.of('path|path|path|g|circle|rect|use|defs|linearGradient|stop');
    return random.pick([`<${name}${own()}/>`, `<${name}${own()}></${name}>`, `<${name}>`, `</${name}>`]);
  };
  const unusual = (): string =>
    random.pick([
      () => `<text>${words(random)}</text>`,
      () => `<title>${words(random)}</title>`,
      () => '<style>.a>b{fill:red}</style>',
      () => `<a xlink:href="${href(random)}">${shape()}</a>`,
      () => `<foreignObject>${anchor(random)}</foreignObject>`,
      () => '<![CDATA[<a href=/no>]]>',
      () => (depth < 2 ? svg(random, depth + 1) : ''),
    ])();
  return `<svg${own()}>${random.text(random.pick([3, 60]), shape, random.of('|\n'))}${random.text(1, unusual)}</svg>`;
}

function script(random: Random): string {
  const code = random.text(5, () =>
    random.of(
      'for(i=0;i<n;i++)f(i);|document.write("<a href=/no>");|s="<script src=x><\\/script>";|<!--\n|//-->|/*<![CDATA[*/|x=/<\\/?a>/g;|{"url":"\\u003c/a>"}|if(a<b&&c>d){}',
    ),
  );
  return `<script${random.of('| async src="/a.js"| type="application/ld+json"| type=module')}>${code}</script>`;
}

function style(random: Random): string {
  return `<style>${random.text(5, () => random.of('a>b{color:red}|@import "b.css";|p::after{content:"</p>"}|.i{background:url("data:image/svg+xml,<svg><path/></svg>")}|/* <a href=/no> */|@media (width<40em){}'))}</style>`;
}

function math(random: Random): string {
  const part = (): string =>
    random.pick([
      '<mi>x</mi><mo>&lt;</mo><mn>2</mn>',
      '<mfrac><mi>a</mi><mi>b</mi></mfrac><mspace width="1em"/>',
      `<mtext>${anchor(random)}</mtext>`,
      `<annotation-xml encoding="text/html">${anchor(random)}</annotation-xml>`,
    ]);
  return `<math display="block"><semantics>${random.text(4, part)}</semantics></math>`;
}

function anchor(random: Random): string {
  const rel = random.of('||| rel="nofollow"| rel="noopener noreferrer"');
  const inner = random.pick([
    () => words(random),
    () => `<img src=i.png alt="${random.of('Logo|')}">`,
    () => `<b>${words(random)}</b>`,
  ])();
  return `<a${random.oneIn(2) ? common(random) : ''} href="${href(random)}"${rel}>${inner}</a>`;
}

function headItem(random: Random): string {
  const charset = random.of('utf-8|UTF-8|iso-8859-1|shift_jis|utf-16||"utf-8');
  return random.pick([
    () => `<meta charset="${charset}">`,
    () => `<meta http-equiv=content-type content="text/html; charset=${charset}">`,
    () =>
      `<meta name="${random.of('keywords|robots|viewport')}" content="${random.of('html, encoding, charset|noindex, nofollow|width=1')}">`,
    () => `<meta http-equiv="refresh" content="${random.of("0; url=|5,|0;URL='")}${href(random)}">`,
    () =>
      `<link rel=${random.of('"next"|prev|"stylesheet"|"preload next"|"NEXT"|"alternate" type="application/rss+xml"')} href="${href(random)}">`,
    () => `<base href="${href(random)}">`,
    () => `<title>${words(random)}</title>`,
    () => script(random),
    () => style(random),
    () => `<!--[if lt IE 9]>${script(random)}<![endif]-->`,
  ])();
}

function block(random: Random, depth: number): string {
  const name = random.of('div|div|p|li|nav|td|table|button|template|noscript|textarea|pre|select|x-card|iframe');
  const nested = (): string =>
    `<${name}${common(random)}>${depth < 3 ? random.text(4, () => block(random, depth + 1)) : ''}</${name}>`;
  const leaves = [words, words, anchor, anchor, anchor, svg, script, style].map((make) => () => make(random));
  return random.oneIn(40) ? math(random) : random.pick([nested, nested, nested, ...leaves])();
}

export function realisticPage(random: Random): string {
  const start = random.of(
    '<!doctype html>|<!DOCTYPE html>\n|\ufeff<!doctype html>|<?xml version="1.0" encoding="UTF-8"?>|',
  );
  const body = random.text(8, () => block(random, 0), '\n');
  return asBytes(
    `${start}<html lang=en><head>${random.text(6, () => headItem(random), '\n')}</head><body>${body}</body></html>`,
  );
}
