"""The closing status: what was read, what was not, and what the model lacks of the rest."""

from dataclasses import dataclass

from webpage_assistant.catalogue.english import Phrases
from webpage_assistant.composing.budget import Fitted
from webpage_assistant.composing.room import Allocation
from webpage_assistant.composing.statuses import about_links, joined, losses, pages_read
from webpage_assistant.host.openwebui.windows import AnsweringModel
from webpage_assistant.host.turn.conversation import Conversation
from webpage_assistant.host.turn.links import Link
from webpage_assistant.host.turn.rounds import Messages
from webpage_assistant.links.address import page_key
from webpage_assistant.results import Failure, Page


def history_left_out(messages: Messages, allocation: Allocation, phrases: Phrases) -> str:
    count = sum(map(len, messages.exchanges[: allocation.dropped_exchanges]))
    return phrases.history_left_out.format(count=count) * (count > 0)


@dataclass(frozen=True)
class Report:
    conversation: Conversation
    failures: list[Failure]
    model: AnsweringModel
    phrases: Phrases

    def after_fitting(self, fitted: dict[Link, Fitted], messages: Messages, allocation: Allocation) -> str:
        phrases, pages = self.phrases, self._pages
        shown = {page_key(pages[link].url): link for link in fitted}
        left_out = [link.address for link, page in pages.items() if page_key(page.url) not in shown]
        window = phrases.full_window if self.model.loading_options is None else phrases.small_window
        return self._status(
            [page for link, page in pages.items() if link.is_news and page_key(page.url) in shown],
            [
                *(
                    losses(link.address, fit.excerpt.share, pages[link].gaps if link.is_news else (), phrases)
                    for link, fit in fitted.items()
                ),
                about_links(phrases.no_room, left_out, phrases),
                window.format(tokens=self.model.window) * allocation.is_window_short,
                about_links(phrases.lacks_scheme, self.conversation.schemeless, phrases),
                phrases.tools_left_out * bool(allocation.dropped_tools),
                history_left_out(messages, allocation, phrases),
            ],
        )

    def after_tool(self) -> str:
        read = {link: page for link, page in self._pages.items() if link.is_news}
        gaps = [losses(link.address, 1, page.gaps, self.phrases) for link, page in read.items()]
        return self._status(list(read.values()), gaps)

    @property
    def _pages(self) -> dict[Link, Page]:
        return {link: link.page for link in self.conversation.links if link.page}

    def _status(self, read: list[Page], remarks: list[str]) -> str:
        """The host shows one line until it is clicked. Failures go last, since the note repeats them."""
        phrases, unread = self.phrases, [failure.url for failure in self.failures]
        count = len({page_key(page.url) for page in read})
        return joined(
            [pages_read(count, phrases), *remarks, about_links(phrases.could_not_read, unread, phrases)]
        )
