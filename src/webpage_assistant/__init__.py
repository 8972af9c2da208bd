"""Read web pages safely and give a language model their main text."""

from importlib import import_module

# Not imported from `typing`, and names load on first use, so that the command starts at once.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from webpage_assistant.catalogue.causes import Reason
    from webpage_assistant.cleaning.cleaner import clean
    from webpage_assistant.excerpting.excerpts import Excerpt, excerpt
    from webpage_assistant.fetching.network import Network
    from webpage_assistant.links.finder import find_links
    from webpage_assistant.reading.reader import Reader
    from webpage_assistant.results import Failure, Page, UnreadableError
    from webpage_assistant.settings import Settings

_MODULES = {
    "Excerpt": "excerpting.excerpts",
    "Failure": "results",
    "Network": "fetching.network",
    "Page": "results",
    "Reader": "reading.reader",
    "Reason": "catalogue.causes",
    "Settings": "settings",
    "UnreadableError": "results",
    "clean": "cleaning.cleaner",
    "excerpt": "excerpting.excerpts",
    "find_links": "links.finder",
}
__all__ = [
    "Excerpt",
    "Failure",
    "Network",
    "Page",
    "Reader",
    "Reason",
    "Settings",
    "UnreadableError",
    "clean",
    "excerpt",
    "find_links",
]


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
