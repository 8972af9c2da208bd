import itertools
import logging
import sys
from base64 import a85encode
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.pdfs import PICTURE, amended, hostile_pdfs, pdf, report, stream, text
from tests.support.site import article
from webpage_assistant import Failure, Reader, Settings, UnreadableError, excerpt
from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching.body import MAX_PAGE_BYTES, MAX_PDF_BYTES
from webpage_assistant.formats.pdf import document
from webpage_assistant.reading.shared import SharedReads
from webpage_assistant.results import Gap

FACT = "The ferry leaves at nine."
FULL = "The harbour trust met on Tuesday to review the timetable, and found that the"


@pytest.fixture
def words(page_of):
    """The text of a file of one page."""
    return lambda *content, **parts: page_of("PDF", pdf(*content, **parts)).markdown.removeprefix(
        "[Page 1]\n\n"
    )


def coded_font(letters, encoding="Identity-H"):
    """A font whose two-byte codes count through `letters` from 1, and which has no space."""
    pairs = "".join(
        f"<{code:04x}> <{each.encode('utf-16-be').hex()}>\n" for code, each in enumerate(letters, 1)
    )
    return {
        "fonts": f"/Coded << /Subtype /Type0 /Encoding /{encoding} {'/ToUnicode 3 0 R' * bool(letters)}"
        " /DescendantFonts [<< /W [1 [500 600] 3 9 400] >>] >>",
        "objects": [stream(f"begincmap\n{len(letters)} beginbfchar\n{pairs}endbfchar\nendcmap")],
    }


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        ("[(Fer) 30 (ry) -250 (times)] TJ", "Ferry times"),
        ("(Fer) Tj 15 0 Td (ry) Tj 11 0 Td (times) Tj", "Ferry times"),
        ("(tw) Tj 3 Tc (ow) Tj 0 Tc [300 (ords)] TJ", "two words"),
        ("-2.9 Tw (ha ve) Tj", "have"),
        (r"(a \(b\) (c) \351\\ ET) Tj", "a (b) (c) é\\ ET"),
        ("12 TL (one) Tj (two) ' 0 0 (three) \"", "one\ntwo\nthree"),
        ("(10) Tj /Text 7 Tf 4 Ts (6) Tj", "10^6"),
        (r"[(Sch\250) 450 (on)] TJ", "Schön"),
        ("(Bold) Tj 0.3 0 Td (Bold) Tj", "Bold"),
        ("(Adult) Tj 100 0 Td (1 200) Tj 100 0 Td (300) Tj", "Adult | 1 200 | 300"),
        ("[(1) -280 (200) -700 (300)] TJ", "1 200 | 300"),
        ("2 Tc (WINTER FARES) Tj", "WINTER FARES"),
        ("(Fares . . . . . . . . . . 7) Tj", "Fares … 7"),
        ("/Span << /ActualText <FEFF00660069> >> BDC (?) Tj EMC (sh) Tj", "fish"),
        ("0 1 -1 0 300 300 Tm [(Side) -300 (ways)] TJ", "Side ways"),
        ("3 Tr (Recognised from a scan) Tj", "Recognised from a scan"),
        ("% (a remark) Tj\n(Text) Tj", "Text"),
    ],
)
def test_text_is_read_as_it_looks(words, drawn, read):
    assert words(f"BT /Text 10 Tf 72 700 Td {drawn} ET") == read


@pytest.mark.parametrize(
    ("letters", "drawn", "read"),
    [
        ("даὧ", "[<00010002> -220 <0003>] TJ", "да ὧ"),
        (["ﬁ", "n"], "<00010002> Tj", "fin"),
        ("םולש12", "[<00050006> -250 <0001000200030004>] TJ", "שלום 12"),
        (["م", "لا", "س"], "<000100020003> Tj", "سلام"),
    ],
)
def test_other_scripts_have_their_spaces_and_their_order(words, letters, drawn, read):
    assert words(f"BT /Coded 10 Tf 72 700 Td {drawn} ET", **coded_font(letters)) == read


