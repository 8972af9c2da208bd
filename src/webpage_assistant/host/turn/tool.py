"""The `read_web_page` tool."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from webpage_assistant.catalogue import instructions
from webpage_assistant.composing.prompt import failure_sentence, source_block, source_of
from webpage_assistant.excerpting.excerpts import Onward, cut_page, part_characters
from webpage_assistant.excerpting.tokens import token_counter
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.host.openwebui.citations import Citations
from webpage_assistant.host.turn.links import Link
from webpage_assistant.host.turn.rules import Rules
from webpage_assistant.links.address import page_key, shown_address
from webpage_assistant.results import Page, UnreadableError
from webpage_assistant.settings import Settings

TOOL_SPEC = {
    "name": instructions.TOOL_NAME,
    "description": instructions.TOOL_DESCRIPTION,
    "parameters": {"type": "object", "properties": instructions.TOOL_PARAMETERS, "required": ["url"]},
}


def onward_by_tool(page: Page, settings: Settings) -> Onward:
    return Onward(part_characters(page, settings.part_tokens), instructions.TOOL_ONWARD)


@dataclass
class PageTool:
    links: list[Link]
    rules: Rules
    citations: Citations
    # Settles a link, and tells the user.
    open_link: Callable[[Link], Awaitable[None]]
    # The tokens that replies may still take in this round. None where no window is known.
    room: int | None = None

    async def read_web_page(self, url: object = "", focus: object = "", part: object = 1) -> str:
        number = str(part or 1).strip().removesuffix(".0")
        if not number.isdecimal() or not int(number[:9]) > 0:
            return instructions.TOOL_BAD_PART
        if not (link := self._link_named(str(url))):
            return instructions.TOOL_OTHER_ADDRESS
        await self.open_link(link)
        if not (page := link.page):
            return instructions.TOOL_FAILED.format(failure=link.failure and failure_sentence(link.failure))

        onward = onward_by_tool(page, self.rules.settings)
        cut = partial(cut_page, onward=onward, with_opening=False)
        # Numbered parts run from the top, whatever section the link points at.
        whole = replace(page, url=page.url.partition("#")[0])
        try:
            piece = await self.rules.in_worker(
                cut, whole, onward.part_characters, Wish(str(focus or "")), int(number[:9])
            )
        except UnreadableError as error:
            return instructions.TOOL_FAILED.format(failure=failure_sentence(link.failed(error)))
        source = source_of(page, piece.text)
        if self.room is not None:
            self.room -= token_counter(cautious=True)(source_block(0, source))
            if self.room < 0:
                return instructions.TOOL_NO_ROOM
        reply = source_block(self.citations.cite(source, link.key, piece.spans, adds_text=True), source)
        await self.citations.emit()
        return reply

    def _link_named(self, url: str) -> Link | None:
        """What is then opened is the user's own link, never the model's spelling of it."""
        key = page_key(url)
        for link in self.links:
            if key in (link.key, link.page and page_key(link.page.url)) or url == shown_address(link.address):
                return link
        return None
