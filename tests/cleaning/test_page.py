"""What a page yields besides its Markdown."""

import json

import pytest

from webpage_assistant.cleaning.cleaner import clean, examine

URL = "https://site.example/"


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>\n Tides &amp;\0\u200b\n times </title>", "Tides & times"),
        ('<meta property="og:title" content="Shared"><svg><title>Icon</title></svg>', "Shared"),
        ("<title>" + "a" * 5000, "a" * 200),
        ("<p>None here", ""),
    ],
    ids=["tidied", "fallback", "bounded", "none"],
)
def test_title(html, title):
    assert clean(html, URL).title == title


def test_nul_reaches_nothing():
    page = clean(
        b"<title>Ti\0tle</title><p>Bo\0dy of the page, long enough not to look like UTF-16.</p>", URL
    )
    assert (page.title, page.markdown[:4]) == ("Title", "Body")


@pytest.mark.parametrize(
    ("html", "refresh"),
    [
        ('<meta http-equiv="Refresh" content="0; url=/next">', "0; url=/next"),
        ('<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript>', "0; url=/plain"),
        ('<noscript><meta http-equiv="refresh" content="0; url=/plain"></noscript><p>Text.', None),
    ],
)
def test_refresh(html, refresh):
    assert examine(html, URL).refresh == refresh


def test_anchors_point_at_their_blocks():
    page = clean(
        '<meta property="article:published_time" content="2025-01-02">'
        '<nav id="menu"><a href="/">Home</a></nav>'
        '<h1 id="top">Guide</h1>'
        '<section id="use"><h2>Use</h2><p>Pull <b id="rope">the rope</b>.</p></section>'
        '<a name="care"></a><h2>Care</h2><p id="gone" hidden>Gone</p><p>Keep it dry.</p>',
        URL,
    )
    lines = [(name, page.markdown[offset:].partition("\n")[0]) for name, offset in page.anchors]
    assert lines == [("top", "# Guide"), ("use", "## Use"), ("rope", "Pull the rope."), ("care", "## Care")]


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script><h1>Bell</h1><p>Now €12,50.</p>'


@pytest.mark.parametrize(
    ("offers", "line"),
    [
        ({"price": "12.50", "priceCurrency": "EUR"}, "Price: 12.50 EUR"),
        ({"lowPrice": 9, "highPrice": 100, "priceCurrency": "EUR"}, "Price: From 9 to 100 EUR"),
        ([{"price": "1,200.00"}, {"price": "80"}], "Price: From 80 to 1,200.00"),
        ({"priceSpecification": {"price": 7, "priceCurrency": "CHF"}}, "Price: 7 CHF"),
        ({"price": 7, "availability": "![x](y)"}, "Price: 7\nAvailability: !\\[x\\](y)"),
        ({"price": {"odd": []}}, None),
        ({"lowPrice": 999, "highPrice": "1,299"}, "Price: From 999 to 1,299"),
        ({"price": "0.00"}, None),
        ("free", None),
    ],
)
def test_offers(offers, line):
    markdown = clean(json_ld({"@type": ["Product"], "name": "Bell", "offers": offers}), URL).markdown
    assert markdown.split("\n\n") == [part for part in ("# Bell", line, "Now €12,50.") if part]


@pytest.mark.parametrize("source", ["{", "[" * 100_000, "null", '{"@graph": 1, "@type": {}}'], ids=len)
def test_broken_structured_data_is_ignored(source):
    assert clean(f'<script type="application/ld+json">{source}</script><p>Text.</p>', URL).markdown == "Text."
