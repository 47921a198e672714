import test from 'ava';
import fc from 'fast-check';
import { plainText } from '../../lib/core/facts/content.js';
import { parsePage } from '../../lib/index.js';

const read = (html, options = {}) => parsePage(html, 'http://a.test/p', { keep: ['markdown', 'chunks'], ...options });
const inMain = (html) => read(`<main>${html}</main>`).markdown;
const PROSE =
  '<p>This sentence tells, at some length, how the kettle was made, who sells it, and why it whistles so.</p>'.repeat(
    8,
  );

function converts(t, cases) {
  for (const [html, markdown] of Object.entries(cases)) t.is(inMain(html), markdown, html);
}

test('a word in a class name deletes nothing', (t) => {
  const blocks = [
    '<div class="admonition-you-can-t-share-pickles admonition"><p>Kept</div>',
    '<div class=sidebar><p>Kept</div>',
    '<h2 class=header-anchor-post>Kept</h2>',
    '<div class="product-meta promo">Kept</div>',
    '<div class=comment>Kept</div>',
    '<dl><dt id=tix.PopupMenu>Kept <a href=a>a</a></dl>',
    '<div><button aria-expanded=false>Is it kept when folded?</button><div hidden>Kept</div></div>',
  ];
  for (const block of blocks)
    for (const page of [
      block,
      `<h1>T</h1>${block}<div>${PROSE}</div>`,
      `<h1>T</h1><div>${PROSE}</div>${block}`,
      `${PROSE}${block}${PROSE}`,
    ])
      t.regex(inMain(page), /Kept/, block);
});

