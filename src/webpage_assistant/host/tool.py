"""The `read_web_page` tool, and the host's tools that are withheld while pages are in the chat."""

from collections.abc import Iterable
from dataclasses import replace

from webpage_assistant.composing.prompt import TOOL_NAME, failure_sentence, source_block, source_of
from webpage_assistant.excerpting.excerpts import Onward, cut_page, part_characters
from webpage_assistant.excerpting.wishes import Wish
from webpage_assistant.host.citations import Citations
from webpage_assistant.host.conversation import ChatLinks, Link
from webpage_assistant.host.gathering import Gatherer
from webpage_assistant.host.openwebui import Json
from webpage_assistant.links.address import page_key, shown_address
from webpage_assistant.reading.workers import Workers
from webpage_assistant.results import Failure, Page
from webpage_assistant.settings import Settings
from webpage_assistant.threads import in_own_thread

# Each of these can carry an address, or a prompt that holds one, out of the chat.
WITHHELD_TOOLS = frozenset(
    {
        "fetch_url",
        "edit_image",
        "delegate_task",
        "timer",
        "create_automation",
        "update_automation",
        "toggle_automation",
    }
)
_TOOL_SPEC = {
    "name": TOOL_NAME,
    "description": "Read a web page that the user linked in this chat. Returns the sections that best match "
    "`focus`, or else the numbered part. No other address can be opened.",
    "parameters": {
        "type": "object",
        "properties": {
            "url": {"type": "string", "description": "The address, exactly as the user gave it."},
            "focus": {"type": "string", "description": "What to look for, in the page's language."},
            "part": {"type": "integer", "description": "Which part to read, counting from 1."},
        },
        "required": ["url"],
    },
}


def onward_by_tool(page: Page, settings: Settings) -> Onward:
    wording = f"Call {TOOL_NAME} with part={{part}} (of {{count}}) or a focus."
    return Onward(part_characters(page, settings.part_tokens), wording)


def withhold_tools(body: Json, metadata: Json, names: Iterable[str]) -> None:
    """Edits the metadata's collections in place: a Pipe's copy shares them with the host's tool loop."""
    if "tools" not in metadata:
        return  # Any tools in the body are an API caller's own, whatever their names.
    withheld = set(names)
    for name in withheld:
        metadata["tools"].pop(name, None)
    if deferred := metadata.get("deferred_tools"):
        deferred[:] = [name for name in deferred if name not in withheld]
    if body.get("tools"):
        body["tools"] = [
            tool for tool in body["tools"] if (tool.get("function") or tool).get("name") not in withheld
        ]
        if not body["tools"]:
            del body["tools"]
            body.pop("tool_choice", None)


class PageTool:
    def __init__(
        self, links: ChatLinks, gatherer: Gatherer, citations: Citations, settings: Settings, workers: Workers
    ) -> None:
        self._links = links
        self._gatherer = gatherer
        self._citations = citations
        self._settings = settings
        self._workers = workers

    def offer(self, body: Json, metadata: Json) -> None:
        withhold_tools(body, metadata, [TOOL_NAME])
        entry = {"spec": _TOOL_SPEC, "callable": self.read_web_page, "type": "builtin", "tool_id": TOOL_NAME}
        metadata.setdefault("tools", {})[TOOL_NAME] = entry
        body["tools"] = [*(body.get("tools") or []), {"type": "function", "function": _TOOL_SPEC}]

    async def read_web_page(self, url: object = "", focus: object = "", part: object = 1) -> str:
        number = str(part or 1).strip().removesuffix(".0")
        if not number.isdecimal() or not int(number[:9]) > 0:
            return "Not read: `part` must be a whole number, counting from 1."
        link = self._link_named(str(url))
        if not link:
            return "Not allowed: only addresses that the user linked in this chat can be opened, as given."
        if link.failed_as:
            return f"Not read: {link.failed_as}. The user can paste the link again to retry."
        result = await self._gatherer.open_on_demand(link)
        if isinstance(result, Failure):
            return f"Not read: {failure_sentence(result)}. Do not guess at its content."

        # Numbered parts run from the top, whatever section the link points at.
        page, onward = (
            replace(result, url=result.url.partition("#")[0]),
            onward_by_tool(result, self._settings),
        )
        piece = await in_own_thread(
            lambda: cut_page(
                page,
                onward.part_characters,
                Wish(str(focus or "")),
                int(number[:9]),
                onward=onward,
                with_opening=False,
            ),
        )
        source = source_of(result, piece.text)
        reply = source_block(self._citations.cite(source, link.key, adds_text=True), source)
        await self._citations.emit()
        return reply

    def _link_named(self, url: str) -> Link | None:
        """What is then opened is the user's own link, never the model's spelling of it."""
        key = page_key(url)
        for link in self._links.new + self._links.earlier:
            result = self._gatherer.results.get(link.key)
            if (
                key == link.key
                or url == shown_address(link.address)
                or (result and key == page_key(result.url))
            ):
                return link
        return None
