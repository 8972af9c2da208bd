import pytest

from examples.loopback import free_port
from examples.open_webui import ADMIN_EMAIL, running_host, stand_in_settings
from examples.stand_in import MODEL_ID
from tests.support.host import PASSWORD, ask
from tests.support.site import article
from webpage_assistant.command.main import main
from webpage_assistant.host.valves import FILTER_ID, PIPE_ID


def test_install_sets_up_a_fresh_host_and_an_upgrade_keeps_the_admins_changes(
    host, site, tmp_path, monkeypatch, capsys
):
    with running_host(tmp_path, stand_in_settings(host.model.url)) as fresh:
        api = fresh.sign_in(ADMIN_EMAIL, PASSWORD)
        monkeypatch.setenv("OPEN_WEBUI_TOKEN", api.token)
        assert main(["install", "--url", f"{fresh.url}/", "--model", MODEL_ID]) == 0
        assert "Other users need read access" in capsys.readouterr().out

        valves = {
            PIPE_ID: {"model": MODEL_ID, "allowed_private_hosts": site.authority},
            FILTER_ID: {"mode": "off"},
        }
        for plugin_id, values in valves.items():
            api.call(f"/api/v1/functions/id/{plugin_id}/valves/update", values)
        api.call(f"/api/v1/functions/id/{FILTER_ID}/toggle/global", {})
        edited = api.call("/api/v1/models/model?id=article-summariser") | {"params": {"system": "EDITED"}}
        api.call("/api/v1/models/model/update", edited)
        api.call("/api/v1/models/model/toggle?id=page-comparison", {})
        profiles = api.call("/api/v1/models/export")

        assert main(["install", "--url", fresh.url]) == 0
        assert {name: api.call(f"/api/v1/functions/id/{name}/valves") for name in valves} == valves
        assert api.call("/api/v1/models/export") == profiles
        assert api.call(f"/api/v1/functions/id/{FILTER_ID}")["is_global"]
        assert "[1]" in ask(api, "article-summariser", site.serve("/", article("Ferry")))
        assert host.prompt.text.startswith("EDITED")


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("no token", "set OPEN_WEBUI_TOKEN"),
        ("wrong token", "refused the token"),
        ("a user's token", "refused the token"),
        ("nothing listens", "cannot reach"),
        ("another site", "does not answer like Open WebUI"),
        ("a page of the host", "does not answer like Open WebUI"),
        ("no scheme", "must start with http"),
        ("redirect", "redirects to"),
        ("old host", "or newer; this is 0.6.5"),
        ("wrong model", MODEL_ID),
    ],
)
def test_a_mistake_gets_one_clear_line(host, user, site, other_site, monkeypatch, capsys, mistake, advice):
    site.redirect("/moved/api/version", other_site.url)
    site.serve("/old/api/version", '{"version": "0.6.5"}')
    tokens = {"no token": "", "wrong token": "wrong", "a user's token": user.token}
    urls = {
        "nothing listens": f"http://127.0.0.1:{free_port()}",
        "another site": site.url,
        "a page of the host": f"{host.url}/admin/functions",
        "no scheme": site.authority,
        "redirect": f"{site.url}/moved",
        "old host": f"{site.url}/old",
    }
    monkeypatch.setenv("OPEN_WEBUI_TOKEN", tokens.get(mistake, host.admin.token))
    assert main(["install", "--url", urls.get(mistake, host.url), "--model", "absent"]) == 1
    output = capsys.readouterr()
    (line,) = output.err.splitlines()
    assert (advice in line, output.out, other_site.hits) == (True, "", [])
