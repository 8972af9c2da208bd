"""Finds the links in a message, the way its writer meant them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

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
    r"|(?P<opening>[(\[{])|(?P<closing>[)\]}])|(?P<quote>['’](?![A-Za-z0-9]))|(?P<bar>\|)",
    re.I,
)
_PATH_OF_WORDS = re.compile(f"/wiki/|/item/(?!\\d+\\Z)|[{UNSPACED_LETTERS}]")
_REST_OF_A_PATH = re.compile(r"[\w-]{1,100}+(?:/|\.(?:s?html?|php|aspx?|md|pdf)\b|\?\w+=)")
_MARKS = ".,;:!?*'’"
_DOUBTFUL_MARKS = (".", "!", "*", "'")
_DOUBTFUL_ENDING = re.compile(r"(?:['’]s|[.!*'])\Z")
_ENDS_IN_A_PATH = re.compile(r"(?:\w+://)?+[^/?#]++[/?][^#]*[^/#]")
_ABBREVIATION = re.compile(r"(?:_(?:Inc|Ltd|Corp|Co|Bros|Jr|Sr)|\.[A-Z])\Z")
_SENTENCE_GOES_ON = re.compile(r"\.(?:[,;:?]| [a-z])|![,;:?. ]")
_OPENING_STAR = re.compile(r"(?<![\w*])\*+[^\s*][^*\n]*\Z|\*\Z")
# What opens and closes a link so that everything between the two is its own.
_DELIMITERS = (("<", (">", "|")), ("](", (")",)), ("`", ("`",)))

_SCHEMELESS = re.compile(
    r"(?<![A-Za-z0-9_@./\\~$%:-])(?:[A-Za-z0-9-]{1,63}+\.){1,8}"
    r"(?:com|org|net|edu|gov|int|mil|info|biz|dev|app|blog|news|wiki|shop|site|tech|online|cloud|xyz|example"
    r"|(?!js|ts|cs|rb|go|kt|hs|db)[a-z]{2})(?::\d{1,5})?/"
    # "main.py/util.py" names two files, though .py is Paraguay's too.
    r"(?![\w-]{1,100}\.(?:py|rs|md|sh|pl|cc|so|tf)\b)(?=[\w@~?#%])"
)


@dataclass(frozen=True, slots=True)
class TypedLink:
    address: str
    # Other spellings that the message allows, to try if the page does not exist.
    alternatives: tuple[str, ...] = ()


def find_links(text: str) -> list[str]:
    """The links outside fenced code, as typed, in order, once each. Malformed ones are included."""
    return [link.address for link in scan_links(text)]


def scan_links(text: str) -> list[TypedLink]:
    """The same links, each with what else its writer may have meant."""
    spellings: dict[str, dict[str, None]] = {}
    for _, link in _placed_links(text):
        spellings.setdefault(link.address, {}).update(dict.fromkeys(link.alternatives))
    return [TypedLink(address, tuple(others)) for address, others in spellings.items()]


def without_links(text: str) -> str:
    """The message with a space in the place of each link."""
    pieces, position = [], 0
    for start, link in _placed_links(text):
        pieces.append(text[position:start])
        position = start + len(link.address)
    return " ".join([*pieces, text[position:]])


def schemeless_addresses(text: str) -> list[str]:
    """Each host and path that stands without a scheme, such as `example.org/prices`. None is opened."""
    text, found = without_links(text), []
    for position, end in outside_fences(text):
        while host := _SCHEMELESS.search(text, position, end):
            position = _end_of_link(text, host.end(), quoted=text.endswith(("'", "‘"), 0, host.start()))
            found.append(text[host.start() : position].rstrip(_MARKS))
    return list(dict.fromkeys(found))


def shorter_spellings(link: str) -> tuple[str, ...]:
    """The link without an ending that may have belonged to the sentence around it."""
    shorter = _DOUBTFUL_ENDING.sub("", link)
    return (shorter,) if shorter != link and _ENDS_IN_A_PATH.fullmatch(shorter) else ()


def _placed_links(text: str) -> Iterator[tuple[int, TypedLink]]:
    if _LINK_MARK.search(text):
        for start, end in outside_fences(text):
            yield from ((start + offset, link) for offset, link in _links_in(text[start:end]))


def _links_in(prose: str) -> Iterator[tuple[int, TypedLink]]:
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
        position = _end_of_link(prose, mark.end(), quoted=opener in ("'", "‘"), labelled=opener == "<")
        bare = prose[start:position].rstrip(_MARKS + ("_" if opener == "_" else ""))
        if len(bare) > mark.end() - start:
            yield start, _as_meant(prose, start, start + len(bare), position)


def _as_meant(prose: str, start: int, bare_end: int, end: int) -> TypedLink:
    """Weighs the marks between `bare_end` and `end`, of which the first may be the link's own."""
    bare, mark = prose[start:bare_end], prose[bare_end:end][:1]
    before = prose[max(0, start - 200) : start]
    closes_emphasis = mark == "*" and _OPENING_STAR.search(before)
    if mark not in _DOUBTFUL_MARKS or closes_emphasis or not _ENDS_IN_A_PATH.fullmatch(bare):
        return TypedLink(bare, shorter_spellings(bare))
    is_delimited = any(before.endswith(left) and prose.startswith(right, end) for left, right in _DELIMITERS)
    ends_a_title = "/wiki/" in bare and (
        mark == "*"
        or _SENTENCE_GOES_ON.match(prose, bare_end)
        or (mark == "." and _ABBREVIATION.search(bare))
    )
    if is_delimited or ends_a_title:
        return TypedLink(bare + mark, (bare,))
    return TypedLink(bare, (*shorter_spellings(bare), bare + mark))


def _end_of_link(prose: str, start: int, *, quoted: bool, labelled: bool = False) -> int:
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
            case "bar" if not labelled:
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
