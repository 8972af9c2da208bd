import tracemalloc

import pytest

from webpage_assistant import UnreadableError
from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import MAX_TEXT_CHARACTERS


@pytest.mark.parametrize(
    "text",
    [
        "A comment opens with <!-- and the page goes on.\n\nIt ends with --> as a rule.",
        "<!-- never closed\n\nThe page goes on.",
        "Write `<!--` first, and ``a ` b -->`` last.",
        "Escaped \\<!-- stays --> here.",
        "Call it:\n\n    handlers[0](event)\n\n\t[a](b) <!-- kept -->",
        "# Heading\n    [a](b)",
        "- Item\n\n      [a](b)",
        "Call handlers[0](event) or table[1][2](x).",
        "> ~~~\n> ![a](b) <!-- kept -->\n> ~~~",
        "````\n```\n[a](b)\n````",
        "[Mail](mailto:ann@example.org) and [top](#top)",
    ],
)
def test_prose_and_code_stay_whole(page_of, text):
    assert page_of("MARKDOWN", text).markdown == text


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("One\n<!-- a\n\n```\nb\n```\nc -->Two", "One\nTwo"),
        ("One <!-- a\nb -->two", "One two"),
        ("- Item\n\n    More <!-- hidden -->[on](b)", "- Item\n\n    More [on](https://example.org/docs/b)"),
        ('[![Build](b.svg)](/ci)![a](b_(1).png "c")<img src=x>Text', "Text"),
        ('[`a`](../b?utm_source=x&id=1 "Tip")', "[`a`](https://example.org/b?id=1)"),
        (f"[File](data:text/plain;base64,{'QUJD' * 500})", "File"),
        ("```\nopen", "```\nopen\n```"),
    ],
)
def test_what_a_reader_would_not_see_goes_and_links_are_resolved(page_of, text, tidied):
    assert page_of("MARKDOWN", text).markdown == tidied


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ntitle: "Fares"\n---\n# Other', "Fares"),
        ("```\n# a remark\n```\n# Fares", "Fares"),
        pytest.param("---\ntitle:" + " " * 4_000_000 + "x" * 300 + "\n---\n\nText.", "x" * 200, id="spaces"),
    ],
)
def test_the_title_is_the_front_matters_or_the_first_heading(page_of, text, title):
    assert page_of("MARKDOWN", text).title == title


def test_links_that_swell_are_stopped_before_they_fill_memory(page_of):
    text = "[a](b) " * 320_000
    tracemalloc.start()
    with pytest.raises(UnreadableError) as refusal:
        page_of("MARKDOWN", text, url=f"https://example.org/{'a' * 170}/")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (refusal.value.cause, peak < 4 * MAX_TEXT_CHARACTERS) == (Cause.TOO_MUCH_TEXT, True)
    assert page_of("MARKDOWN", "[a](b) c", url=f"https://example.org/{'a' * 2000}/").markdown == "a c"


@pytest.mark.parametrize("text", ["Page not found", "# Page Not Found\n\nThe URL `/a` does not exist."])
async def test_a_notice_of_a_missing_page_is_no_page(fetch, text):
    assert (await fetch(text, "text/markdown")).reason == "not_found"


async def test_a_short_page_about_missing_pages_is_read(fetch):
    text = "# How to fix page not found errors in your router\n\n" + " ".join(
        ["Add a route that catches all paths."] * 10
    )
    assert (await fetch(text, "text/markdown")).markdown == text
