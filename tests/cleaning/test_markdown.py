"""Small points of writing, each too slight for a fixture."""

import pytest

from webpage_assistant.cleaning.cleaner import clean

URL = "https://site.example/page"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("$19<sup>99</sup> or x<sup>n+1</sup>", "$19.99 or x^(n+1)"),
        ('<span class="strike-price"><b>€89</b> <b>€98</b></span>', "€89 €98"),
        ('<span style="text-decoration:line-through">$3</span>$2', "~~$3~~ $2"),
        ("<span>1994</span><span>2h 22m</span>", "1994 2h 22m"),
        ("<span>har</span><span>bour</span> <span class=cap>O</span><span>ars</span>", "harbour Oars"),
        ('<span>SSO</span><i role="img" aria-label="Not included"></i>', "SSO Not included"),
        ('<div role="row"><span role="cell">a</span><span role="cell">b</span></div>', "a b"),
        ("<code>if a:<br>&nbsp;&nbsp;b</code>", "```\nif a:\n  b\n```"),
        (
            "<table><tr><td class=blob-num><td>if a:<tr><td class=blob-num><td>  b</table>",
            "```\nif a:\n  b\n```",
        ),
        ("<ol><li><h3>Sand</h3>Gently.<li><h3>Paint</h3></ol>", "### 1. Sand\n\nGently.\n\n### 2. Paint"),
        (
            "<p>Intro.<h2>Files</h2><ul><li><a href=/a>A</a></ul>",
            "Intro.\n\n## Files\n\n- [A](https://site.example/a)",
        ),
        (f'<a href="/{"x" * 300}">far</a>', "far"),
        ("<code>a</code><a><code>&lt;img src=x></code></a>", "`a` `<img src=x>`"),
        ("19<sup>99</sup> € of 10<sup>12</sup> €", "19.99 € of 10^12 €"),
        ("<span>$19</span><span class=price-cents>99</span>", "$19.99"),
        ("1<sup>1</sup>&frasl;<sub>2</sub> cups", "1 1/2 cups"),
        ("<p><span class=c1>The dead</span><span class=c2>line</span>", "The deadline"),
        ("<div><span class=time>18 hrs</span><span class=what>battery</span>", "18 hrs battery"),
        (
            "Click <button>Save</button> now.<p><button>$5</button> <button>Buy</button>",
            "Click Save now.\n\n$5",
        ),
        ('So <script type="math/tex">E=mc^2</script>.', "So $E=mc^2$."),
        ("<math><msup><mi>x</mi> <mn>2</mn></msup><mo>+</mo><msqrt><mi>y</mi></msqrt></math>", "x^2 +√(y)"),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac></math>", "(a+b)/2"),
        ('<ul><li><i class="bi-x-circle"></i> A<li><span><i class="fa-times"></i></span>B', "- ✗ A\n- ✗ B"),
        (
            "<ul><li><input type=checkbox checked disabled> A<li><input type=checkbox disabled> B",
            "- [x] A\n- [ ] B",
        ),
        (
            "<ul><li><label><input type=checkbox> Salt</label><li><label><input type=radio>Newest</label>",
            "- Salt",
        ),
        ("<ol reversed><li>A<li>B<li>C", "3. A\n2. B\n1. C"),
        ("<ol type=a><li>A<ol type=I start=14><li>B</ol><li>C", "- (a) A\n  - (XIV) B\n- (b) C"),
        (
            "<ol><li>A</li><ol><li>B</li></ol><li><pre>run</pre></li></ol>",
            "1. A\n   1. B\n\n2.\n\n```\nrun\n```",
        ),
        ("<pre><span class=line>a</span><span style='display:block'>b</span>c</pre>", "```\na\nb\nc\n```"),
        ("<pre>\n <span class=line>a</span>\n <span class=line>b</span></pre>", "```\n a\n b\n```"),
        ("<code style='white-space:pre'>a:\n  b</code>", "```\na:\n  b\n```"),
        ("<h3><span class=name>timeout</span><span class=type>integer</span>", "### timeout integer"),
        ("<p><span class=home>2</span><span class=away>1</span>", "2 1"),
        ("1.299<sup>99</sup> €", "1.299,99 €"),
        ('10<span style="vertical-align:super">6</span> litres', "10^6 litres"),
        ('So <span class=MathJax_Preview>x</span><script type="math/tex">x</script>', "So $x$"),
        ("<math><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac></math>", "n choose k"),
        ("<math><msub><mi>log</mi><mn>2</mn></msub><mn>8</mn></math>", "log_2 8"),
        ("<pre>$ <button>Copy</button>npm i</pre>", "```\n$ npm i\n```"),
        ("<pre>a.c:<span class=line>12</span>: error</pre>", "```\na.c:12: error\n```"),
        ("<pre><span class=line>a</span><span class=line>b</span></pre>", "```\na\nb\n```"),
        ('<ul><li><img src="times.png"> A triumph', "- A triumph"),
        ("2<sup>(n-1)</sup> and 2<sup>(a)(b)</sup>", "2^(n-1) and 2^((a)(b))"),
        (r'So <math alttext="\{x_{i}\}*y_{j}*z"><mi>x</mi></math>', r"So $\{x_{i}\}*y_{j}*z$"),
        (r"So \(a_{1}\,b_{2}\) and $$x \\ y$$", r"So \(a_{1}\,b_{2}\) and $$x \\ y$$"),
        ("$x_1 &lt;img src=x> ![a](b)$", "$x_1 < img src=x> ! [a] (b)$"),
        ("From $5 to *six* or $7", r"From $5 to \*six\* or $7"),
        (r'It is <img alt="\frac{1}{2}">, see <img alt="A boat">.', r"It is $\frac{1}{2}$, see ."),
        ('Run <a data-cfemail="01604130">[email protected]</a>', "Run a@1"),
        ('<time datetime="2025-01-02T10:00">3 days ago</time>', "3 days ago (2025-01-02)"),
        ("<pre><code>a:</code><code>  b</code></pre>", "```\na:\n  b\n```"),
        ("<div class=code-block data-lang=yaml>a:\n  b</div>", "```yaml\na:\n  b\n```"),
        (
            "<pre>&lt;Context.Provider>\n&lt;context:scan/></pre>",
            "```\n<Context.Provider>\n<context:scan/>\n```",
        ),
        (
            "<div class=line-numbers><div>1</div><div>2</div></div>"
            "<div><div class=code-line>if a:</div><div class=code-line>  b</div></div>",
            "```\nif a:\n  b\n```",
        ),
        ("<textarea readonly>a:\n  b</textarea><div aria-hidden=true>a:</div>", "```\na:\n  b\n```"),
        (
            "<table><tr><td class=blob-num><td class=code-deletion>  a<tr><td class=blob-num>"
            "<td class=code-addition>  b<tr><td class=blob-num><td class=code-addition>+ c</table>",
            "```\n-  a\n+  b\n+ c\n```",
        ),
        # Found by fuzzing.
        ("<ul><li>a<ul><li>b<blockquote>c", "- a\n  - b\n\n> c"),
        ("<blockquote><ul><li>a<ol start=3><li>b", "> - a\n>\n>   3. b"),
    ],
)
def test_written_as(html, markdown):
    assert clean(html, URL).markdown == markdown


