import test from 'ava';
import { FACTS } from '../../lib/extract/facts/list.js';
import { needsOf } from '../../lib/extract/page-content.js';
import { PageParser } from '../../lib/extract/page-parser.js';
import { parsePage } from '../../lib/index.js';

const markdownOf = (html, url = 'http://a.test/docs/page', options = {}) =>
  parsePage(html, url, { keep: ['markdown'], ...options }).markdown;
const inMain = (html) => markdownOf(`<main>${html}</main>`);

const PROSE = Array.from(
  { length: 6 },
  (_, at) =>
    `<p>Paragraph ${at} tells, at some length, how the harbour was built, who paid for it, and why the ships stayed away.</p>`,
).join('');
const NOTICE = '<div class="cookie-banner">We use cookies. <button>Accept</button></div>';

test('code keeps its spaces and its language, in a fence that is long enough', (t) => {
  t.is(
    inMain('<pre><code class="language-js">if (a) {\n    say(```);\n}\n</code></pre>'),
    '````js\nif (a) {\n    say(```);\n}\n````',
  );
  const highlighted = {
    '<div class="highlight-python"><div class="highlight"><pre><span class="linenos">1</span>a\n  b</pre></div></div>':
      'python',
    '<pre data-language="sh"><code><div>a</div><div>  b</div></code><button>Copy</button></pre>': 'sh',
    '<div class="language-go"><pre>a<br>  b</pre></div>': 'go',
    '<table><tr><td class="linenos"><pre>1\n2</pre><td><pre>a\n  b</pre></table>': '',
    '<div role="tabpanel" hidden><pre class="comment nav">a\n  b</pre></div>': '',
  };
  for (const [html, language] of Object.entries(highlighted))
    t.is(inMain(html), `\`\`\`${language}\na\n  b\n\`\`\``, html);
});

test('a table of data is a table, and one that only lays out is its content', (t) => {
  t.is(
    inMain(
      '<table><caption>Signs</caption><tr><th>Sign<th>Use<tr><td><code>a|b</code><td><p>one | two</p><p>three</p><tr><td colspan=2><pre>x\ny</pre></table>',
    ),
    'Signs\n\n| Sign | Use |\n| - | - |\n| `a\\|b` | one \\| two three |\n| `x` `y` | |',
  );
  t.is(inMain('<table><tr><td><h2>Left</h2><td><ul><li>a<li>b</ul></table>'), '## Left\n\n- a\n- b');
  t.is(
    inMain('<div class="data-table"><p class="header">A<p class="header">B<p>1<p>2</div>'),
    '| A | B |\n| - | - |\n| 1 | 2 |',
  );
  t.true(inMain(`<table>${'<tr><th colspan=50 rowspan=50>a'.repeat(1000)}</table>`).length < 1_000_000);
  t.true(inMain('<table><tr><th colspan=1000 rowspan=65000>a<tr><td>b</table>').length < 20_000);
});

test('links and images are absolute, and only those that lead somewhere stay', (t) => {
  const html = `<base href="/base/"><main><h2>Title<a class="x" href="#title">¶</a></h2><a href="../a b#c">one</a> <a href="javascript:go()">two</a>
    <code><a href="api">three</a></code> <a href="mailto:a@a.test">four</a> <img src="i.png" alt="five"><img src="data:image/gif,x" data-src="lazy.png">`;
  t.is(
    markdownOf(html),
    '## Title\n\n[one](http://a.test/a%20b#c) two [`three`](http://a.test/base/api) [four](mailto:a@a.test) ![five](http://a.test/base/i.png)![](http://a.test/base/lazy.png)',
  );
  t.is(
    markdownOf('<a href="#/b#c">a</a> <a href="#d">b</a>', 'http://a.test/'),
    '[a](http://a.test/#/b#c) [b](http://a.test/#d)',
  );
});

test('what only lays a page out leaves no trace, and a power stays one', (t) => {
  t.is(
    inMain('<p><br>a<br>b<br></p><br><ul><li><section><h2>c</h2></section></ul>2<sup>31</sup>, 1<sup>st</sup>'),
    'a\\\nb\n\n## c\n\n2^31, 1st',
  );
  t.is(inMain('<table><tr><td><ul><li>a<li>b</ul><td>c</table>'), '- a\n- b\n\nc');
});

test('text stays text', (t) => {
  t.is(inMain('<p># *a* &lt;script> [b](c) \x1b[2J<!-- note --></p>'), '\\# \\*a\\* \\<script> \\[b]\\(c) \\[2J');
});

