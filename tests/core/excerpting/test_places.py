import csv
import re

import pytest

from tests.core.excerpting.pages import FILLER, URL, Chat, handbook, page_of
from webpage_assistant import excerpt
from webpage_assistant.results import Layout

SOURCE = "".join(f"    step_{n}()\n" for n in range(1, 3001))
HEADER = 'port,"depth\nin metres",note\n'
ROWS = HEADER + "".join(f'port{n}x,{n},"a 5"" pipe,\nand a second line"\n' for n in range(2000))


def test_every_fragment_gets_its_section():
    chat = Chat(handbook())
    text = chat.say("", fragments=("chapter-20", "chapter-50", ":~:text=Marker35x")).text
    assert all(f"Marker{n}x" in text for n in (20, 35, 50))
    assert chat.was_settled


def test_a_fragment_that_names_nothing_leaves_part_one():
    page = handbook()
    assert excerpt(page_of(page.markdown, url=f"{URL}#top"), 3000) == excerpt(page, 3000)


@pytest.mark.parametrize("limit", [3000, 200_000])
@pytest.mark.parametrize(
    ("fragment", "question"), [("#L900-L920", ""), ("#L920C3-L900C9", ""), ("", "Explain lines 900-920")]
)
def test_named_lines_come_with_their_numbers(fragment, question, limit):
    text = excerpt(page_of(SOURCE, url=URL + fragment, layout=Layout.LINES), limit, question).text
    assert re.findall(r"^(\d+):     step_(\d+)", text, re.M) == [(str(n), str(n)) for n in range(900, 921)]


def test_lines_that_do_not_exist_leave_part_one():
    assert excerpt(page_of(SOURCE, url=f"{URL}#L9000", layout=Layout.LINES)).text.startswith("    step_1()")


@pytest.mark.parametrize(("focus", "part"), [("", 1), ("", 7), ("port1777x", 1), ("Summarise this", 1)])
def test_rows_come_whole_under_their_header_with_a_count_of_the_others(focus, part):
    text, _, line = excerpt(page_of(ROWS, layout=Layout.ROWS), 3000, focus, part).text.rpartition("\n\n")
    assert HEADER in text
    rows = [row for row in csv.reader(text.partition(HEADER)[2].splitlines(True)) if row != ["[…]"]]
    assert {row[2] for row in rows} == {'a 5" pipe,\nand a second line'}
    assert f"{2000 - len(rows):,} of the 2,000 rows are not shown." in line
    assert focus != "port1777x" or ["port1777x", "1777"] in [row[:2] for row in rows]


@pytest.mark.parametrize("above", ["Harbour report,,\n,,\n", "# Exported today\n\n", ",Measured,\n"])
def test_column_names_under_a_title_come_with_the_rows(above):
    rows = "".join(f"port{n}x,{n},deep\n" for n in range(1000))
    text = excerpt(page_of(f"{above}port,depth,note\n{rows}", layout=Layout.ROWS), 2000, part=3).text
    assert text.startswith(f"{above}port,depth,note\nport")
    assert "of the 1,000 rows" in text


def test_a_stray_quote_mark_does_not_join_rows():
    page = page_of("part,size\n" + 'pipe,5" wide\n' * 1000, layout=Layout.ROWS)
    assert "of the 1,000 rows" in excerpt(page, 1000).text


@pytest.mark.parametrize("question", ["List all the ports with their depths", "Give me the whole table"])
def test_a_whole_table_is_given_as_far_as_it_fits_and_goes_on(question):
    table = "| Port | Depth |\n| --- | --- |\n" + "\n".join(f"| p{n}x | {n} m |" for n in range(500))
    chat = Chat(handbook(Ports=table), 6000)
    text = chat.say(question).text
    rows = [int(number) for number in re.findall(r"p(\d+)x", text)]
    assert rows[:200] == list(range(200))
    assert f"{500 - len(rows)} of the 500 rows of the table under “Ports” are not shown." in text
    rows += [int(number) for number in re.findall(r"p(\d+)x", chat.say("continue").text)]
    assert set(rows) == set(range(500))


def report():
    text, anchors = "", []
    for n in range(1, 301):
        anchors.append((f"page={n}", len(text)))
        text += f"[Page {n}]\n\nSheet{n}x, as on page 200. " + f"{FILLER}\n\n" * 3 + f"Foot{n}y. {FILLER}\n\n"
    return page_of(text.rstrip(), anchors=tuple(anchors))


@pytest.mark.parametrize(
    ("question", "fragments"),
    [("", ("page=200&zoom=50",)), ("What is on page 200?", ()), ("第200页讲了什么", ())],
)
def test_a_page_of_a_pdf_is_found_by_its_number(question, fragments):
    chat = Chat(report(), 4000)
    text = chat.say(question, fragments=fragments).text
    assert "[Page 200]\n\nSheet200x" in text
    assert "Foot200y" in text
    assert chat.was_settled


def test_a_link_to_a_page_of_a_pdf_reads_on_from_there():
    assert "Sheet201x" in Chat(report(), 4000).say("", fragments=("page=200",)).text


def test_a_passage_after_a_gap_says_its_page():
    before = excerpt(report(), 1500, "Foot123y").text.partition("Foot123y")[0]
    assert re.findall(r"\[Page \d+\]", before)[-1] == "[Page 123]"


def test_a_feed_gives_its_titles_or_the_entry_that_is_asked_for():
    titles = "\n".join(f"- 2026-01-01 [Story {n}x](https://example.org/{n})" for n in range(60))
    page = page_of("# News", titles, *(f"## Story {n}x\n\nBody{n}y. {FILLER}" for n in range(60)))
    for question in ("List all the headlines", "What is new?", "Summarise this"):
        assert (
            len(set(re.findall(r"Story \d+x", excerpt(page, 6000, question).text.rpartition("\n")[0]))) == 60
        )
    assert "Body44y" in excerpt(page, 6000, "Tell me about story 44x").text
