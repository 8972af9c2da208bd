"""The addresses of a page's links, as they are shown to the model."""

import re
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

from webpage_assistant.cleaning.parsing.markup_names import TRACKING_PARAMETER
from webpage_assistant.text.characters import strip_invisible

_MAX_SHOWN_ADDRESS = 200
_MAX_HREF = 4000
# Most links need no resolving, and urllib is slow to find that out.
_PLAIN_HREF = re.compile(r"(https?://[\w.-]+)?/(?![/.])(?:[\w%.-]++|/(?!\.))*+(?:#[\w.-]+)?", re.ASCII)
_ABSOLUTE_HREF = re.compile(r"https?://\w")
_UNSAFE_IN_MARKDOWN_LINK = re.compile(r"""[\s()<>\\`|"\[\]]""")


def resolve_href(base: str, href: str) -> str:
    """The absolute http(s) address without credentials and tracking parameters, or ""."""
    if len(href) > _MAX_HREF:
        return ""
    path, mark, query = strip_invisible(href).strip().partition("?")
    href = path.replace("\\", "/") + mark + query
    try:
        parts = urlsplit(href if _ABSOLUTE_HREF.match(href) else urljoin(base, href))
    except ValueError:
        return ""
    host = parts.netloc.rpartition("@")[2]
    if parts.scheme not in ("http", "https") or not host:
        return ""
    query = "&".join(pair for pair in parts.query.split("&") if not TRACKING_PARAMETER.match(pair))
    return urlunsplit((parts.scheme, host, parts.path, query, parts.fragment.partition(":~:")[0]))


class LinkTargets:
    def __init__(self, url: str, base_href: str) -> None:
        self.page = resolve_href("", url).partition("#")[0]
        self._base = (base_href and resolve_href(self.page, base_href)) or self.page
        # Resolving takes a step for each folder, and so many make any address too long to show.
        self._is_deep = self._base.count("/") > _MAX_SHOWN_ADDRESS // 2
        self._origin = "/".join(self._base.split("/")[:3])

    def absolute(self, href: str) -> str:
        return href and resolve_href(self._base, href)

    def shown(self, href: str) -> str:
        """The address to write after a link's text, or "" if it is not worth its tokens."""
        if len(href) > _MAX_HREF or (href.startswith("#") and self._base == self.page):
            return ""
        plain = self._origin and _PLAIN_HREF.fullmatch(href)
        if self._is_deep and not plain and not _ABSOLUTE_HREF.match(href):
            return ""
        address = (href if plain[1] else self._origin + href) if plain else resolve_href(self._base, href)
        if len(address) > _MAX_SHOWN_ADDRESS or address.partition("#")[0] == self.page:
            return ""
        literal_end = (
            address.find("]") + 1 if "://[" in address[:9] else 0
        )  # An IPv6 host keeps its brackets.
        rest = _UNSAFE_IN_MARKDOWN_LINK.sub(lambda found: quote(found[0]), address[literal_end:])
        return address[:literal_end] + rest