@pytest.mark.parametrize(
    ("letters", "drawn", "read"),
    [
        ("د---ي----\u064e", "[<0001> -200 <000a> 200 <0005>] TJ", "يَد"),
        ("د---ي----\u064e", "[-500 <0005> 420 <000a> 480 <0001>] TJ", "يَد"),
        ("क---ल----\u0947", "[<0001> 300 <000a> -300 <0005>] TJ", "केल"),
        ("\ufeaa\ufef3", "[<0001> -900 <0002>] TJ", "يد"),
        ("د- -ی", "[<00010003> 400 <0005>] TJ", "ی\u200cد"),
        ("1\xad3", "<000100020003> Tj", "1-3"),
    ],
    ids=[
        "vowel sign",
        "drawn from the right",
        "Indic vowel sign",
        "stretched",
        "non-joiner",
        "hyphen named soft",
    ],
)
def test_signs_and_strokes_leave_words_whole(words, letters, drawn, read):
    font = coded_font(letters)
    font["fonts"] = font["fonts"].replace("400]", "400 10 10 0]")
    assert words(f"BT /Coded 10 Tf 72 700 Td {drawn} ET", **font) == read


def test_an_unnamed_stroke_in_an_arabic_font_is_no_letter(words):
    table = stream("2 beginbfchar\n<01> <062f>\n<02> <064a>\nendbfchar")
    font = "/Plain << /Subtype /TrueType /ToUnicode 3 0 R >>"
    assert words("BT /Plain 10 Tf <01> Tj <23> Tj <1f> Tj <02> Tj ET", fonts=font, objects=[table]) == "يد"


@pytest.mark.parametrize(
    ("encoding", "collection", "codes", "read"),
    [
        ("Identity-H", "Japan1", "00220465034b027b", "A亜あ。"),
        ("Identity-V", "Japan1", "04651ed0", "亜。"),
        ("Identity-H", "GB1", "03ac1e16", "啊齄"),
        ("Identity-H", "Korea1", "043e0d6c1f77", "가伽詰"),
        ("Identity-H", "CNS1", "0253176b", "一籲"),
        ("KSCms-UHC-H", "Korea1", "41b0a1", "A가"),
        ("90msp-RKSJ-H", "Japan1", "41889f", "A亜"),
        ("UniGB-UTF16-H", "GB1", "554ad840dc00", "啊𠀀"),
    ],
)
def test_an_east_asian_font_needs_no_table_of_its_own(words, encoding, collection, codes, read):
    font = (
        f"/Coded << /Subtype /Type0 /Encoding /{encoding}"
        f" /DescendantFonts [<< /CIDSystemInfo << /Ordering ({collection}) >> >>] >>"
    )
    assert words(f"BT /Coded 10 Tf <{codes}> Tj ET", fonts=font) == read


def test_a_composite_font_may_have_codes_of_one_byte(words):
    letters = "2 beginbfchar <01> <0434> <02> <0430> endbfchar"
    table = stream(f"1 begincodespacerange <00> <ff> endcodespacerange {letters}")
    font = "/Coded << /Subtype /Type0 /Encoding 3 0 R /ToUnicode 3 0 R /DescendantFonts [<< >>] >>"
    assert words("BT /Coded 10 Tf <0102> Tj ET", fonts=font, objects=[table]) == "да"


@pytest.mark.parametrize(
    ("encoding", "charset"),
    [("0003 0b0c0d", "00 0187 0188 0013"), ("8101 0b01 01 0d0013", "01 018701")],
    ids=["listed", "in ranges"],
)
def test_a_compact_font_is_asked_what_its_codes_mean(words, encoding, charset):
    def listed(*items):
        bounds = itertools.accumulate(map(len, items), initial=1)
        return bytes([0, len(items), 1, *bounds]) + b"".join(items)

    places = b"\x1e\x10\x0f\x0c\x02" + bytes([139 + 60, 16, 139 + 80, 15])
    program = b"\1\0\4\1" + listed(b"Maths") + listed(places) + listed(b"alpha", b"lessequal")
    program = (program.ljust(60) + bytes.fromhex(encoding)).ljust(80) + bytes.fromhex(charset)
    font = "/Maths << /Subtype /Type1 /FontDescriptor << /FontFile3 3 0 R >> >>"
    file = stream(program.decode("latin-1"), "/Subtype /Type1C")
    assert words("BT /Maths 10 Tf <0b0c0d> Tj ET", fonts=font, objects=[file]) == "α≤2"


def test_vertical_writing_is_read_down_its_columns(words):
    drawn = "BT /Coded 10 Tf 500 700 Td <0001> Tj 0 -10 Td <0002> Tj -12 10 Td <0003> Tj ET"
    assert words(drawn, **coded_font("港の朝", "Identity-V")) == "港の\n朝"


