import json
import subprocess
import sys

import pytest

import webpage_assistant
from tests.support.pdfs import pdf, text
from tests.support.site import article, long_article
from webpage_assistant.command.main import main


def read_json(capsys, site, *arguments):
    status = main(["read", "--json", "--allow-private-host", site.authority, *arguments])
    return status, json.loads(capsys.readouterr().out)


def test_json_lists_pages_and_failures_in_order(site, capsys):
    link = site.serve("/ferry", article("Ferry"))
    status, (page, failure) = read_json(capsys, site, link, f"{site.url}/gone")
    assert (status, list(page), page["url"], page["title"]) == (1, ["url", "title", "text"], link, "Ferry")
    assert failure == {
        "url": f"{site.url}/gone",
        "reason": "not_found",
        "detail": "the site answered 404 Not Found",
    }


def test_plain_output_is_what_the_model_gets(site, capsys):
    link = site.serve("/ferry", article("Ferry"))
    assert main(["read", link, "--allow-private-host", site.authority]) == 0
    assert capsys.readouterr().out.startswith(f'<source id="1" name="Ferry" url="{link}">\n# Ferry')
    assert main(["read", link]) == 1
    assert f"Could not read: {link}: Internal or private address" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "longest", "has_the_end"),
    [
        ([], 20_000, False),
        (["--focus", "lighthouse keeper", "--max-characters-per-page", "3000"], 3000, True),
        (["--part", "3"], 20_000, True),
        (["--part", "3", "--part-tokens", "500"], 2000, False),
    ],
)
def test_flags_choose_the_excerpt(site, capsys, flags, longest, has_the_end):
    _, (page,) = read_json(capsys, site, site.serve("/", long_article()), *flags)
    assert longest / 2 < len(page["text"]) <= longest
    assert ("Wilhelmina" in page["text"]) == has_the_end


@pytest.mark.parametrize("flags", [["--max-links", "99"], ["--part", "0"], ["--blocked-hosts", "a..b"]])
def test_a_bad_flag_gets_one_line_that_names_it(site, capsys, flags):
    assert main(["read", site.url, *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert flags[0] in line


def test_the_command_starts_without_loading_its_libraries():
    script = "import sys, webpage_assistant.command.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"aiohttp", "lxml", "numpy", "pydantic"} & set(loaded.split())


def test_reading_leaves_the_libraries_for_cleaning_and_cutting_to_the_worker(site):
    script = "import sys; from webpage_assistant.command.main import main; main(); print(*sys.modules)"
    flags = [
        "read",
        site.serve("/", long_article()),
        "--allow-private-host",
        site.authority,
        "--focus",
        "keeper",
    ]
    output = subprocess.run(
        [sys.executable, "-c", script, *flags], capture_output=True, text=True, check=True
    ).stdout
    assert "Wilhelmina" in output
    assert not {"bs4", "chardet", "lxml", "numpy"} & set(output.splitlines()[-1].split())


def test_a_focus_also_finds_text_outside_the_article(site, capsys):
    footer = "<footer><p>Lost property is kept at the harbour office, on 555 0142.</p></footer></body>"
    link = site.serve("/", article("Ferry").replace("</body>", footer))
    _, (page,) = read_json(capsys, site, link, "--focus", "Where is lost property kept?")
    assert "555 0142" in page["text"]


def test_a_pdf_is_opened_only_with_its_flag(site, capsys):
    link = site.serve(
        "/a.pdf",
        pdf(text("The ferry sails at nine, and returns at five on every day of the week.")),
        content_type="application/pdf",
    )
    assert read_json(capsys, site, link)[1][0]["reason"] == "not_a_page"
    assert "The ferry sails at nine" in read_json(capsys, site, link, "--read-pdfs")[1][0]["text"]


def test_every_exported_name_loads():
    assert [
        getattr(webpage_assistant, name).__name__ for name in webpage_assistant.__all__
    ] == webpage_assistant.__all__
