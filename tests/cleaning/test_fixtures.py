"""Each `kind--case.html` is cleaned to the Markdown beside it."""

from pathlib import Path

import numpy as np
import pytest

from webpage_assistant.cleaning.cleaner import examine

FIXTURES = Path(__file__).with_name("fixtures")
CASES = sorted({path.stem for path in FIXTURES.iterdir()})
URL = "https://harbour.example/docs/page"


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_fixture(case, newline):
    html = (FIXTURES / f"{case}.html").read_text("utf-8").replace("\n", newline)
    examined = examine(html.encode(), URL)
    assert examined.page.markdown + "\n" == (FIXTURES / f"{case}.md").read_text("utf-8")
    assert (examined.barrier, examined.needs_script) == (None, False)


@pytest.mark.parametrize("case", [case for case in CASES if case.startswith("templated")])
@pytest.mark.parametrize("chance", [0.1, 0.9])
def test_templated_pages_need_the_scorer(case, chance):
    class Constant:
        def chances(self, evidence):
            return np.full(len(evidence.blocks), chance)

    page = examine((FIXTURES / f"{case}.html").read_bytes(), URL, scorer=Constant()).page
    assert page.markdown + "\n" != (FIXTURES / f"{case}.md").read_text("utf-8")