@pytest.mark.parametrize(
    ("html", "rows"),
    [
        ("<table><tr><th class=sr-only>Of<th>A<tr><td>Seats<td>1", ["|  | A |", "| Seats | 1 |"]),
        ("<table><tr><th>A<th>B<tr><td style=visibility:hidden>0<td>1", ["| A | B |", "|  | 1 |"]),
        ("<table><tr><th>A<th>B<tr><td>12<td class=cents>50", ["| A | B |", "| 12 | 50 |"]),
        (
            "<table><tr><th>A<th>B<tr><td class=line-number>42<td class=strike-rate>1",
            ["| A | B |", "| 42 | 1 |"],
        ),
        ("<table><tr><th rowspan=2>A<th rowspan=2>B<tr></tr><tr><td>0<td>1", ["| A | B |", "| 0 | 1 |"]),
        ("<table><thead><tr><th rowspan=2>A<th>B</thead><tbody><tr><td>0<td>1", ["| A | B |", "| 0 | 1 |"]),
        ("<table><tr><th>A<th>B<tr><td hidden>A:<td>0<td>1", ["| A | B |", "| 0 | 1 |"]),
        (
            '<table><tr><th>A<th>B<th>C<tr><td><svg><use href="#icon-check"/></svg><td><img src="cross.png">'
            '<td><img src="/i/close-up-of-rope.png">',
            ["| A | B | C |", "| ✓ | ✗ |  |"],
        ),
        (
            "<div role=table><div role=row><div role=columnheader>A</div><div role=columnheader>B</div></div>"
            "<div role=row><div role=cell></div><div role=cell><p role=cell>1</p></div></div></div>",
            ["| A | B |", "|  | 1 |"],
        ),
    ],
)
def test_cells_stay_in_their_columns(html, rows):
    assert clean(html, URL).markdown.split("\n")[::2] == rows


def test_a_listing_in_a_cell_keeps_its_lines():
    html = "<table><tr><th>Name<th>Example<tr><td>if<td><pre>if x:\n    y()</pre></table>"
    assert "```\nif x:\n    y()\n```" in clean(html, URL).markdown