def test_lines_become_paragraphs_lists_and_code(words):
    content = (
        text(FULL, "boats were late.", "• First", "• Second")
        + text("for boat in boats:", y=620, font="Code")
        + text("fares[0](boat)", x=96, y=608, font="Code")
    )
    code = "```\nfor boat in boats:\n    fares[0](boat)\n```"
    assert words(content) == f"{FULL} boats were late.\n• First\n• Second\n\n{code}"


@pytest.mark.parametrize(
    ("filters", "encode"),
    [("", bytes), ("/Filter []", bytes), ("/Filter [/ASCII85Decode]", lambda data: a85encode(data) + b"~>")],
)
def test_instructions_need_not_be_compressed(words, filters, encode):
    data = encode(text(FACT).encode())
    form = b"<< /Length %d %b >>\nstream\n%b\nendstream" % (len(data), filters.encode(), data)
    assert words("/Form Do", resources="/XObject << /Form 3 0 R >>", objects=[form]) == FACT


def test_a_file_without_its_index_is_read(page_of):
    file = pdf(text(FACT))
    assert FACT in page_of("PDF", file[: file.index(b"xref")] + b"trailer << /Root 1 0 R >>").markdown


def test_east_asian_prose_is_no_code(words):
    font = "/Coded << /Subtype /Type0 /Encoding /UniJIS-UCS2-H /DescendantFonts [<< >>] >>"
    assert words("BT /Coded 10 Tf <6e2f> Tj 0 -12 Td <671d> Tj ET", fonts=font) == "港\n朝"


def test_columns_are_read_one_after_the_other(words):
    assert words(text("Left one", "Left two") + text("Right one", x=320)) == "Left one\nLeft two\n\nRight one"


def test_a_line_end_hyphen_goes_unless_the_word_has_it_elsewhere(words):
    read = words(text("The depar-", "ture of a well-", "known boat, well-known in Anglo-", "Saxon times"))
    assert read == "The departure of a well-known boat, well-known in Anglo-Saxon times"


def test_text_cannot_pass_for_a_page_mark_a_heading_or_an_image(words):
    read = words(text("[Page 9]", "# Orders", "![a](https://example.org/a)", "```"))
    assert read == "\\[Page 9]\n\\# Orders\n![a]\\(https://example.org/a)\n\\```"


def test_forms_and_filled_in_fields_are_read(words):
    form = "/Subtype /Form /BBox [0 0 200 20]"
    read = words(
        "/Label Do",
        resources="/XObject << /Label 3 0 R >>",
        catalog="/AcroForm << /Fields [5 0 R] >>",
        page_entries="/Annots [5 0 R]",
        objects=[
            stream(text("Name:") + "/Label Do", form),
            stream("BT /Code 10 Tf (Wilhelmina) Tj ET", f"{form} /Resources << /Font << /Code 6 0 R >> >>"),
            "<< /Subtype /Widget /Rect [106 700 300 720] /AP << /N 4 0 R >> >>",
            "<< /Subtype /Type1 /BaseFont /Courier >>",
        ],
    )
    assert read == "Name: Wilhelmina"


def test_running_heads_go_but_repeated_rows_and_changing_figures_stay(page_of):
    pages = [
        text("Annual report", y=800) + text("Port, Boats", f"North, {7 * n}") + text(f"Total {9 * n}", y=100)
        for n in range(4)
    ]
    assert all(f"Total {9 * n}" in page_of("PDF", pdf(*pages)).markdown for n in range(4))
    numbered = [page + text(f"{number} of 4", y=40) for number, page in enumerate(pages, 1)]
    markdown = page_of("PDF", pdf(*numbered)).markdown
    assert [markdown.count(line) for line in ("Annual report", "of 4", "Port, Boats")] == [1, 1, 4]


def test_title_outline_and_pages_give_the_structure(page_of):
    def describe(writer):
        writer.add_metadata({"/Title": "Harbour guide"})
        writer.add_outline_item(
            title="Children", page_number=1, parent=writer.add_outline_item(title="Fares", page_number=0)
        )

    page = page_of("PDF", amended(pdf(text("Welcome.", "1 Fares", "Five euros."), text("Half.")), describe))
    assert (page.title, page.gaps) == ("Harbour guide", frozenset())
    assert page.markdown.split("\n\n") == [
        *("# Harbour guide", "[Page 1]", "Welcome.", "## 1 Fares", "Five euros."),
        *("[Page 2]", "### Children", "Half."),
    ]
    assert [(name, page.markdown[at : at + 8]) for name, at in page.anchors] == [
        ("page=1", "[Page 1]"),
        ("page=2", "[Page 2]"),
    ]


