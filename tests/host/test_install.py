"""`install` and `check`, on an Open WebUI of their own where admins do not see each other's profiles."""

import base64
import hmac
import io
import os
import pty
import subprocess
import sys
import time
import uuid
from urllib.request import Request, urlopen

import pytest
from aiohttp import web

from examples.loopback import free_port
from examples.open_webui import ADMIN_EMAIL, running_host
from examples.stand_in import MODEL_ID, StandIn
from tests.support.host import PASSWORD, SavedChat, Workbench, ask, knowledge_base, three_back_ends, upload
from tests.support.site import article
from webpage_assistant.command.admin.installation import function_path
from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.main import main
from webpage_assistant.command.templates import TEMPLATES
from webpage_assistant.host.valves.plugins import FILTER_ID, PIPE_ID

SUMMARISER, COMPARISON = (template["id"] for template in TEMPLATES)
OLLAMA = "stand-in-ollama"
FIRST_VERSION = '"""\nversion: 0.1.1\n"""\nclass Pipe:\n    def pipe(self, body):\n        return ""\n'


class ReportingServer(StandIn):
    """Answers some endpoints with what a test puts in `reports`."""

    def __init__(self):
        super().__init__()
        self.reports = {}

    async def handle(self, request):
        if request.path in self.reports:
            return web.json_response(self.reports[request.path])
        return await super().handle(request)


@pytest.fixture(scope="module")
def own_host(tmp_path_factory):
    with ReportingServer() as model:
        settings = three_back_ends(model.url) | {"BYPASS_ADMIN_ACCESS_CONTROL": "false"}
        with running_host(tmp_path_factory.mktemp("install"), settings) as running:
            yield Workbench(running, model)


@pytest.fixture
def host(own_host):
    """With nothing installed."""
    api = own_host.admin
    for function in api.call("/api/v1/functions/list"):
        delete(api, f"{function_path(function['id'])}/delete")
    delete(api, "/api/v1/models/delete/all")
    own_host.model.reports = {"/api/show": {}}
    return own_host


@pytest.fixture
def command(host, monkeypatch, capsys):
    def run(name, *flags, admin=host.admin):
        monkeypatch.setenv("OPEN_WEBUI_TOKEN", admin.token)
        status = main([name, "--url", f"{host.url}/", *flags])
        return status, "".join(capsys.readouterr())

    return run


def delete(api, path):
    urlopen(
        Request(api.url + path, headers={"Authorization": f"Bearer {api.token}"}, method="DELETE")
    ).close()


def new_account(host, role):
    account = {"name": "Ann", "email": f"{uuid.uuid4().hex}@example.com", "password": PASSWORD, "role": role}
    return host.admin.call("/api/v1/auths/add", account)


def new_group(host, *members, **more):
    group = host.admin.call("/api/v1/groups/create", {"name": uuid.uuid4().hex[:8], "description": ""} | more)
    host.admin.call(f"/api/v1/groups/id/{group['id']}/users/add", {"user_ids": [m["id"] for m in members]})
    return group


def set_valves(host, function_id, **valves):
    path = f"{function_path(function_id)}/valves"
    host.admin.call(f"{path}/update", host.admin.call(path) | valves)


def edit(host, model_id, **changes):
    host.admin.call(
        "/api/v1/models/model/update", host.admin.call(f"/api/v1/models/model?id={model_id}") | changes
    )


def grant(host, model_id, *principals):
    grants = [{"principal_type": kind, "principal_id": key, "permission": "read"} for kind, key in principals]
    host.admin.call("/api/v1/models/model/access/update", {"id": model_id, "access_grants": grants})


def state(host):
    functions = host.admin.call("/api/v1/functions/export?include_valves=true")
    kept = ("name", "meta", "valves", "is_active", "is_global")
    return {f["id"]: [f[key] for key in kept] for f in functions}, host.admin.call("/api/v1/models/all")


def profile_ids(host):
    return {record["id"] for record in host.admin.call("/api/v1/models/all")}


def test_an_upgrade_by_another_admin_keeps_all_that_the_first_one_did(host, command, site):
    status, output = command("install", "--model", MODEL_ID)
    assert (status, "Other users need read access" in output) == (0, True)
    set_valves(host, PIPE_ID, allowed_private_hosts=site.authority)
    set_valves(host, FILTER_ID, mode="off")
    for switch in ("toggle/global", "toggle"):
        host.admin.call(f"{function_path(FILTER_ID)}/{switch}", {})
    edit(host, SUMMARISER, params={"system": "EDITED"})
    host.admin.call("/api/v1/models/model/delete", {"id": COMPARISON})
    grant(host, MODEL_ID)  # It is now the first admin's alone.
    before = state(host)

    status, output = command("install", admin=AdminApi(host.url, new_account(host, "admin")["token"]))
    assert (status, state(host)) == (0, before)
    assert "Kept the profile Article Summariser\nLeft out the deleted profile Page Comparison" in output
    assert "it stays switched off" in output
    assert "[1]" in ask(host.admin, SUMMARISER, site.serve("/", article("Ferry")))
    assert host.prompt.text.startswith("EDITED")
    command("install", "--restore-templates")
    assert COMPARISON in profile_ids(host)


