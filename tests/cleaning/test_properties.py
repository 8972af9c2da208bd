"""What holds for any input. Seeded, so that every run tries the same ones."""

import html
import re

from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from webpage_assistant.cleaning.cleaner import clean
from webpage_assistant.excerpting.side_text import side_text_for
from webpage_assistant.text.characters import strip_invisible

URL = "https://site.example/a/b"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

MARKUP_LOOKALIKES = [
    *"#>-+*_~`[]()!<\\|&=:. a1é", "<img src=x>", "![x](//e.example)",
    "&amp;", "```", "[a]: /b", "<1@b.c>", "1. ", "$x_", "$$",
]  # fmt: skip
TAGS = (
    "p div span a ul ol li dl dt dd h1 h2 pre code del sup sub table tr td th caption blockquote br main nav "
    "noscript svg math style script title button label body html template wbr footer select option"
)
ATTRIBUTES = [
    "",
    "",
    ' href="/x y)"',
    ' href="#a"',
    " hidden",
    ' id="a"',
    ' colspan="3" rowspan="2"',
    ' start="-1"',
]

tricky_text = st.lists(st.sampled_from(MARKUP_LOOKALIKES), min_size=1, max_size=8).map("".join)
tags = st.sampled_from(TAGS.split())
start_tags = st.builds("<{}{}>".format, tags, st.sampled_from(ATTRIBUTES))
soup = st.lists(start_tags | tags.map("</{}>".format) | tricky_text.map(html.escape), max_size=30).map(
    "".join
)


def shown_text(markdown):
    return html.unescape(re.sub(r"<[^>]*>", "", RENDERER.render(markdown)))


@seeded
@given(st.binary() | st.text(st.characters(exclude_categories=())), st.text())
@example("", "")
@example("\ud800<p>\udfff", "http://[")
def test_any_input_gives_visible_text(source, url):
    page = clean(source, url)
    assert strip_invisible(page.title + page.markdown) == page.title + page.markdown
    assert "\n" not in page.title


@seeded
@given(soup)
def test_tag_soup_gives_harmless_markdown_with_valid_anchors(source):
    page = clean(source, URL)
    text = f"{page.markdown}\n\n{side_text_for(page, 'a1 é img', 9000)}"
    tokens = [token for block in RENDERER.parse(text) for token in (block, *(block.children or ()))]
    assert not {token.type for token in tokens} & {"image", "html_inline", "html_block", "code_block", "hr"}
    assert all(
        token.attrs["href"] == "https://site.example/x%20y%29"
        for token in tokens
        if token.type == "link_open"
    )
    assert all(0 <= offset < len(page.markdown) for _, offset in page.anchors)


@seeded
@given(
    tricky_text,
    st.sampled_from(["{}", "<h2>{}</h2>", "<li>{}", "<code>{}</code>", "<pre>{}</pre>", "<a href=/x>{}</a>",
                     "<table><tr><th>{}<th></table>"]),
)  # fmt: skip
def test_text_renders_as_itself(text, frame):
    assume(text.count("$") < 2 and "\\(" not in text and "\\[" not in text)  # A formula stays as it is.
    assert shown_text(clean(frame.format(html.escape(text)), URL).markdown).split() == text.split()


@seeded
@given(soup, st.sampled_from(["hidden", 'style="display:none"', 'style="font-size:0"', 'class="off"']))
def test_hidden_words_never_show(before, hiding):
    source = f"<style>.off{{display:none}}</style>{before}<i {hiding}>SECRET</i>"
    page = clean(source, URL)
    assert "SECRET" not in f"{page.markdown} {page.side_text}"
