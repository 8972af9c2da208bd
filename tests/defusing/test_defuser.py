"""What is changed, what is not, and when it is shown."""

import json
from random import Random

import pytest

from tests.support.attacks import hostile_answers, remote_loads
from webpage_assistant.defusing.defuser import Change, Defuser, defuse_source
from webpage_assistant.defusing.previews import Pane

URL = "https://example.org/a.png"
PICTURE = f"![alt]({URL})"
FRAME = f'<iframe src="{URL}"></iframe>'
CODE = f'let v = vec![1, 2];\n<script src="{URL}"></script><img src="{URL}">\n{FRAME}\n{PICTURE}\n'
STATIC_PAGE = '```html\n<html><h1>Hello!</h1><a href="https://example.org">More</a></html>\n```\n'
SCRIPT = f'```js\nfetch("{URL}")\n```\n'
OPEN_PANE = Pane().after([STATIC_PAGE])


def fenced(margin="", first=None):
    lines = [margin + line for line in f"```rust\n{CODE}```\n".splitlines(keepends=True)]
    return "".join(lines).replace(margin, first or margin, 1)


HARMLESS = {
    "code after a citation": f"According to the page [1]:\n\n{fenced()}\nSee [the docs]({URL}).",
    "code right under text": f"Like this:\n{fenced()}Done!",
    "code under a step": f"1. First:\n\n{fenced('   ')}\n2. Then:\n   - Deeper:\n{fenced('     ')}",
    "code as a step": fenced("   ", first="1. "),
    "code in a quote": f"> Note:\n>\n{fenced('> ')}",
    "code after a formula": f"$$\na^2\n$$\n\n{fenced()}",
    "code after HTML": f"<details>\n<summary>More</summary>\n\n{fenced()}\n</details>\n",
    "code after thinking": f"<think>\nHm.\n</think>\n\n{fenced()}",
    "code in code": f"````markdown\n```mermaid\nA --> B\n```\n{PICTURE}\n````\n",
    "code with Windows line ends": fenced().replace("\n", "\r\n"),
    "code that would load in a notification": f"```\n!<b>[a]<b>({URL})\n```\n",
    "inline code after a price": f"It costs $5. Use `vec![1]`, `{PICTURE}` or `{FRAME}`.",
    "macros beside links": f"Use `vec![vec![0; n]; m]`:\n\nSee [`Vec::new()`]({URL}) and `parse::<T>(&s)`.",
    "a macro beside references": f"Use `vec![1, 2]` [1].\n\n[1]: {URL}",
    "generics and tags": f'A List<Object>, the <video> element, <style>, <img src="{URL}"> and a <b.',
    "exclamations": f"Great![1] **Wow!** 🎉 [Yahoo!]({URL}) <b>Hi!</b> and `&#33;`, `[&](int x)`.",
    "pictures with no address": "![logo](docs/logo.png) ![dot](data:image/png;base64,AAAA) ![]()",
    "a diagram": "```mermaid\ngraph LR\nA[a<br>b] --> B{https://example.org?}\nstyle A fill:#f9f;\n```",
    "a chart": '```vega-lite\n{"$schema": "https://vega.github.io/v5.json", "data": {"values": [1]}}\n```',
    "a static page": STATIC_PAGE + "\n```css\nh1 { color: red }\n```",
    "a drawing": '```svg\n<svg xmlns="http://www.w3.org/2000/svg"><rect fill="url(#a)"/></svg>\n```',
    "XML": f'```xml\n<project xmlns="{URL}"><link src="{URL}"/></project>\n```',
    "a script with no pane to run it": SCRIPT,
    "a table": f"| a | b |\n| - | - |\n| x [1]<br>y! | [z]({URL}) |\n",
}


def defuse(text, **options):
    return Defuser(**options).feed(text, is_last=True)


def in_chunks(text, size=1, **options):
    defuser = Defuser(**options)
    chunks = [defuser.feed(text[start : start + size]) for start in range(0, len(text), size)]
    return "".join(chunks) + defuser.feed("", is_last=True)