def test_templates_deleted_from_the_first_version_stay_deleted(host, command):
    host.add_function(PIPE_ID, FIRST_VERSION)
    assert "is version 0.1.1, and this command is" in command("check")[1]
    for _ in range(2):
        assert (command("install", "--model", MODEL_ID)[0], profile_ids(host)) == (0, set())


def test_sharing_with_a_group_lets_its_members_in_and_keeps_other_grants(host, command, site):
    member, outsider = new_account(host, "user"), new_account(host, "user")
    group = new_group(host, member)
    grant(host, MODEL_ID, ("user", outsider["id"]))
    status, output = command("install", "--model", MODEL_ID, "--share", "nobody")
    assert (status, group["name"] in output, profile_ids(host)) == (1, True, {MODEL_ID})

    assert command("install", "--model", MODEL_ID, "--share", group["name"].upper())[0] == 0
    set_valves(host, PIPE_ID, allowed_private_hosts=site.authority)
    ask(AdminApi(host.url, member["token"]), SUMMARISER, site.serve("/", article("Ferry")))
    assert "# Ferry" in host.prompt.text
    offered = {model["id"] for model in AdminApi(host.url, outsider["token"]).call("/api/models")["data"]}
    assert (offered, command("check")[0]) == ({MODEL_ID}, 0)


async def test_a_template_offers_no_tools_and_still_has_memories_files_and_knowledge(
    host, command, user, site
):
    command("install", "--model", MODEL_ID, "--share", "everyone")
    set_valves(host, PIPE_ID, allowed_private_hosts=site.authority)
    edit(host, SUMMARISER, meta=TEMPLATES[0]["meta"] | {"knowledge": [knowledge_base(host.admin, "KNOWN")]})
    user.call("/api/v1/memories/add", {"content": "The ferry is REMEMBERED"})
    user.call("/api/models?refresh=true")
    question = f"When is the ferry? {site.serve('/', article('Ferry'))}"
    answer = await SavedChat(user, SUMMARISER).send(
        question, [upload(user, "a.txt", "FILED")], features={"memory": True}
    )
    assert not {"tools", "function_calling"} & set(host.prompt.body)
    assert [
        word for word in ("KNOWN", "REMEMBERED", "FILED", "# Ferry") if word not in host.prompt.text
    ] == []
    assert len(answer.chips) == 3


def test_an_admin_signs_in_at_a_terminal_that_does_not_show_the_password(host):
    ours, theirs = pty.openpty()
    program = "import sys; from webpage_assistant.command.main import main; sys.exit(main())"
    with subprocess.Popen(
        [sys.executable, "-c", program, "install", "--url", host.url, "--model", MODEL_ID],
        env=os.environ | {"OPEN_WEBUI_TOKEN": ""},
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    ) as process:
        os.close(theirs)
        screen = b""
        for awaited, typed in ((b"Email", ADMIN_EMAIL), (b"Password", PASSWORD), (b"answers with", "")):
            while awaited not in screen:
                screen += os.read(ours, 1000)
            os.write(ours, f"{typed}\n".encode() if typed else b"")
    os.close(ours)
    assert (process.returncode, PASSWORD.encode() in screen) == (0, False)


def test_signing_in_says_what_went_wrong(host, command, monkeypatch):
    nobody, email = AdminApi(host.url, ""), new_account(host, "user")["email"]
    for typed, advice in {
        f"{ADMIN_EMAIL}\nwrong\n": "incorrect",
        f"{email}\n{PASSWORD}\n": "not an admin",
    }.items():
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status, output = command("check", admin=nobody)
        assert (status, advice in output) == (1, True)


