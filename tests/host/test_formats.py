"""Each kind of body, read and cited in the host, with the host's own pypdf."""

import gzip
import json

import pytest

from tests.support.host import SavedChat
from tests.support.pdfs import PICTURE, amended, hostile_pdfs, pdf, report, text
from tests.support.site import article

KEEPER = "The lighthouse keeper is called Wilhelmina."
PDF = "application/pdf"
NOTEBOOK = {"cells": [{"cell_type": "code", "source": "wind()", "outputs": [{"text": "31 knots"}]}]}
FEED = "<rss><item><title>Dredging</title><pubDate>16 Jan 2026 09:00 GMT</pubDate></item></rss>"
ATOM = "<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>Tides</title><updated>2026-02-03</updated></entry></feed>"
# Each with its content type, and with what the model must get of it.
BODIES = {
    "/guide.pdf": (pdf(text(KEEPER)), PDF, f"[Page 1]\n\n{KEEPER}"),
    "/feed": (FEED, "application/rss+xml", "- Dredging (2026-01-16)"),
    "/atom": (ATOM, "application/xml", "- Tides (2026-02-03)"),
    "/fares.tsv": ("boat\tfare\nGull\t5", "application/octet-stream", "boat\tfare\nGull\t5"),
    "/delays.ipynb": (json.dumps(NOTEBOOK), "text/plain", "Output:\n\n```\n31 knots"),
    "/warmth": ("day;warmth\n16;4 °C".encode("cp1252"), "application/vnd.ms-excel", "16;4 °C"),
    "/fares.py": ("def fare():\n    return 5", "text/x-python", "def fare():\n    return 5"),
    "/notes": ("# Notes\n\nBoats<!-- unseen --> are blue.", "text/markdown", "Boats are blue."),
}


@pytest.mark.parametrize("plugin", ["pipe", "filter"])
async def test_each_kind_is_read_and_cited(host, user, site, plugin):
    links = [site.serve(path, body, content_type=label) for path, (body, label, _) in BODIES.items()]
    answer = await SavedChat(user, host.profile(plugin, read_pdfs=True, max_links=8)).send(" ".join(links))
    assert answer.statuses[-1] == "Read 8 web pages"
    for number, (_, _, wanted) in enumerate(BODIES.values(), 1):
        assert wanted in host.prompt.text
        assert wanted in answer.chips[number]
        assert f"[{number}]" in answer.text


async def test_without_the_valve_the_advice_names_it(host, user, site):
    answer = await SavedChat(user, host.profile("pipe")).send(
        site.serve("/a", pdf(text(KEEPER)), content_type=PDF)
    )
    assert "read_pdfs" in answer.text
    assert KEEPER not in host.prompt.text


@pytest.mark.parametrize("asking", [" Who keeps the lighthouse?", "#page=200", " What is on page 200?"])
async def test_page_200_of_a_pdf_is_found(host, user, site, asking):
    link = site.serve("/report.pdf", report(facts={200: KEEPER}), content_type=PDF)
    answer = await SavedChat(user, host.profile("pipe", read_pdfs=True)).send(link + asking)
    before, found, _ = host.prompt.text.partition(KEEPER)
    assert found
    assert before.rpartition("[Page ")[2].startswith("200]")
    assert KEEPER in answer.chips[1]


async def test_lines_and_rows_deep_in_a_file_come_with_their_numbers_and_header(host, user, site):
    source = "\n\n" + "".join(f"boat_{number} = launch({number})\n" for number in range(3, 3000))
    rows = "boat,captain\n" + "".join(
        f"{n},{'Wilhelmina' if n == 2500 else 'Somebody'}\n" for n in range(4000)
    )
    links = (
        site.serve("/a.py", source, content_type="text/plain"),
        site.serve("/b", rows, content_type="text/csv"),
    )
    answer = await SavedChat(user, host.profile("pipe")).send(
        f"{links[0]}#L2900-L2902 {links[1]} Wilhelmina's boat?"
    )
    assert any(line.count("2901") == 3 for line in answer.chips[1].split("\n"))
    assert "boat,captain\n" in answer.chips[2].partition("2500,Wilhelmina")[0]
    assert "2500,Wilhelmina" in host.prompt.text


async def test_a_partly_read_pdf_says_so_to_model_and_user(host, user, site):
    link = site.serve("/a.pdf", pdf(text(KEEPER), PICTURE), content_type=PDF)
    answer = await SavedChat(user, host.profile("filter", read_pdfs=True)).send(link)
    assert "Incomplete: the text of these pages" in host.prompt.text
    assert answer.statuses[-1].startswith("Read 1 web page · ")


async def test_a_scan_and_a_locked_file_have_their_reasons(host, user, site):
    locked = amended(pdf(text(KEEPER)), lambda writer: writer.encrypt("secret", algorithm="AES-256"))
    links = (
        site.serve("/scan", pdf(PICTURE), content_type=PDF),
        site.serve("/locked", locked, content_type=PDF),
    )
    answer = await SavedChat(user, host.profile("filter", read_pdfs=True)).send(" ".join(links))
    assert f"<{links[0]}>: No readable text" in answer.text
    assert f"<{links[1]}>: Access refused" in answer.text


async def test_a_link_reaches_the_page_that_was_meant(host, user, site):
    paths = ("/wiki/Apple_Inc.", "/wiki/Yahoo!", "/wiki/A*", "/labelled", "/boat", "/boat/fares")
    links = [site.serve(path, article(f"Number {number}")) for number, path in enumerate(paths, 1)]
    message = "Compare {} Then {} with {} and <{}|our page>, {}'s price and {}".format(*links)
    answer = await SavedChat(user, host.profile("pipe", max_links=6)).send(message)
    assert [f"Number {number}" in chip for number, chip in answer.chips.items()] == [True] * 6


async def test_odd_servers_are_read_as_by_a_browser(host, user, site):
    site.serve("/new/page", article("Staff", KEEPER))
    twice = gzip.compress(gzip.compress(article("Staff", KEEPER).encode()))
    links = (
        site.serve("/many", article("Staff", KEEPER), headers={f"X-{n}": "a" for n in range(150)}),
        site.serve("/twice", twice, headers={"Content-Encoding": "gzip, gzip"}),
        site.raw("/closes", b"HTTP/1.1 302 Found\r\nLocation: \\new\\page\r\nContent-Length: 0\r\n\r\n"),
        site.serve("/moved", "<base href=/new/><meta http-equiv=refresh content='0;url=page'>"),
    )
    for link in links:
        assert KEEPER in (await SavedChat(user, host.profile("filter")).send(link)).chips[1]


async def test_broken_and_hostile_pdfs_cost_no_other_link(host, user, site):
    broken = [site.serve(f"/{name}", file, content_type=PDF) for name, file in hostile_pdfs().items()]
    profile = host.profile("pipe", read_pdfs=True, page_timeout_seconds=5)
    answer = await SavedChat(user, profile).send(
        " ".join([*broken, site.serve("/", article("Staff", KEEPER))])
    )
    assert answer.statuses[-1].startswith("Read 1 web page")
    assert KEEPER in answer.chips[1]
    assert all(f"<{link}>: " in answer.text for link in broken)
