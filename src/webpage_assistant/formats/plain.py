"""Text that passes as it is: plain text, JSON, source code, CSV and TSV."""

import re

from webpage_assistant.catalogue.formats import ENCODED_DATA
from webpage_assistant.formats.bodies import Download, Reading
from webpage_assistant.results import Layout, Page
from webpage_assistant.text.characters import strip_invisible
from webpage_assistant.text.decoding import decode_text

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_BEFORE_THE_ROWS = re.compile(r"\n*(?:sep=.\n+)?")  # Excel may name the separator first.
# On one line or wrapped. The backslash is for the escapes of a JSON string.
_LONG_RUN = re.compile(
    r"(?<![\w+/\\-])[\w+/\\-]{60,}+(?:\n[ \t]*+[\w+/\\-]{60,}+)*+(?:\n[ \t]*+[\w+/]++(?==+$))?=*", re.A | re.M
)
_SHORTEST_ENCODED_DATA = 256
_SAMPLE_LENGTH = 4000
_HEXADECIMAL = re.compile(r"(?:0x)?(?=\d*[a-f])(?=[a-f]*\d)[\da-f]+", re.I)


def read_lines(download: Download) -> Reading:
    """Every line keeps its number."""
    text = without_encoded_data(text_of(download)).rstrip("\n")
    return Reading(Page(download.url, "", text, layout=Layout.LINES))


def read_rows(download: Download) -> Reading:
    text = _BEFORE_THE_ROWS.sub("", without_encoded_data(text_of(download)), count=1).rstrip("\n")
    return Reading(Page(download.url, "", text, layout=Layout.ROWS))


def text_of(download: Download) -> str:
    return visible_text(decode_text(download.body, download.charset, is_html=False))


def visible_text(text: str) -> str:
    return strip_invisible(_TERMINAL_COLOUR.sub("", text.replace("\r\n", "\n").replace("\r", "\n")))


def without_encoded_data(text: str) -> str:
    """Base64 and the like give way to a note, and to as many line ends as they held."""
    return _LONG_RUN.sub(_noted, text)


def _noted(run: re.Match[str]) -> str:
    data = run[0]
    if len(data) < _SHORTEST_ENCODED_DATA or not _is_encoded(data[:_SAMPLE_LENGTH]):
        return data
    return ENCODED_DATA.format(size=len(data)) + "\n" * data.count("\n")


def _is_encoded(sample: str) -> bool:
    """Not so a gene sequence, the digits of a number, a list of checksums or paths, or escaped letters."""
    capitals = sum(map(str.isupper, sample))
    is_mixed = any(map(str.islower, sample)) and any(map(str.isdigit, sample))
    is_base64 = is_mixed and capitals > len(sample) / 4 and sample.count("\\") < len(sample) / 12
    return is_base64 or bool(_HEXADECIMAL.fullmatch(sample))