def one_time_code(secret, step):
    digest = hmac.digest(base64.b32decode(secret), (int(time.time()) // 30 + step).to_bytes(8), "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"


def test_signing_in_asks_for_the_authenticators_code(own_host, tmp_path, monkeypatch):
    with running_host(tmp_path, three_back_ends(own_host.model.url) | {"ENABLE_MFA": "true"}) as running:
        api = AdminApi(running.url, "")
        started = api.call("/api/v1/auths/signup", {"name": "A", "email": ADMIN_EMAIL, "password": PASSWORD})
        challenge = {"challenge_token": started["challenge_token"]}
        secret = api.call("/api/v1/auths/mfa/enroll/start", challenge)["manual_key"]
        api.call("/api/v1/auths/mfa/enroll/confirm", challenge | {"code": one_time_code(secret, 0)})
        monkeypatch.delenv("OPEN_WEBUI_TOKEN", raising=False)
        monkeypatch.setattr(
            sys, "stdin", io.StringIO(f"{ADMIN_EMAIL}\n{PASSWORD}\n{one_time_code(secret, 1)}\n")
        )
        assert main(["install", "--url", running.url, "--model", MODEL_ID]) == 0


def test_check_passes_a_sound_installation_and_names_each_fault(host, command, site):
    assert command("check")[0] == 1
    command("install", "--model", MODEL_ID, "--share", "everyone")
    status, output = command("check")
    assert (status, "Article Summariser can be used by everyone" in output) == (0, True)

    function = host.admin.call(function_path(FILTER_ID))
    host.admin.call(
        f"{function_path(FILTER_ID)}/update", function | {"content": function["content"] + "x = 1\n"}
    )
    set_valves(host, FILTER_ID, profiles={"artcle-summariser": {}, OLLAMA: {}})
    closed = f"127.0.0.1:{free_port()}"
    entries = {COMPARISON: {"model": "absent", "browser_url": f"ws://{site.authority}"}}
    set_valves(host, PIPE_ID, browser_url=f"ws://{closed}/?token=SECRET", profiles=entries)
    grant(host, MODEL_ID)
    status, output = command("check")
    faults = [
        "Read Linked Web Pages differs from version",
        "Did you mean 'article-summariser'?",
        f"'{OLLAMA}' is ignored: that profile does not use this filter",
        "is set to absent, which is missing",
        "Article Summariser is shared with everyone, but Stand-in",
        f"{closed} cannot be reached",
        f"{site.authority} does not answer like a Playwright server",
    ]
    problems = "".join(line for line in output.splitlines() if line.startswith("PROBLEM"))
    assert (status, [fault for fault in faults if fault not in problems], "SECRET" in output) == (
        1,
        [],
        False,
    )
    host.admin.call(f"{function_path(PIPE_ID)}/toggle", {})
    assert "PROBLEM  The pipe Web Page Assistant is switched off" in command("check")[1]


def test_check_finds_a_running_browser_server(host, command, browser_server):
    command("install", "--model", MODEL_ID)
    set_valves(host, PIPE_ID, browser_url=browser_server[0])
    status, output = command("check")
    assert (status, "is running" in output) == (0, True)


def test_check_counts_access_through_another_group(host, command):
    ann, bob = new_account(host, "user"), new_account(host, "user")
    company = new_group(host)
    team = new_group(host, ann, parent_group_id=company["id"])
    command("install", "--model", MODEL_ID, "--share", company["name"])
    grant(host, SUMMARISER, ("group", team["id"]), ("user", ann["id"]))
    assert command("check")[0] == 0
    grant(host, SUMMARISER, ("user", bob["id"]))
    assert (
        "is shared with the user Ann, but Web Page Assistant, which it needs, is not" in command("check")[1]
    )


@pytest.mark.parametrize(
    ("model", "reports", "params", "status", "said"),
    [
        (OLLAMA, {}, {}, 0, "unknown; Ollama reports it once"),
        (
            OLLAMA,
            {"/api/ps": {"models": [{"model": OLLAMA, "context_length": 4096}]}},
            {},
            1,
            "OLLAMA_CONTEXT",
        ),
        (OLLAMA, {"/api/show": {"parameters": "top_k 4\nnum_ctx    9000"}}, {}, 0, "9,000 tokens (as Ollama"),
        (
            OLLAMA,
            {},
            {"num_ctx": 9000, "custom_params": {"num_ctx": "2048"}},
            1,
            "2,048 tokens (num_ctx of Art",
        ),
        (
            MODEL_ID,
            {"/v1/models": {"data": [{"id": MODEL_ID, "max_model_len": 32768}]}},
            {},
            0,
            "32,768 tokens",
        ),
    ],
)
def test_check_tells_the_context_window(host, command, model, reports, params, status, said):
    host.model.reports |= reports
    command("install", "--model", model)
    edit(host, SUMMARISER, params=params)
    result, output = command("check")
    assert (result, said in output) == (status, True), output


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ("no token", "run this in a terminal to sign in, or set OPEN_WEBUI_TOKEN"),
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
