"""Finds the links in a message, the way its writer meant them."""

import re
from collections.abc import Iterator

from webpage_assistant.text.fences import outside_fences
from webpage_assistant.text.scripts import UNSPACED_LETTERS

_NEVER_IN_A_LINK = (
    '\\s\x00-\x1f<>"`«»“”„‘…—،؛؟।\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff'
    "\u3000-\u3004\u3008-\u303f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
    "\u2600-\u27bf\U0001f000-\U0001faff"
)
_LINK_MARK = re.compile(r"://|[wW][wW][wW]\.")
# "seehttps://…" is a web link with a space missing; "git+https://…" is not a web link.
_SCHEME_BEFORE_MARK = re.compile(
    r"(?:[a-z]+\+)?https?\Z|[a-z][a-z0-9+]*(?:-[a-z]+)?(?<!http)(?<!https)\Z", re.I | re.A
)
_BARE_WWW = re.compile(r"(?<![A-Za-z0-9@./-])www\.[\w-]+\.\w", re.I)
_LINK_END = re.compile(
    rf"[{_NEVER_IN_A_LINK}]|\*\*|~~|[,;|](?=https?://|www\.)|\|(?!\S)|–(?!\w)"
    rf"|(?P<sentence>(?<=[A-Za-z0-9])[.,!?]?[{UNSPACED_LETTERS}])"
    r"|(?P<opening>[(\[{])|(?P<closing>[)\]}])|(?P<quote>['’](?![A-Za-z0-9]))",
    re.I,
)
_PATH_OF_WORDS = re.compile(f"/wiki/|/item/(?!\\d+\\Z)|[{UNSPACED_LETTERS}]")
_REST_OF_A_PATH = re.compile(r"[\w-]{1,100}+(?:/|\.(?:s?html?|php|aspx?|md|pdf)\b|\?\w+=)")


def find_links(text: str) -> list[str]:
    """The links outside fenced code, as typed, in order, once each. Malformed ones are included."""
    if not _LINK_MARK.search(text):
        return []
    prose = (text[start:end] for start, end in outside_fences(text))
    return list(dict.fromkeys(link for stretch in prose for link in _links_in(stretch)))


def _links_in(prose: str) -> Iterator[str]:
    position = 0
    while mark := _LINK_MARK.search(prose, position):
        if mark[0] == "://":
            found = _SCHEME_BEFORE_MARK.search(prose, max(position, mark.start() - 24), mark.start())
        else:
            found = _BARE_WWW.match(prose, mark.start())
        position = mark.end()
        if not found:
            continue
        start = found.start()
        opener = prose[start - 1 : start]
        position = _end_of_link(prose, mark.end(), quoted=opener in ("'", "‘"))
        link = prose[start:position].rstrip(".,;:!?*'’" + ("_" if opener == "_" else ""))
        if len(link) > mark.end() - start:
            yield link


def _end_of_link(prose: str, start: int, *, quoted: bool) -> int:
    open_brackets = 0
    spaceless_words_belong = False
    for stop in _LINK_END.finditer(prose, start):
        match stop.lastgroup:
            case "opening":
                open_brackets += 1
            case "closing" if open_brackets:
                open_brackets -= 1
            case "quote" if not quoted:
                pass
            case "sentence" if spaceless_words_belong or _mixes_scripts(prose, start, stop.start()):
                spaceless_words_belong = True
            case _:
                return stop.start()
    return len(prose)


def _mixes_scripts(prose: str, start: int, position: int) -> bool:
    """Chinese or Thai straight after a Latin letter is the sentence going on, except in such links."""
    has_path = "/" in prose[start:position]
    path_goes_on = has_path and _REST_OF_A_PATH.match(prose, position)
    return bool(path_goes_on or _PATH_OF_WORDS.search(prose, start, position))
