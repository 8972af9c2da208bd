"""Made-up long pages, and a chat about one."""

from webpage_assistant import Page
from webpage_assistant.excerpting.dividing.spans import merged
from webpage_assistant.excerpting.excerpts import cut_page, is_settled
from webpage_assistant.excerpting.wishes import Wish

URL = "https://example.org/handbook"
FILLER = "Ropes and sails are inspected by the crew before every departure from the pier. " * 6


def page_of(*blocks, url=URL, **fields):
    return Page(url, "Handbook", "\n\n".join(blocks), **fields)


def handbook(*, facts="Author: Ann Lee", chapters=60, **sections):
    """`sections` maps headings to their text. They are spread over the second half."""
    blocks = [
        f"## Chapter {n}\n\nMarker{n}x opens this chapter of the book.\n\n{FILLER}" for n in range(chapters)
    ]
    for place, (heading, text) in enumerate(sections.items(), 1):
        blocks.insert(chapters - 6 * place, f"## {heading.replace('_', ' ')}\n\n{text}")
    return page_of(
        "# Handbook", facts, "Welcome to the harbour and its boats.", *blocks, "Farewell, and fair winds."
    )


class Chat:
    """Keeps what a host keeps from turn to turn."""

    def __init__(self, page, limit=3000, *, stores_spans=True):
        self.page, self.limit, self.stores_spans = page, limit, stores_spans
        self.earlier = {}
        self.was_settled = None

    def say(self, message, answer="I see.", **fields):
        wish = Wish(message, **self.earlier, **fields)
        self.was_settled = is_settled(self.page, self.limit, wish)
        cut = cut_page(self.page, self.limit, wish, onward=None)
        self.earlier = {"last_question": message, "last_answer": answer}
        if self.stores_spans:
            self.earlier |= {"last_shown": cut.spans, "seen": tuple(merged(wish.seen + cut.spans))}
        return cut
