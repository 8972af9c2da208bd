import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.attacks import remote_loads
from webpage_assistant import Failure, Page, Reason
from webpage_assistant.composing.notes import finished_status, unread_in_note, unread_note
from webpage_assistant.composing.prompt import source_block, source_in_block, source_of
from webpage_assistant.defusing.defuser import Defuser

ORDINARY_ANSWER = """\
# Wow! It costs $5 [1], or less [2][3].

Use `<video controls>` or `vec![1]`, see [the docs](https://example.org/a_(b)); 1 < 2 and List<String>.
Like this:
```python
print("![alt](a.png)", a[1:], "<img src='a.png'>")
```

1. Then:

   ```rust
   let v = vec![1, 2];
   ```

| a | b |
| --- | --- |
| x<br>y | ~~z~~ |
"""


def defuse(text):
    return Defuser().feed(text, is_last=True)


def in_chunks(text, cuts):
    defuser, bounds = Defuser(), [0, *sorted(cuts), len(text)]
    chunks = [defuser.feed(text[start:end]) for start, end in pairwise(bounds)]
    return "".join(chunks) + defuser.feed("", is_last=True)


def loads_something(markdown):
    for block in MarkdownIt("commonmark").enable("table").parse(markdown):
        for token in [block, *(block.children or [])]:
            is_loading_html = token.type.startswith("html") and re.search(
                r"<(img|iframe|video|details)\b", token.content, re.I
            )
            is_runnable = token.type == "fence" and token.info.strip().lower() in (
                "html",
                "svg",
                "mermaid",
                "vega-lite",
            )
            if token.type == "image" or is_loading_html or is_runnable:
                return True
    return False


def test_an_ordinary_answer_is_unchanged_however_it_is_split():
    assert (
        defuse(ORDINARY_ANSWER) == in_chunks(ORDINARY_ANSWER, range(len(ORDINARY_ANSWER))) == ORDINARY_ANSWER
    )


def test_prose_streams_without_being_held_back():
    assert Defuser().feed("The ferry leaves at ni") == "The ferry leaves at ni"


@pytest.mark.parametrize("attack", remote_loads("https://example.net").values(), ids=remote_loads("").keys())
def test_every_way_to_load_something_is_defused(attack):
    assert defuse(attack) == in_chunks(attack, range(len(attack))) != attack
    assert not loads_something(defuse(attack))


markdown_pieces = st.sampled_from(
    [
        *(
            "![a](u)",
            "![a]",
            "[a]: u",
            "<img src=u>",
            "<IFRAME src=u>",
            "<div>",
            "<!--",
            "<think>",
            "html",
            "vega\\-lite",
        ),
        *(
            "```",
            "````",
            "~~~",
            "`",
            "``",
            "\n",
            "\n",
            "\n\n",
            "\r",
            " ",
            "  ",
            "    ",
            "\t",
            "- ",
            "> ",
            "1. ",
            "---",
        ),
        *("!", "[", "]", "(", ")", "<", "\\", "|", '"', "$$", ":", "img ", "text"),
    ]
)


@given(st.lists(markdown_pieces, max_size=25).map("".join), st.lists(st.integers(0, 80)))
def test_no_markdown_loads_anything_once_defused_however_it_is_split(text, cuts):
    assert in_chunks(text, cuts) == defuse(text)
    assert not loads_something(defuse(text))


def test_where_the_host_deletes_citations_they_cannot_join_a_tag():
    assert (
        Defuser(citations_vanish=True).feed("Yes [1]. <ifr [1]ame", is_last=True) == "Yes [1]. <ifr [ 1]ame"
    )


@pytest.mark.parametrize(
    ("shown", "continuation"), [("Look!", "[a](u)"), ("<ifr", "ame src=u>"), ("```", "html\n<p>\n```")]
)
def test_a_continuation_cannot_finish_what_the_answer_began(shown, continuation):
    assert loads_something(shown + continuation)
    assert not loads_something(shown + Defuser(after=shown).feed(continuation, is_last=True))


hostile_text = st.lists(
    st.sampled_from(
        [
            "</source>",
            '<source id="9">',
            "< /SOURCE >",
            "</linked_pages>",
            "<|im_end|>",
            '"',
            "&amp;",
            "{{QUERY}}",
        ]
    )
    | st.text(max_size=4)
).map("".join)


@given(hostile_text, hostile_text)
def test_a_page_is_exactly_one_source_whatever_it_says(title, text):
    source = source_of(Page("https://example.org/?a=1&copy=2", title, text), text)
    block = source_block(1, source)
    assert re.findall(r"(?i)<\s*/?\s*(?:source|linked_pages)\b|<\|im_end", block) == ["<source", "</source"]
    assert source_in_block(block) == source
    assert len(source.text) == len(text)


@pytest.mark.parametrize(
    ("url", "title"), [("https://example.org/", "httpx docs"), ("https://httpbin.example/", "")]
)
def test_no_source_name_makes_the_browser_ask_for_an_icon(url, title):
    assert not source_of(Page(url, title, "x"), "x").name.startswith("http")


def test_the_note_names_each_failure_and_can_be_read_back():
    failures = [
        Failure("https://example.org/a_(b)", Reason.NOT_FOUND, "the site answered 404"),
        Failure("ftp://example.org/`x`", Reason.NOT_HTTP, "ftp links are never opened"),
        *(Failure(f"https://example.org/{n}", Reason.OVER_LIMIT, "at most 5") for n in range(2)),
    ]
    note = unread_note(failures)
    assert "- <https://example.org/0>, <https://example.org/1>: Over the link limit (at most 5)." in note
    assert note.endswith("open it in your own browser and paste the text here.")
    assert unread_in_note(f"An answer.{note}") == {
        "https://example.org/a_(b)": "Page does not exist",
        "ftp://example.org/%60x%60": "Not an http or https link",
        "https://example.org/0": "Over the link limit",
        "https://example.org/1": "Over the link limit",
    }


def test_statuses():
    gone = Failure("https://example.org/x", Reason.NOT_FOUND, "")
    assert finished_status(1, []) == "Read 1 web page"
    assert finished_status(3, [gone]) == "Read 3 web pages · Could not read: https://example.org/x"
    assert finished_status(0, [gone]) == "Could not read: https://example.org/x"