def test_a_file_name_is_no_title(page_of):
    file = pdf(text("Winter fares", size=20, y=760) + text(FACT))
    named = amended(file, lambda writer: writer.add_metadata({"/Title": "Microsoft Word - draft3.docx"}))
    assert page_of("PDF", named).title == "Winter fares"


def test_a_question_about_page_200_finds_it(page_of):
    page = page_of("PDF", report(facts={200: "The lighthouse keeper is Wilhelmina."}))
    assert "Wilhelmina" not in excerpt(page, 3000).text
    assert "Wilhelmina" in excerpt(page, 3000, focus="Who is the lighthouse keeper?").text


@pytest.mark.parametrize("unread", [PICTURE + text("17"), b"not compressed", "BT /Lost 9 Tf (abc) Tj ET"])
def test_pages_that_cannot_be_read_are_named(page_of, unread):
    page = page_of("PDF", pdf(text(FACT), unread, unread, text("The end.")))
    assert page.markdown.startswith("Incomplete:")
    assert page.markdown.partition("\n")[0].endswith(": 2-3.")
    assert (FACT in page.markdown, "The end." in page.markdown, page.gaps) == (True, True, {Gap.UNFINISHED})
    assert not logging.getLogger("pypdf").propagate


def test_a_page_that_the_file_has_lost_keeps_its_number(page_of):
    page = page_of("PDF", pdf(text("One"), text("Two"), text(FACT)).replace(b"R 5 0 R", b"R 0 0 R"))
    assert page.markdown.partition("\n")[0].endswith(": 2.")
    assert page.markdown.endswith(f"[Page 3]\n\n{FACT}")


def test_a_cover_picture_is_marked_but_is_no_gap(page_of):
    page = page_of("PDF", pdf(PICTURE, *[text(FACT)] * 9))
    assert (page.markdown.startswith("[Page 1]\n\n(This page is a picture"), page.gaps) == (True, frozenset())


@pytest.fixture
def slow_clock(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(document.time, "monotonic", lambda: next(ticks) / 1000)


def test_when_time_runs_out_the_pages_so_far_are_given(page_of, slow_clock):
    page = page_of("PDF", report(100), seconds=1)
    note = f"Incomplete: time ran out. Of the PDF's 100 pages, only these were read: 1-{len(page.anchors)}."
    assert (page.markdown.startswith(note), page.gaps) == (True, {Gap.UNFINISHED})
    assert len(page.anchors) < 100


@pytest.mark.parametrize("limit", [1000, 20_000])
def test_a_question_about_an_unread_page_gets_the_way_to_it(page_of, slow_clock, limit):
    page = page_of("PDF", report(100), seconds=1)
    note = excerpt(page, limit, focus="What does page 99 say?").text.partition("\n")[0]
    assert f"only these were read: 1-{len(page.anchors)}. " in note
    assert "send the link again with #page=N" in note


def test_the_page_that_the_link_names_is_read_before_time_runs_out(page_of, slow_clock):
    page = page_of("PDF", report(100, {80: FACT}), seconds=1, named_page=80)
    assert f": 1-{len(page.anchors) - 10}, 80-89. " in page.markdown.partition("\n")[0]
    assert FACT in page.markdown[dict(page.anchors)["page=80"] : dict(page.anchors)["page=81"]]


@pytest.mark.parametrize("named", [2, 30, 31, 9_999_999])
def test_a_named_page_changes_nothing_while_there_is_time(page_of, named):
    assert page_of("PDF", report(30), named_page=named) == page_of("PDF", report(30))


async def test_a_partial_read_is_not_reused_for_a_page_that_it_lacks(site):
    link = site.serve("/", pdf(text(FACT), b"not compressed"), content_type="application/pdf")
    reader = Reader(Settings(allowed_private_hosts=site.authority, read_pdfs=True))
    for fragment, requests in (("", 1), ("#page=2", 1), ("#page=3", 2)):
        await reader.read([link + fragment])
        assert len(site.hits) == requests


def encrypted(password, algorithm):
    return amended(pdf(text(FACT)), lambda writer: writer.encrypt(password, "owner", algorithm=algorithm))


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_a_file_that_only_restricts_editing_is_read(page_of, algorithm):
    assert FACT in page_of("PDF", encrypted("", algorithm)).markdown


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(PICTURE), Cause.PDF_SCAN),
        (lambda: encrypted("secret", "AES-256"), Cause.LOCKED_PDF),
        (lambda: pdf("BT /Coded 10 Tf <00410042> Tj ET", **coded_font("")), Cause.PDF_FONTS),
        (lambda: b"%PDF-1.7\nnothing more", Cause.DAMAGED_PDF),
        (lambda: pdf(b"not compressed"), Cause.DAMAGED_PDF),
        (lambda: pdf(*[""] * (document.MAX_PDF_PAGES + 1)), Cause.TOO_MANY_PAGES),
    ],
)
def test_a_file_without_text_says_why(page_of, make, cause):
    with pytest.raises(UnreadableError) as failure:
        page_of("PDF", make())
    assert failure.value.cause == cause


