"""The README's way of installing by paste, in Chromium, on a fresh Open WebUI."""

from examples.demo import SampleSite
from examples.open_webui import ADMIN_EMAIL, running_host, stand_in_settings
from examples.stand_in import MODEL_ID
from tests.support.host import PASSWORD, ROOT
from tests.support.interface import interface
from webpage_assistant.command.bundling.plugins import PLUGINS
from webpage_assistant.command.check import findings_of
from webpage_assistant.command.templates import TEMPLATES


async def paste_function(page, url, plugin):
    await page.goto(f"{url}/admin/functions/create")
    await page.locator(".cm-content").click()
    await page.evaluate("text => navigator.clipboard.writeText(text)", (ROOT / plugin.path).read_text())
    await page.keyboard.press("ControlOrMeta+A")
    await page.keyboard.press("ControlOrMeta+V")
    await page.get_by_placeholder("Function Name").fill(plugin.name)
    await page.get_by_role("button", name="Save & Create").click()
    await page.get_by_role("button", name="Confirm").click()
    await page.wait_for_url("**/admin/functions")
    async with page.expect_response(f"**/{plugin.id}/toggle"):
        await page.get_by_role("switch", checked=False).click()


async def test_pasted_plugins_and_imported_templates_answer(host, chromium, tmp_path):
    with running_host(tmp_path, stand_in_settings(host.model.url)) as fresh, SampleSite() as site:
        admin = fresh.sign_in(ADMIN_EMAIL, PASSWORD)
        screen = {
            "viewport": {"width": 1000, "height": 640},
            "permissions": ["clipboard-read", "clipboard-write"],
        }
        async with interface(chromium, admin, **screen) as tab:
            page, (pipe, filter_) = tab.page, PLUGINS
            await paste_function(page, fresh.url, pipe)
            await page.get_by_role("button", name="Valves", exact=True).click()
            valves = page.get_by_role("dialog")
            for title in ("Allowed Private Hosts", "Model"):
                await valves.get_by_text(title, exact=True).locator("..").get_by_role("button").click()
            await valves.locator("textarea").fill(site.authority)
            await valves.locator("select").select_option(MODEL_ID)
            await page.screenshot(path=tmp_path / "valves.png")
            async with page.expect_response("**/valves/update"):
                await valves.get_by_role("button", name="Save").click()
            await paste_function(page, fresh.url, filter_)

            for template in TEMPLATES:
                await page.goto(f"{fresh.url}/workspace/models")
                async with page.expect_response("**/api/v1/models/import"):
                    await page.locator("#models-import-input").set_input_files(
                        ROOT / f"templates/{template['id']}.json"
                    )

            await tab.open("/?model=article-summariser")
            assert "Page does not exist" in await tab.send(site.question)
            await page.screenshot(path=tmp_path / "answer.png", animations="disabled")
            opened = await tab.cited_quotes()
            assert [quote in dialog for quote, dialog in opened.items()] == [True, True]
            assert host.prompt.text.startswith("You summarise")

        findings = [finding.fact for finding in findings_of(admin) if finding.verdict != "note"]
        assert sum("unchanged" in fact for fact in findings) == 2, findings
