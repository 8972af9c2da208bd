"""Where a text or a thread goes on. Blogs mark their next post in the same way, so addresses decide."""

import re

from webpage_assistant.cleaning.barriers.notice_phrases import NEXT_WORDS
from webpage_assistant.cleaning.scoring.evidence import Evidence
from webpage_assistant.cleaning.writing.hyperlinks import LinkTargets

_MAX_LINK_TEXT = 24
_MAX_CANDIDATES = 200
_PAGE_NUMBER = re.compile(
    r"[/?&,_-]\b(?:paged?|pg|page_?(?:no|num|number)|seite|pagina|strona)[=/_-]?(?P<page>\d{1,5})\b"
    r"|[?&](?:start|offset|skip|st)=(?P<offset>\d{1,6})\b",
    re.I,
)
_BARE_NUMBER = re.compile(r"(?:[?&/]p=?|[/_,-])(\d{1,3})(?=/?$|\.\w{3,5}$)")
_MAY_BE_NUMBERED = re.compile(r"[0-9](?<=[=/_,pe-].)\d{0,5}+(?:/?$|[&#.?])")
_CURSOR = re.compile(r"[?&](?:after|cursor|before)=")
_LOOSE_ENDS = re.compile(r"^https?://(?:www\.)?|[/?&]|\.\w{3,5}$")


def next_page(evidence: Evidence, targets: LinkTargets) -> str:
    """The address, or "" if this is the only or the last page."""
    blocks, document, relations = evidence.blocks, evidence.blocks.document, evidence.metadata.relations
    # Each with its words, and whether it is marked as next.
    candidates = [(relations["next"], "", True)] if "next" in relations else []
    for link in document.each(
        document.tagged("a") & ~blocks.hidden & (document.text_sizes <= _MAX_LINK_TEXT)
    ):
        get = document.attributes[link].get
        href, is_next = get("href", ""), "next" in get("rel", "")
        if is_next or _MAY_BE_NUMBERED.search(href[-60:]):
            candidates.append((href, document.opening_text(link).lower(), is_next))
    if not candidates:
        return ""
    own = targets.page
    stem, number = _stem_and_number(own)
    stems = {stem, _stem_and_number(targets.absolute(relations.get("canonical", "")))[0]}
    for href, words, is_marked in candidates[:_MAX_CANDIDATES]:
        is_next = is_marked or bool(NEXT_WORDS.search(words))
        if not (is_next or words.isdecimal()) or not (address := targets.shown(href).partition("#")[0]):
            continue
        if _continues(address, words, is_next, is_marked, stems, number, own):
            return address
    return ""


def _continues(
    address: str, words: str, is_next: bool, is_marked: bool, stems: set[str], number: int, own: str
) -> bool:
    if found := _PAGE_NUMBER.search(address):
        stem, following = _stem_and_number(address)
        if found["offset"]:
            return stem in stems and following > number and (is_next or (words == "2" and number <= 1))
        is_same_site = address.split("/")[2:3] == own.split("/")[2:3]
        return following == max(number, 1) + 1 and (stem in stems or (is_marked and is_same_site))
    if found := _BARE_NUMBER.search(address):
        stem, following = _bare(address[: found.start()] + address[found.end() :]), int(found[1])
        if stem in stems:
            return following == 2 and (words == "2" or found[0][0] != "-")  # `name-2` is often a namesake.
        # `/issues/8` after `/issues/7` is another page, unless a row of page numbers leads there.
        mine = _BARE_NUMBER.search(own)
        is_sibling = (
            mine and stem == _bare(own[: mine.start()] + own[mine.end() :]) and following == int(mine[1]) + 1
        )
        return bool(is_sibling) and words == str(following)
    return is_marked and bool(_CURSOR.search(address)) and address.partition("?")[0] == own.partition("?")[0]


def _stem_and_number(address: str) -> tuple[str, int]:
    found = _PAGE_NUMBER.search(address)
    return _bare(_PAGE_NUMBER.sub("", address)), int(found["page"] or found["offset"]) if found else 0


def _bare(address: str) -> str:
    return _LOOSE_ENDS.sub("", address)