test('an index keeps its short sections, and a product its price', (t) => {
  const sections = Array.from(
    { length: 16 },
    (_, at) => `<section><h2>Part ${at}</h2><ul><li><a href=/${at}>One</a> | <a href=/b>Two</a></ul></section>`,
  );
  t.is(inMain(`<h1>Docs</h1><div>${PROSE}</div>${sections.join('')}`).match(/^## /gm).length, 16);
  const product = `<h1>Kettle</h1><div class=price>$20</div><p>Sold out</p><div class=description>${PROSE}</div>`;
  for (const page of [product, `<main>${product}</main>`])
    t.regex(read(page).markdown, /^# Kettle\n\n\$20\n\nSold out\n\nThis/);
});

test("a post loses its byline, its teasers and its comments, but not the article's sequel", (t) => {
  const { markdown } =
    read(`<meta property="og:type" content="article"><main><h1>Kettle</h1><div class=byline>By Ann, 3 May</div>
    <div class=text>${PROSE}<p>Read more: <a href=/b>Another story that you may like</a></div><div class=text><p>The sequel tells, at some length, how the kettle was sold, and to whom it went.</div>
    <div><h3><a href=/c>One</a></h3><h3><a href=/d>Two</a></h3></div><div id=comments><article>${PROSE.repeat(3)}</article></div></main>`);
  t.regex(markdown, /^# Kettle(?:\n\nThis sentence.*){8}\n\nThe sequel.*$/);
});

test('each tab has its label before its text', (t) => {
  const tabs = [
    '<div role=tablist><button role=tab aria-controls=a>Free plan</button><button role=tab aria-controls=b>Enterprise plan</button></div><div id=a>One</div><div id=b hidden>Many</div>',
    '<ul role=tablist><li role=tab>Free plan<li role=tab>Enterprise plan</ul><div><div role=tabpanel>One</div><div role=tabpanel hidden>Many</div></div>',
    '<input type=radio><div class=tabbed-labels><label>Free plan</label><label>Enterprise plan</label></div><div><div>One</div><div>Many</div></div>',
    '<ul class="nav nav-tabs"><li><a data-toggle=tab href=#a>Free plan</a><li><a data-toggle=tab href=#b>Enterprise plan</a></ul><div id=a>One</div><div id=b>Many</div>',
  ];
  for (const html of tabs) t.is(inMain(html), '**Free plan**\n\nOne\n\n**Enterprise plan**\n\nMany', html);
});

test('admonitions, diffs, task lists and footnotes keep what they mean', (t) =>
  converts(t, {
    '<div class="admonition warning"><p class=admonition-title>Mind the gap<p>Step over.</div>':
      '> [!WARNING]\n> **Mind the gap**\n>\n> Step over.',
    '<aside class="starlight-aside starlight-aside--tip"><p class=starlight-aside__title aria-hidden=true>Hint</p><div>Go.</div></aside>':
      '> [!TIP]\n> **Hint**\n>\n> Go.',
    '<pre>a\n<del>b</del>\n<ins>c\nd</ins>\n</pre>': '```\n a\n-b\n+c\n+d\n```',
    '<pre>a <del>b</del> c</pre>': '```\na b c\n```',
    '<ul><li><input type=checkbox checked> done<li><label><input type=checkbox></label> open</ul>':
      '- [x] done\n- [ ] open',
    '<p>A claim<sup><a href=#fn1>1</a></sup>.<section class=footnotes><ol><li id=fn1><p>Source. <a href=#r>↩</a></ol></section>':
      'A claim[^1].\n\n[^1]: Source.',
    '<div class=fragment><div class=line>int a;</div><div class=line></div><div class=line>  b();</div><div class=ttc><div>A tooltip</div></div></div>':
      '```\nint a;\n\n  b();\n```',
  }));

test('a formula is written once, unescaped', (t) =>
  converts(t, {
    '<p>\\[ A = U S V^* \\]': '$$A = U S V^*$$',
    '<p>So <span class=math>\\(a_1\\)</span>, not \\(b\\).': 'So $a_1$, not \\\\(b\\\\).',
    '<span class=katex><span class=katex-mathml><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1^*</annotation></semantics></math></span><span class=katex-html aria-hidden=true>x1</span></span>':
      '$x_1^*$',
    '<p>So <span class=MathJax_Preview>x</span><script type="math/tex; mode=display">a<b</script>': 'So $$a< b$$',
    '<math display=block><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac><mspace/></math> on':
      '$$\\frac{1}{x^{2}}$$ on',
    '<math><msup><mi>x</mi></msup><mfrac></mfrac></math>': '$x^{}\\frac{}{}$',
  }));

test('a style needs no entity in place of a letter or a space', (t) =>
  converts(t, {
    '<strong>Note: </strong>Do not': '**Note:** Do not',
    '<strong>注意：</strong>这是': '**注意**：这是',
    '<b>a</b><b>b</b> <i><b>c</b></i> <b><code>d</code></b>e': '**ab** ***c*** `d`e',
  }));

test('end tags that are left out or crossed lose no text, and spread no link', (t) =>
  converts(t, {
    '<a href=/a><div>one</a> two</div><p>three': 'one two\n\nthree',
    '<dl><dt>a<dd>b<dt>c<dd><p>d</dl><h2>e</h3>f': 'a\n\nb\n\nc\n\nd\n\n## e\n\nf',
    '<table>stray<tr><td>a<td>b</table>': 'stray\n\na\n\nb',
    '<table><tr><td>a<td>b</table><svg/>c': '| | |\n| - | - |\n| a | b |\n\nc',
  }));

test('whatever the markup, the Markdown has the words of the page in their order', (t) => {
  const tags = 'p div ul ol li dl dt dd b i a span code pre blockquote h2 table tr td th br sup section'.split(' ');
  const piece = fc.oneof(
    fc.constant('word'),
    fc.constantFrom(...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]), '<a href=/x>', '*', '[', '`', '#', '|'),
  );
  const holds = (pieces) => {
    const html = pieces.map((it, at) => (it === 'word' ? ` w${at} ` : it)).join('');
    t.deepEqual(
      plainText(read(`<body>${html}`, { content: 'body' }).markdown).match(/w\d+/g),
      html.match(/w\d+/g),
      html,
    );
  };
  fc.assert(fc.property(fc.array(piece, { minLength: 10, maxLength: 40 }), holds), { seed: 1, numRuns: 1000 });
});

test('--content and --drop decide, and a page that has no match is read as ever', (t) => {
  const html = '<main><p>Main</main><div class=a><p>One<p class=x>Two</div><aside class=a>Three</aside>';
  t.is(read(html, { content: '.a', drop: ['div > .x'] }).markdown, 'One\n\nThree');
  t.is(read(html, { content: '#none' }).markdown, 'Main');
  t.throws(() => read(html, { drop: 'p[' }), { message: /drop: expected a valid CSS selector/ });
});

test('a chunk is a section with its path and its anchor, and keeps its id while those and its text stay', (t) => {
  const page = (last) =>
    `<title>T</title><main><h1>Top</h1><p>a<section id="é 1"><h2>One</h2><h3><a name=sub></a>Sub</h3><p>b</section><h2>Two</h2><p>${last}</main>`;
  const { chunks } = read(page('c'));
  t.like(chunks, [
    { url: 'http://a.test/p', title: 'T', headings: ['Top'], text: '# Top\n\na' },
    { url: 'http://a.test/p#sub', headings: ['Top', 'One', 'Sub'], text: '## One\n\n### Sub\n\nb' },
    { url: 'http://a.test/p', headings: ['Top', 'Two'] },
  ]);
  t.deepEqual(
    read(page('d')).chunks.map(({ id }, at) => id === chunks[at].id),
    [true, true, false],
  );
});

test('a long section is cut between blocks, a table repeats its header, and code its fence', (t) => {
  const html = `<main><h2 id=a>A</h2>${PROSE}<table><tr><th>K<th>V${'<tr><td>key<td>value'.repeat(40)}</table><pre>${'line();\n'.repeat(60)}</pre><p>${'word '.repeat(100)}`;
  const texts = read(html, { chunkSize: 250 }).chunks.map(({ text }) => text);
  t.true(texts.every(({ length }) => length <= 250));
  t.true(texts.filter((text) => text.includes('| key')).every((text) => text.includes('| K | V |\n| - | - |\n')));
  t.true(texts.every((text) => (text.match(/```/g) ?? []).length % 2 === 0));
  t.deepEqual(
    ['whistles so.', '| key', 'line();', 'word'].map((it) => texts.join('\n').split(it).length - 1),
    [8, 40, 60, 100],
  );
  t.is(new Set(read(html, { chunkSize: 250 }).chunks.map(({ id }) => id)).size, texts.length);
});
