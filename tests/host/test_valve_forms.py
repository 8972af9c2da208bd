"""The valve forms, as an admin sees them in Chromium."""

import json

import pytest
from playwright.async_api import expect

from tests.support.host import ask
from tests.support.interface import interface
from tests.support.site import article
from webpage_assistant.host.valves.plugins import FILTER_ID

WIDTHS = {"desktop": 1200, "phone": 390}


async def open_form(tab, function_name):
    await tab.page.goto(f"{tab.url}/admin/functions")
    await tab.page.get_by_placeholder("Search Functions").fill(function_name)
    gear = tab.page.get_by_role("button", name="Valves", exact=True)
    await expect(gear).to_have_count(1)
    await gear.click()
    form = tab.page.get_by_role("dialog")
    await form.get_by_text("This form governs").wait_for()
    return form


async def save(tab, form, typed):
    for title, text in typed.items():
        if not await form.get_by_placeholder(title).count():
            await form.get_by_text(title, exact=True).locator("..").get_by_role("button").click()
        await form.get_by_placeholder(title).fill(text)
    async with tab.page.expect_response("**/valves/update") as saving:
        await form.get_by_role("button", name="Save").click()
    return (await saving.value).ok


@pytest.mark.parametrize("screen", WIDTHS)
async def test_the_form_explains_a_refusal_and_a_mistyped_profile(host, chromium, tmp_path, screen):
    profile, markup = host.profile("filter"), "![x](/pixel.png) <b>www.example.org</b>"
    async with interface(chromium, host.admin, viewport={"width": WIDTHS[screen], "height": 800}) as tab:
        form = await open_form(tab, "Read Linked")
        assert not await save(tab, form, {"Max Links per Message": "50", "Browser URL": markup})
        form = await open_form(tab, "Read Linked")
        await tab.page.screenshot(path=tmp_path / "refused.png", animations="disabled")
        await expect(form).to_contain_text("Not saved. Max Links per Message: should be less than or equal")
        await expect(form).to_contain_text(f"You typed: {markup}")
        await expect(form.locator("img, a, b")).to_have_count(0)

        assert await save(tab, form, {"Profiles": json.dumps({f"{profile}x": {"max_links": 2}})})
        form = await open_form(tab, "Read Linked")
        await tab.page.screenshot(path=tmp_path / "mistyped.png", animations="disabled")
        await expect(form).to_contain_text(f"Did you mean '{profile}'?")
        await expect(form).not_to_contain_text("Not saved")


async def test_the_form_takes_what_people_type(host, chromium, user, site):
    profile = host.profile("filter")
    record = host.admin.call(f"/api/v1/models/model?id={profile}")
    host.import_models([record | {"name": "Harbour Desk"}])
    link = site.serve("/ferry", article("Ferry"))
    typed = {
        "Max Characters per Page": "30,000",
        "Allowed Private Hosts": "none",
        "Redirect Hosts": "none",
        "Profiles": f"{{“Harbour Desk”: {{“allowed_private_hosts”: “{link}”,}},}}",
    }
    async with interface(chromium, host.admin) as tab:
        assert await save(tab, await open_form(tab, "Read Linked"), typed)
    stored = host.admin.call(f"/api/v1/functions/id/{FILTER_ID}/valves")
    assert (stored["max_characters_per_page"], list(json.loads(stored["profiles"]))) == (30_000, [profile])
    assert "[1]" in ask(user, profile, link)
    assert "Not allowed" in ask(user, profile, site.redirect("/away", "http://elsewhere.invalid/"))
