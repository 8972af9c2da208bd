import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.attacks import remote_loads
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