def test_a_missing_pypdf_is_named(page_of, monkeypatch):
    monkeypatch.delitem(sys.modules, document.__name__)
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(UnreadableError, match="pypdf"):
        page_of("PDF", pdf(text(FACT)))


PIECES = [
    *"BT ET Tj TJ Td TD Tm T* ' \" Tc Tw Tz Ts TL cm q Q BDC EMC BI ID EI Do [ ] ( ) < > << >> % \\".split(),
    *(
        "0",
        "-1",
        "12",
        "1 0 0 1",
        "9" * 400,
        "(a-) Tj",
        "( ) Tj",
        "/Text 0 Tf",
        "/Code 9 Tf",
        "/ActualText ()",
    ),
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join))
def test_no_instructions_cost_another_page(page_of, content):
    assert FACT in page_of("PDF", pdf(text(FACT), f"BT /Text 9 Tf {content}")).markdown


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.integers(0, 1500), st.integers(0, 30), st.binary(max_size=4))
def test_any_damage_ends_in_a_page_or_a_reason(page_of, at, lost, added):
    file = report(2)
    with suppress(UnreadableError):
        assert "[Page 1]" in page_of("PDF", file[:at] + added + file[at + lost :]).markdown


@pytest.mark.parametrize("label", ["application/pdf", "application/octet-stream", "text/html"])
async def test_a_pdf_is_known_by_its_bytes_and_read_only_with_the_valve(fetch, label):
    file, headers = pdf(text(FACT)), {"Content-Disposition": "attachment"}
    assert (await fetch(file, label, headers=headers)).cause == Cause.PDF
    assert FACT in (await fetch(file, label, headers=headers, read_pdfs=True)).markdown


async def test_a_cached_pdf_is_not_given_to_a_profile_without_the_valve(site):
    link, shared = site.serve("/", pdf(text(FACT)), content_type="application/pdf"), SharedReads()
    for read_pdfs in (True, False):
        reader = Reader(Settings(allowed_private_hosts=site.authority, read_pdfs=read_pdfs), shared=shared)
        assert isinstance((await reader.read([link]))[0], Failure) != read_pdfs


async def test_a_pdf_has_a_size_limit_of_its_own(fetch):
    def of_size(size):
        return pdf(text(FACT), objects=[stream(bytes(size))])

    assert FACT in (await fetch(of_size(3 * MAX_PAGE_BYTES), "application/pdf", read_pdfs=True)).markdown
    refusal = await fetch(of_size(MAX_PDF_BYTES), "application/pdf", read_pdfs=True)
    assert (refusal.reason, refusal.detail) == ("too_large", "it is over 50 MB")


async def test_hostile_files_get_a_reason_and_cost_no_other_link(site):
    links = [
        site.serve(f"/{name}", file, content_type="application/pdf") for name, file in hostile_pdfs().items()
    ]
    reader = Reader(Settings(allowed_private_hosts=site.authority, read_pdfs=True, page_timeout_seconds=5))
    *failures, page = await reader.read([*links, site.serve("/page", article("Ferry", FACT))])
    assert {failure.cause for failure in failures} <= {Cause.DAMAGED_PDF, Cause.PDF_TOO_SLOW, Cause.DEADLINE}
    assert FACT in page.markdown
