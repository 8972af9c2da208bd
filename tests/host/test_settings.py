"""Valves, modes and permissions."""

import pytest

from examples.stand_in import MODEL_ID
from tests.support.host import SavedChat, ask, attachment
from tests.support.site import article
from webpage_assistant.host.valves.plugins import FILTER_ID, PIPE_ID


def test_the_model_valve_offers_every_model_but_the_assistant(host):
    profile = host.profile("pipe")
    options = host.admin.call(f"/api/v1/functions/id/{PIPE_ID}/valves/spec")["properties"]["model"]["input"][
        "options"
    ]
    assert {option["value"] for option in options} & {MODEL_ID, PIPE_ID, profile} == {MODEL_ID}


def test_an_unusable_model_gets_a_clear_message(host, user, site):
    profile = host.profile("pipe")
    host.import_models([{"id": "admins-only", "name": "Private", "base_model_id": MODEL_ID}])
    expected = {"": "no model", "absent": "not available", profile: "not itself", PIPE_ID: "not itself"}
    for model, message in (expected | {"admins-only": "let you use"}).items():
        host.set_valves(model)
        assert message in ask(user, profile, site.url)
    assert (site.hits, host.prompts) == ([], [])


def test_ollama_gets_a_profiles_parameters_as_it_does_without_the_pipe(host, user):
    params = {"num_ctx": 9000, "num_gpu": 3, "max_tokens": 70, "stop": ["END"], "think": False}
    params |= {"keep_alive": "9m", "custom_params": {"typical_p": "0.5"}}
    for set_up in ("stock", "pipe"):
        ask(user, host.profile(set_up, back_end="stand-in-ollama", params=params), "Hello")
    without_pipe, with_pipe = (prompt.body for prompt in host.prompts)
    assert (with_pipe["options"]["num_gpu"], with_pipe["think"]) == (3, False)
    assert with_pipe == without_pipe


async def assert_links_are_left_alone(host, user, site, profile):
    link = site.serve("/", article("Ferry"))
    answer = await SavedChat(user, profile).send(
        f"Read {link}", [attachment(f"{site.url}/other", "HOSTTEXT")]
    )
    assert (site.hits, answer.statuses) == ([], [])
    assert "You cannot open links" in host.prompt.text
    assert "HOSTTEXT" in host.prompt.text


async def test_mode_off_reads_nothing(host, user, site):
    await assert_links_are_left_alone(host, user, site, host.profile("filter", mode="off"))


async def test_a_user_can_turn_the_filter_off(host, user, site):
    user.call(f"/api/v1/functions/id/{FILTER_ID}/valves/user/update", {"read_links": False})
    await assert_links_are_left_alone(host, user, site, host.profile("filter"))


async def test_a_user_without_web_upload_has_nothing_read(host, user, site, set_up):
    path = "/api/v1/users/default/permissions"
    permissions = host.admin.call(path)
    host.admin.call(path, permissions | {"chat": permissions["chat"] | {"web_upload": False}})
    try:
        await assert_links_are_left_alone(host, user, site, host.profile(set_up))
    finally:
        host.admin.call(path, permissions)


def test_a_global_filter_that_is_off_lets_profiles_opt_in(host, user, site):
    link, opted_in, other, on_pipe = (
        site.serve("/", article("Ferry")),
        *map(host.profile, ("stock", "stock", "pipe")),
    )
    valves = {
        "mode": "off",
        "profiles": {opted_in: {"mode": "always", "allowed_private_hosts": site.authority}},
    }
    host.admin.call(f"/api/v1/functions/id/{FILTER_ID}/valves/update", valves)
    host.admin.call(f"/api/v1/functions/id/{FILTER_ID}/toggle/global", {})
    try:
        assert ["[1]" in ask(user, profile, link) for profile in (opted_in, other, on_pipe)] == [
            True,
            False,
            True,
        ]
    finally:
        host.admin.call(f"/api/v1/functions/id/{FILTER_ID}/toggle/global", {})


@pytest.mark.parametrize("turned_on_by", ["admin", "user"])
async def test_nothing_is_fetched_where_no_card_can_be_answered(host, user, site, set_up, turned_on_by):
    profile, link = host.profile(set_up, ask_first=turned_on_by == "admin"), site.serve("/", article("Ferry"))
    for plugin_id in (PIPE_ID, FILTER_ID):
        user.call(
            f"/api/v1/functions/id/{plugin_id}/valves/user/update", {"ask_first": turned_on_by == "user"}
        )
    for answer in (ask(user, profile, link), (await SavedChat(user, profile).send(link)).text):
        assert "Not allowed (opening it needs your confirmation" in answer
    assert site.hits == []