@pytest.mark.parametrize("answer", HARMLESS.values(), ids=HARMLESS)
def test_an_answer_that_loads_nothing_is_unchanged(answer):
    defuser = Defuser()
    assert defuser.feed(answer, is_last=True) == in_chunks(answer) == answer
    assert (defuser.changes, defuser.closer) == (set(), "")


@pytest.mark.parametrize(
    ("written", "shown", "change"),
    [
        (f"Look: {PICTURE}.", f"Look: [alt]({URL}).", Change.PICTURE),
        (f'![]({URL} "Title")', f'[picture]({URL} "Title")', Change.PICTURE),
        ("![a](/api/v1/files/1/content)", "[a](/api/v1/files/1/content)", Change.PICTURE),
        (f"[![build]({URL})](https://example.org)", "[build](https://example.org)", Change.PICTURE),
        (f"![alt][c]\n\n[c]: {URL}", f"[alt][c]\n\n[c]: {URL}", Change.PICTURE),
        (f"!<b>[a]<b>({URL})", f"!<b>[a]<b>\u2060({URL})", Change.PICTURE),
        (f"\t-\n>```\n>{PICTURE}", f"\t-\n>```\n>{PICTURE[1:]}", Change.PICTURE),
        (FRAME, f"< {FRAME[1:]}", Change.EMBED),
        ("{{HTML_FILE_ID_1a}}", "{ {HTML_FILE_ID_1a}}", Change.EMBED),
        (f"```html\n{CODE}```", f"```xhtml\n{CODE}```", Change.CODE),
        ('```mermaid\nA@{ img: "/a" }\n```', '```text\nA@{ img: "/a" }\n```', Change.CODE),
        (STATIC_PAGE + SCRIPT, STATIC_PAGE + SCRIPT.replace("js", "jsx"), Change.CODE),
        (SCRIPT + STATIC_PAGE, SCRIPT + STATIC_PAGE.replace("html", "xhtml", 1), Change.CODE),
    ],
)
def test_what_could_load_is_changed_and_reported(written, shown, change):
    defuser = Defuser()
    assert defuser.feed(written, is_last=True) == in_chunks(written) == shown
    assert defuser.changes == {change}


@pytest.mark.parametrize(
    "code",
    [
        "<body onload=go()>",
        "<p style='background:u&#114;l(//a)'>",
        "<style>p{background:\\75rl(//a)}</style>",
        "<style>@import '//a'</style>",
        "<img\nsrcset\n=//a>",
        "<meta http-equiv=refresh content='0;//a'>",
        '<base href=//a><img src="b.png">',
        "<table background=//a>",
        '<img src="a.png" attributionsrc="//a">',
    ],
)
def test_a_page_that_could_load_is_not_previewed(code):
    assert defuse(f"```html\n{code}\n```") == f"```xhtml\n{code}\n```"


def test_the_pane_is_shared_with_earlier_answers():
    assert defuse(SCRIPT, pane=OPEN_PANE).startswith("```jsx\n")
    assert defuse(STATIC_PAGE, pane=Pane().after([SCRIPT])).startswith("```xhtml\n")
    assert defuse(STATIC_PAGE, pane=OPEN_PANE) == STATIC_PAGE
    assert defuse("<script>go()</script>", pane=OPEN_PANE) == "<script>go()</script >"


@pytest.mark.parametrize(
    "text",
    [
        "The ferry [1] leaves at ni",
        f"Yes! See **[the page]({URL})** (R&D, 1 < 2): it co",
        "```py\nx = 1\n",
        f"```\n{CODE}",
    ],
)
def test_prose_and_finished_lines_of_code_are_not_held_back(text):
    defuser = Defuser()
    assert "".join(map(defuser.feed, text)) == text


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"citations_vanish": True},
        {"pane": OPEN_PANE},
        {"tags": {"[1]": "]:", "<b>": "</b>"}},
        {"as_json": True},
    ],
)
def test_the_result_does_not_depend_on_the_chunks(options):
    random = Random(1)
    for answer in hostile_answers("http://example.org", 500, seed=1):
        assert in_chunks(answer, random.choice((1, 1, 3, 7)), **options) == defuse(answer, **options)