test('menus, footers and notices go, with or without markup for them', (t) => {
  const links = '<a href="/">Home</a> <a href="/shop">Shop</a>';
  const templates = [
    (content) =>
      `<header>Site</header><nav>${links}</nav><main>${content}${NOTICE}</main><aside>Elsewhere</aside><footer>Imprint</footer>`,
    (content) =>
      `${NOTICE}<div id="header">Site</div><div class="top-menu">${links}</div><div>${content}</div><div class="footer">Imprint</div>`,
    (content) => `<div>${links}</div><div id="content">${content}</div><p>Made at 12:00</p>`,
    (content) => `<p>Site</p><article>${content}</article><section id="comments"><article>First!</article></section>`,
  ];
  for (const template of templates) {
    t.is(
      markdownOf(template('<h1>Title</h1><p>Short.</p><ol><li>one<li>two</ol>')),
      '# Title\n\nShort.\n\n1. one\n2. two',
    );
    t.regex(markdownOf(template(`<h1>Title</h1>${PROSE}`)), /^# Title(?:\n\nParagraph \d[^\n]*){6}$/);
  }
});

test('an article is found among unmarked clutter, and a manual keeps all its sections', (t) => {
  const teasers = '<div><a href="/1">Another story that you might like</a> today</div>'.repeat(8);
  t.regex(
    markdownOf(`<div><div>${teasers}</div><div>${PROSE}</div><div>${teasers}<pre></pre></div></div>`),
    /^(?:Paragraph[^\n]*\s*){6}$/,
  );
  const sections = ['comments', 'cookie-objects', 'menu'].map(
    (id) => `<section id="${id}"><h2>${id}</h2><p>We accept <a href="x">it</a></section>`,
  );
  const manual = inMain(`${PROSE}<pre>code</pre>${sections.join('')}`);
  t.deepEqual(manual.match(/^## .*/gm), ['## comments', '## cookie-objects', '## menu']);
});

test('a page that has text is never empty', (t) => {
  const pages = [
    'words',
    '<nav>words</nav>',
    '<main></main><p>words',
    '<div hidden>words</div>',
    '<footer>words</footer>',
    `${'<div><b>'.repeat(3000)}words`,
    '<textarea>words</textarea>',
  ];
  for (const html of pages) t.regex(markdownOf(html), /words/, html.slice(0, 40));
  t.is(markdownOf('<script>words</script>'), '');
});

test('a control character hides no markup from being escaped', (t) => {
  t.is(inMain('<p>\x01# a</p><p>&lt;\x01img src=x></p>'), '\\# a\n\n\\<img src=x>');
  t.is(inMain('<img src="/i" alt="&lt;\x01b>">'), '![\\<b>](http://a.test/i)');
});

test('a subheading that is as long as the headline stays', (t) => {
  const markdown = inMain(`<header><h1>Harbour</h1></header><div>${PROSE}<h2>History</h2>${PROSE}</div>`);
  t.deepEqual(markdown.match(/^#.*/gm), ['# Harbour', '## History']);
});

test('the labels of a code group in VitePress are apart, and its language is named once', (t) => {
  t.is(
    inMain(
      '<div class="tabs"><input type="radio"><label>npm</label><input type="radio"><label>yarn</label></div><div class="language-sh"><span class="lang">sh</span><pre><code>npm i</code></pre></div>',
    ),
    'npm yarn\n\n```sh\nnpm i\n```',
  );
});

test('a class name alone makes neither line numbers nor a table', (t) => {
  t.is(inMain('<table><tr><th>a<th>b<tr><td class="ln">Smith<td>2</table>'), '| a | b |\n| - | - |\n| Smith | 2 |');
  t.is(inMain('<div class="sortable"><p class="header">A<p class="subheader">B<p>1<p>2</div>'), 'A\n\nB\n\n1\n\n2');
});

test('a link to a place on a route names that route once', (t) => {
  const html = '<a href="#/guide#part">a</a> <a href="#top">b</a> <a href="#/other">c</a>';
  const source = { url: 'http://a.test/#/home', contentType: 'text/html', body: Buffer.from(html), isRendered: true };
  const { facts } = new PageParser().read(source, needsOf({ keep: ['markdown'] }), [FACTS.markdown]);
  t.is(facts[0], '[a](http://a.test/#/guide#part) [b](http://a.test/#/home#top) [c](http://a.test/#/other)');
});
