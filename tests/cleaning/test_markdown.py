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
        # Found by fuzzing.
        ("<ul><li>a<ul><li>b<blockquote>c", "- a\n  - b\n\n> c"),
        ("<blockquote><ul><li>a<ol start=3><li>b", "> - a\n>\n>   3. b"),
    ],
)
def test_written_as(html, markdown):
    assert clean(html, URL).markdown == markdown


@pytest.mark.parametrize(
    "style",
    [
        "DISPLAY : NONE",
        "font: 0/0 a",
        "width:0;height:0;overflow:hidden",
        "clip:rect(0 0 0 0)",
        "clip-path:inset(100%)",
        "text-indent:-999em",
        "position:fixed;left:99999px",
        "transform:translateX(-9999px)",
        "color:transparent",
    ],
)
@pytest.mark.parametrize(
    "page", ['<p>Seen.<p style="{0}">Unseen.', "<style>P.x{{{0}}}</style><p>Seen.<p class=x>Unseen."]
)
def test_ways_of_hiding(style, page):
    assert clean(page.format(style), URL).markdown == "Seen."


def test_a_page_hidden_whole_until_its_scripts_run_is_read():
    paragraphs = "".join(f"<p>Line {number}.</p>" for number in range(60))
    html = f'<div style="opacity:0"><h1>Title</h1>{paragraphs}<p hidden>Unseen.</p></div>'
    markdown = clean(html, URL).markdown
    assert markdown.startswith("# Title")
    assert markdown.endswith("Line 59.")


def test_hidden_text_is_not_restored_because_a_page_is_short():
    assert (
        clean(f"<p>Seen.</p><div hidden><h1>Unseen</h1><p>{'Unseen. ' * 500}</p></div>", URL).markdown
        == "Seen."
    )
