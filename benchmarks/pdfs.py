"""Word recall against `pdftotext`, and processor time against pypdf's own `extract_text`.

Reads the files in each FOLDER/pdfs*. docs/formats.md lists the ones behind its figures.
Without the poppler-data package, `pdftotext` misses much East Asian text, and so would this measure.
"""

import re
import subprocess
import time
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import fmean

import pypdf

from benchmarks.tables import table, table_row
from webpage_assistant.fetching.kinds import DocumentKind
from webpage_assistant.formats.bodies import Download
from webpage_assistant.formats.pdf.document import read_pdf
from webpage_assistant.results import UnreadableError

# Chinese and Japanese are counted by the character.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def _words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(unicodedata.normalize("NFKC", text).lower()))


def _ours(path: Path) -> str:
    try:
        return read_pdf(Download("https://example.org/", DocumentKind.PDF, path.read_bytes())).page.markdown
    except UnreadableError:
        return ""


def _bare(path: Path) -> str:
    return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)


def measure(files: Path) -> None:
    readers = {"ours": _ours, "pypdf": _bare}
    recalls: dict[str, list[float]] = {name: [] for name in readers}
    found, seconds, words, pages = Counter(), Counter(), 0, 0
    header = ["File", "Pages", "Recall", "Seconds", "pypdf's recall", "pypdf's seconds"]
    table(f"{files.name}, with pypdf {pypdf.__version__}", header, [])
    for path in sorted(files.glob("*.pdf")):
        reference = subprocess.run(
            ["pdftotext", "-q", path, "-"], capture_output=True, text=True, check=True
        ).stdout
        wanted, count = _words(reference), reference.count("\f")
        words, pages = words + wanted.total(), pages + count
        row = [path.name, count]
        for name, read in readers.items():
            started = time.process_time()
            text = read(path)
            spent, shared = time.process_time() - started, (_words(text) & wanted).total()
            seconds[name] += spent
            found[name] += shared
            recalls[name].append(shared / wanted.total())
            row += [recalls[name][-1], f"{spent:.2f}"]
        table_row(row)
    for name, each in recalls.items():
        low = sum(recall < 0.95 for recall in each)
        print(f"{name}: recall {found[name] / words:.3f} of all words, {fmean(each):.3f} a file,", end=" ")
        print(f"under 0.95 in {low} of {len(each)}; {seconds[name]:.1f} s for {pages:,} pages")


def main(folder: Path) -> None:
    for files in sorted(folder.glob("pdfs*")):
        measure(files)
