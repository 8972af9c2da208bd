import pytest

from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.cleaning.blocks.splitting import MAX_BLOCKS
from webpage_assistant.cleaning.cleaner import clean
from webpage_assistant.cleaning.parsing.document import MAX_CLASS_NAMES
from webpage_assistant.cleaning.parsing.parser import MAX_ATTRIBUTES, MAX_ELEMENTS, MAX_NESTING
from webpage_assistant.results import UnreadableError

URL = "https://site.example/"


@pytest.mark.parametrize(
    ("opening", "unit", "count", "named"),
    [
        ("", "<br>", MAX_ELEMENTS, "250,000 elements"),
        ("", "<br a b c d e f g h i j>", MAX_ATTRIBUTES // 10 + 1, "600,000 attributes"),
        ("", "<div>", MAX_NESTING + 1, "deeper than 10,000"),
        ("", "<p>a", MAX_BLOCKS + 1, "200,000 paragraphs"),
        pytest.param(
            f'<base href="/{"a" * 170}/"><p>Text ', "<a href=b>a</a> ", 70_000, "12,000,000", id="links"
        ),
        pytest.param("<div>" * 9000, "</x>", 40_000, "end tags", id="stray-end-tags"),
    ],
)
def test_past_a_limit_comes_a_refusal_that_names_it(opening, unit, count, named):
    with pytest.raises(UnreadableError) as refusal:
        clean(opening + unit * count, URL)
    assert refusal.value.reason is Reason.TOO_LARGE
    assert named in refusal.value.detail


def test_class_names_have_a_limit_too():
    html = "".join(f'<i class="a{number} b{number}"></i>' for number in range(MAX_CLASS_NAMES // 2 + 1))
    with pytest.raises(UnreadableError, match="100,000 different class names"):
        clean(html, URL)


@pytest.mark.parametrize("tag", ["div", "span", "blockquote", "section"])
def test_text_in_and_after_deep_nesting_is_kept(tag):
    depth = MAX_NESTING - 10
    markdown = clean(
        f"<p>Before.</p>{f'<{tag}>' * depth}Inside.{f'</{tag}>' * depth}<p>After.</p>", URL
    ).markdown
    assert markdown.replace("> ", "") == "Before.\n\nInside.\n\nAfter."


def test_a_table_of_ten_thousand_rows_is_whole():
    rows = "".join(f"<tr><td>Item {number}</td><td>{number}.50</td></tr>" for number in range(10_000))
    lines = clean(f"<table><tr><th>Name</th><th>Price</th></tr>{rows}</table>", URL).markdown.splitlines()
    assert (len(lines), lines[-1]) == (10_002, "| Item 9999 | 9999.50 |")


def test_spans_cannot_multiply_a_table():
    html = "<table><tr><th>A<th>B" + '<tr><td colspan="99999" rowspan="99999">wide<td>end' * 500
    markdown = clean(html, URL).markdown
    assert markdown.count("end") == 500
    assert len(markdown) < 4 * len(html)


def test_a_long_spanning_text_cannot_either():
    html = f"<table><tr><th>A<th>B<tr><td colspan=50 rowspan=99999>{'w' * 100}<td>x" + "<tr><td>1<td>2" * 2000
    assert len(clean(html, URL).markdown) < 20 * len(html)


def test_a_long_page_loses_no_section():
    sections = "".join(
        f"<h2>Part {number}</h2><p>The same filler, again and again.</p>" for number in range(2000)
    )
    markdown = clean(
        f"<nav><a href='/'>Home</a></nav><article>{sections}<p>The code is 4711.</p></article>", URL
    ).markdown
    assert markdown.count("The same filler") == markdown.count("## Part") == 2000
    assert markdown.endswith("The code is 4711.")


def test_a_huge_data_image_leaves_only_the_paragraphs():
    html = f'<p>Before.</p><img src="data:image/png;base64,{"A" * 300_000}"><p>After.</p>'
    assert clean(html, URL).markdown == "Before.\n\nAfter."


def test_a_rule_at_the_end_of_a_huge_stylesheet_counts():
    sheet = "".join(f".c{number}{{display:none}}" for number in range(50_000))
    assert clean(f'<style>{sheet}</style><p>Seen.</p><p class="c49999">Unseen.</p>', URL).markdown == "Seen."
