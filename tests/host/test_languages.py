"""The card, the status and the note in Chromium, with the interface in another language."""

import pytest

from tests.support.interface import interface
from tests.support.site import article
from webpage_assistant.catalogue.causes import Reason
from webpage_assistant.catalogue.languages import phrases_for


@pytest.mark.parametrize(
    ("locale", "set_up", "width"), [("de-DE", "both", 1200), ("ru-RU", "pipe", 390), ("ja-JP", "filter", 390)]
)
async def test_a_user_is_told_in_the_interfaces_language(
    host, user, chromium, site, tmp_path, locale, set_up, width
):
    phrases, link = phrases_for(locale), site.serve("/ferry", article("Ferry"))
    assert phrases.read_one != "Read 1 web page"
    async with interface(chromium, user, locale=locale, viewport={"width": width, "height": 800}) as tab:
        await tab.open(f"/?model={host.profile(set_up, ask_first=True)}")
        await tab.submit(f"{link} {site.url}/gone")
        card = tab.page.get_by_role("dialog").filter(has_text=phrases.open_many)
        await card.wait_for()
        await tab.page.screenshot(path=tmp_path / "card.png", animations="disabled")
        await card.get_by_role("button").last.click()
        answer = await tab.finished_answer()
        await tab.page.screenshot(path=tmp_path / "answer.png", animations="disabled")
        await tab.expect_status(phrases.read_one)
        note = (phrases.unread_heading, phrases.labels[Reason.NOT_FOUND], phrases.check_address)
        assert [words for words in note if words not in answer] == []
