"""Tells a refresh that is a redirect from one that only moves a slide show or a session along."""

import re
from dataclasses import dataclass

from yarl import URL

from webpage_assistant.links.address import page_key, resolve_address
from webpage_assistant.results import Page, UnreadableError

_REFRESH = re.compile(
    r"(\d{0,9}+)[\d.]*+(?:\s*+[;,]|\s)\s*+(?:url\s*=\s*)?(?:([\"'])|)(?P<target>(?(2)(?:(?!\2).)+|.+))",
    re.I | re.S,
)
_INSTANT_SECONDS = 1
_LONGEST_WAIT_SECONDS = 10
# Lengths of main text, in bytes, which weigh every script about alike.
_BARE_NOTICE = 100
_WORDY_NOTICE = 600
_SENDS_ONWARD = re.compile(
    r"redirect|redirig|has moved|have moved|forwarded|weitergeleitet|перенаправ|跳转", re.I
)


@dataclass(frozen=True)
class Refresh:
    seconds: int
    target: URL

    @property
    def is_instant(self) -> bool:
        return self.seconds <= _INSTANT_SECONDS

    def replaces(self, page: Page) -> bool:
        """Whether there is nothing to read meanwhile but a notice of the move."""
        size = len(page.markdown[:_WORDY_NOTICE].encode())
        says_so = f"]({self.target})" in page.markdown or _SENDS_ONWARD.search(
            page.markdown, 0, _WORDY_NOTICE
        )
        return self.is_instant or size < (_WORDY_NOTICE if says_so else _BARE_NOTICE)


def refresh_of(instruction: str | None, url: URL, base_href: str = "") -> Refresh | None:
    """None unless it soon leads to another page."""
    found = _REFRESH.match((instruction or "").strip())
    if not found or (seconds := int(found[1] or 0)) > _LONGEST_WAIT_SECONDS:
        return None
    target = other_page(url, base_href, found["target"])
    return Refresh(seconds, target) if target else None


def other_page(url: URL, base_href: str, reference: str) -> URL | None:
    """None for the page itself, and for what is no web address, such as a hand-over to an app."""
    try:
        target = resolve_address(resolve_address(url, base_href), reference)
    except UnreadableError:
        return None
    return None if page_key(str(target)) == page_key(str(url)) else target
