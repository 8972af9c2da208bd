import base64
import hashlib
import json
import random
import subprocess
import sys

import pytest

from webpage_assistant.results import Layout

NOISE = random.Random(1).randbytes(900)
ROWS = "date;warmth\n" + "\n".join(f"2026-01-{day:02};{day} °C" for day in range(1, 31))
ATTACHMENT = {"Content-Disposition": "attachment"}


@pytest.mark.parametrize(
    ("label", "path", "headers"),
    [
        *[(label, "/a", None) for label in ("text/csv", "application/csv", "application/vnd.ms-excel")],
        ("text/plain", "/a", None),
        ("text/html", "/a.CSV", None),
        ("application/x-download", "/a", ATTACHMENT),
        ("application/octet-stream", "/a.php", {"Content-Disposition": 'attachment; filename="a b.csv"'}),
    ],
)
async def test_rows_are_read_however_labelled(fetch, label, path, headers):
    page = await fetch(ROWS.encode("cp1252"), label, path, headers)
    assert (page.markdown, page.layout) == (ROWS, Layout.ROWS)


async def test_a_spreadsheets_export_begins_with_its_header(fetch):
    saved = f"sep=;\n{ROWS}\n".replace("\n", "\r\n").encode("utf-16")
    assert (await fetch(saved, "application/vnd.ms-excel")).markdown == ROWS


@pytest.mark.parametrize(
    ("body", "label", "headers"),
    [
        (b"\xd0\xcf\x11\xe0" + NOISE, "application/vnd.ms-excel", None),
        (NOISE, "text/csv", None),
        ("A letter, to be saved.", "application/msword", ATTACHMENT),
    ],
    ids=["workbook", "noise", "letter"],
)
async def test_other_downloads_stay_unread(fetch, body, label, headers):
    assert (await fetch(body, label, headers=headers)).reason == "not_a_page"


@pytest.mark.parametrize(
    ("path", "label"), [("/a.ts", "video/mp2t"), ("/a", "application/x-sh"), ("/a.c", "text/plain")]
)
async def test_source_code_keeps_every_line_in_its_place(fetch, path, label):
    source = "\n\nf(a, b);\n\x0c\n\tg(c, d);"
    page = await fetch(source, label, path)
    assert (page.markdown, page.layout) == (source.replace("\x0c", ""), Layout.LINES)


async def test_html_that_is_served_as_text_on_purpose_stays_source(fetch):
    source = "<!doctype html>\n<title>Demo</title>\n<p>Hello"
    assert (
        await fetch(source, "text/plain", headers={"X-Content-Type-Options": "nosniff"})
    ).markdown == source


@pytest.mark.parametrize(
    "data",
    [
        base64.b64encode(NOISE).decode(),
        base64.urlsafe_b64encode(NOISE).decode(),
        base64.encodebytes(NOISE[:-1]).decode().rstrip(),
        json.dumps(base64.encodebytes(NOISE).decode())[1:-1],
        NOISE.hex(),
    ],
    ids=["base64", "for addresses", "wrapped", "in json", "hexadecimal"],
)
def test_encoded_data_is_left_out_and_later_lines_keep_their_numbers(page_of, data):
    lines = page_of("TEXT", f"key: {data}\nThe end.").markdown.split("\n")
    assert lines == [
        f"key: [{len(data):,} characters of encoded data left out]",
        *[""] * data.count("\n"),
        "The end.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "GATTACA" * 100,
        "3141592653" * 100,
        "\n".join(hashlib.sha256(bytes([n])).hexdigest() for n in range(20)),
        "/usr/share/doc/Harbour2/timetables/winter/northern-routes/weekdays/boats\n" * 9 + "end",
        "\\u6E2F\\u53E3" * 100,
        "-" * 400,
    ],
    ids=["genes", "digits", "checksums", "paths", "escaped letters", "rule"],
)
def test_other_long_runs_stay(page_of, text):
    assert page_of("TEXT", text).markdown == text


@pytest.mark.parametrize(
    ("module", "libraries"),
    [
        ("reading.reader", {"lxml", "numpy", "bs4", "chardet", "pypdf", "playwright"}),
        ("formats.table", {"pypdf", "webpage_assistant.formats.plain"}),
    ],
)
def test_libraries_are_loaded_only_where_they_are_needed(module, libraries):
    code = f"import sys, webpage_assistant.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not libraries & set(loaded.split())
