"""Open WebUI's interface in Chromium."""

import json
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.support.playwright_server import QUIET_FLAGS
from tests.support.site import eventually

PATIENCE = 30_000


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        # Everything that the interface asks of another server than Open WebUI.
        self.foreign_requests = []
        self._session_id = ""
        self._is_host_done = True
        page.on("websocket", lambda socket: socket.on("framereceived", self._note_frame))

    async def open(self, path):
        await self.page.goto(self.url + path)
        await self.page.locator("#chat-input").wait_for()

    async def reload(self):
        await self.page.reload()
        self._is_host_done = True  # Its report may have gone to the old socket.
        await self.answer.wait_for()

    async def upload(self, name, text):
        file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        async with self.page.expect_response("**/process/status*") as processing:
            await self.page.locator("input[type=file][multiple]").first.set_input_files(file)
        await (await processing.value).body()

    async def attach(self, url):
        await self.page.locator("#chat-input").press_sequentially(f"#{url}")
        async with self.page.expect_response("**/retrieval/process/**") as processing:
            await self.page.locator("#suggestions-container").get_by_text(url).click()
        await (await processing.value).body()

    async def submit(self, text):
        self._last_answer_id = (
            await self.message.get_attribute("id") if await self.message.count() else "none"
        )
        await self.page.locator("#chat-input").click()
        await self.page.keyboard.insert_text(text)
        await self._ask_with(self.page.locator("#send-message-button"))

    async def _ask_with(self, button):
        self._is_host_done = False
        await button.click()

    async def finished_answer(self):
        """The host reports the end of its own work a moment after the answer's.

        Its interface hangs, with or without a plugin, if Continue is pressed in between.
        """
        await expect(self.message).not_to_have_id(self._last_answer_id, timeout=PATIENCE)
        await eventually(lambda: self._is_host_done, seconds=PATIENCE / 1000)
        await self.message.locator(".copy-response-button").wait_for()
        return await self.answer.locator("> div").first.inner_text()

    async def send(self, text):
        await self.submit(text)
        return await self.finished_answer()

    async def continue_answer(self, awaited_words):
        await self._ask_with(self.message.locator("#continue-response-button"))
        await expect(self.answer).to_contain_text(awaited_words, timeout=PATIENCE)
        return await self.finished_answer()

    async def regenerate(self, awaited_words):
        await self.message.get_by_label("Regenerate").last.click()
        await self._ask_with(self.page.get_by_text("Try Again"))
        await expect(self.answer).to_contain_text(awaited_words, timeout=PATIENCE)
        await self.finished_answer()

    async def stop(self):
        await self.page.get_by_role("button", name="Stop").click()

    async def expect_status(self, words):
        await expect(self.message.locator(".status-description").first).to_contain_text(
            words, timeout=PATIENCE
        )

    async def go_within(self, path):
        """Follows a link of the app, which keeps its socket."""
        link = "document.body.appendChild(document.createElement('a'))"
        await self.page.evaluate(f"href => Object.assign({link}, {{href}}).click()", path)

    async def session_id(self):
        return await eventually(lambda: self._session_id)

    def _note_frame(self, frame):
        if isinstance(frame, str) and frame.startswith('40{"sid"'):
            self._session_id = json.loads(frame[2:])["sid"]
        elif isinstance(frame, str) and '"type":"chat:active","data":{"active":false' in frame:
            self._is_host_done = True

    @property
    def answer(self):
        return self.page.locator("#response-content-container").last

    @property
    def message(self):
        return self.page.locator("[id^=message-]", has=self.page.locator("#response-content-container")).last

    async def status(self):
        return await self.message.locator(".status-description").first.inner_text()

    async def cited_quotes(self):
        """For each sentence that the stand-in quoted, the text of the dialog that its chip opens."""
        await self.answer.locator('button[aria-label^="View source"]').first.wait_for()
        opened = {}
        for line in await self.answer.locator("li", has_text="“").all():
            quote = (await line.inner_text()).split("“")[1].split("”")[0]
            await line.locator('button[aria-label^="View source"]').click()
            dialog = self.page.get_by_role("dialog").last
            await dialog.locator(".prose").first.wait_for()
            for button in await dialog.get_by_role("button", name="Show all").all():
                await button.click()
            opened[quote] = await dialog.inner_text()
            await self.page.keyboard.press("Escape")
            await self.page.get_by_role("dialog").wait_for(state="detached")
        return opened


@asynccontextmanager
async def interface(chromium, api, **context_options):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET_FLAGS)
        context = await browser.new_context(**{"viewport": {"width": 1200, "height": 900}} | context_options)
        context.set_default_timeout(PATIENCE)
        await context.add_init_script(f"try {{ localStorage.token = {json.dumps(api.token)} }} catch {{}}")
        tab = Tab(await context.new_page(), api.url)

        def note(request):
            if request.url.startswith("http") and not request.url.startswith(api.url):
                tab.foreign_requests.append(request.url)

        context.on("request", note)
        try:
            yield tab
        finally:
            await browser.close()
