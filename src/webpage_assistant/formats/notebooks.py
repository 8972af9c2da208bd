"""Jupyter notebooks: their text, their code and what the code printed."""

import json
import re
from collections.abc import Iterator
from typing import Any

from webpage_assistant.catalogue.formats import NOTEBOOK_OUTPUT
from webpage_assistant.cleaning.writing.escaping import backticks_around
from webpage_assistant.formats.bodies import Download, Reading
from webpage_assistant.formats.markdown import Tidier, title_of
from webpage_assistant.formats.plain import read_lines, text_of, visible_text, without_encoded_data
from webpage_assistant.results import Page

_LANGUAGE_NAME = re.compile(r"[\w+#-]{0,20}")
# A progress bar draws each state over the one before.
_OVERWRITTEN = re.compile(r"^[^\n]*\r(?=[^\r\n])", re.M)


def read_notebook(download: Download) -> Reading:
    try:
        markdown = "\n\n".join(filter(None, _blocks(json.loads(text_of(download)), Tidier(download.url))))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        markdown = ""  # Not a notebook after all, or a damaged one.
    return Reading(Page(download.url, title_of(markdown), markdown)) if markdown else read_lines(download)


def _blocks(notebook: dict[str, Any], tidier: Tidier) -> Iterator[str]:
    about = notebook.get("metadata", {})
    language = about.get("language_info", {}).get("name") or about.get("kernelspec", {}).get("language", "")
    for cell in notebook["cells"]:
        source = visible_text("".join(cell["source"]))
        if cell["cell_type"] == "markdown":
            yield tidier.tidied(source)
        else:
            yield _fenced(source, language if _LANGUAGE_NAME.fullmatch(language) else "")
        outputs = (_OVERWRITTEN.sub("", _output_text(output)).rstrip() for output in cell.get("outputs", ()))
        if printed := _fenced(visible_text("\n".join(filter(None, outputs)))):
            yield f"{NOTEBOOK_OUTPUT}\n\n{printed}"


def _output_text(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    data = output.get("data", {})
    return "".join(
        output.get("text")
        or data.get("text/markdown")
        or data.get("text/latex")
        or data.get("text/plain", "")
    )


def _fenced(code: str, language: str = "") -> str:
    code = without_encoded_data(code).lstrip("\n").rstrip()
    fence = backticks_around(code, 3)
    return code and f"{fence}{language}\n{code}\n{fence}"