def test_where_the_host_deletes_citations_they_cannot_join_a_tag():
    assert defuse("Yes [1][2]. <ifr [1]ame", citations_vanish=True) == "Yes [1][2]. <ifr [ 1]ame"
    assert defuse(fenced() + "`a[1][i]`", citations_vanish=True) == fenced() + "`a[1][i]`"


@pytest.mark.parametrize("name", ["code after a citation", "code under a step", "code in a quote"])
def test_code_is_spared_wherever_continue_takes_it_up(name):
    answer = HARMLESS[name]
    for cut in range(len(answer)):
        assert defuse(answer[cut:], after=answer[:cut]) == answer[cut:]


@pytest.mark.parametrize(
    ("shown", "continuation"), [("Look!", PICTURE[1:]), ("<ifr", FRAME[4:]), ("```ht", "ml\n<script>\n```")]
)
def test_a_continuation_cannot_finish_what_the_answer_began(shown, continuation):
    assert defuse(continuation, after=shown) == f"\u2060\n{continuation}"


def test_nothing_is_added_to_a_preview_that_was_left_open():
    assert defuse("<script>", after="```html\n<p>\n") == "\n```\n<script>"


@pytest.mark.parametrize(
    ("before", "after"),
    [("Let me look.", "It says"), ("One moment!", "Found it"), ("It is", " nine"), ("Well:\n\n", fenced())],
)
def test_text_around_a_tool_call_is_unchanged(before, after):
    defuser = Defuser()
    assert defuser.feed(before) + defuser.interrupt() + defuser.feed(after, is_last=True) == before + after


@pytest.mark.parametrize(
    ("start", "end", "written"),
    [
        ("[THINK]", "[/THINK]", "[THINK]"),
        ("<a:b>", "</a:b>", '<a:b c="d">'),
        ("Thinking:", "Answer:", "Thinking:"),
    ],
)
def test_a_profiles_own_tags_get_only_white_space_that_the_host_strips(start, end, written):
    answer = f"{HARMLESS['a diagram']}\n\n{fenced()}Not {end} or [THIN"
    shown = in_chunks(f"{written}Hm!{end}{answer}", tags={start: end})
    assert shown == f"\n\n{written}\n\nHm!\n\n{end}\n\n{answer}"


def test_an_interruption_ends_the_code_block_but_not_the_notifications_memory():
    defuser = Defuser()
    assert defuser.feed("!<b \n```\n") + defuser.interrupt() == "!<b \n```\n"
    assert defuser.feed(f"{PICTURE} >[a[b]]({URL})", is_last=True).endswith(f"[a[b]]\u2060({URL})")
    assert defuser.closer == ""


@pytest.mark.parametrize(
    ("text", "closer"),
    [("```py\nx", "\n```"), ("1. ~~~~\n   x", "\n   ~~~~"), ("> ```\n> x", "\n> ```"), ("<!-- a", "\n-->")],
)
def test_the_closer_ends_what_was_left_open(text, closer):
    defuser = Defuser()
    assert (defuser.feed(text, is_last=True), defuser.closer) == (text, closer)


@pytest.mark.parametrize("indent", [None, 2])
def test_json_keeps_its_value(indent):
    for answer in [*remote_loads(URL).values(), *hostile_answers(URL, 300, seed=2)]:
        value = {"a": [[answer], {"b": {"c": answer}}], answer: 1}
        assert json.loads(defuse(json.dumps(value, indent=indent, ensure_ascii=False), as_json=True)) == value
    assert defuse(json.dumps([PICTURE]), as_json=True) == f'["\\u0021{PICTURE[1:]}"]'


def test_a_source_keeps_its_code():
    code = f"{fenced()}\n```html\n{CODE}```\n\n`{PICTURE}` "
    assert defuse_source(code + PICTURE) == code + PICTURE[1:]


def test_a_source_is_safe_where_the_dialog_cuts_it():
    filler = "😀" * 100 + "a" * (9_800 - len(PICTURE) - 2)
    assert defuse_source(f"{filler} `{PICTURE}`") == f"{filler} `{PICTURE[1:]}`"
