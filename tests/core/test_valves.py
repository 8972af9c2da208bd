"""What the valves accept, and how a profile's settings come about. No host is needed."""

import html
import json
from itertools import product

import pytest
from pydantic import ValidationError

from webpage_assistant.host.valves import form
from webpage_assistant.host.valves.plugins import FilterValves, PipeValves
from webpage_assistant.links.hosts import hosts_in_both, parse_hosts
from webpage_assistant.settings import Settings


@pytest.fixture(autouse=True)
def profiles_in_the_host(monkeypatch):
    names = {"research": "Deep Research", "twin-1": "Twin", "twin-2": "Twin"}
    monkeypatch.setattr(form, "known_models", lambda: {key: {"name": name} for key, name in names.items()})
    for valves in (PipeValves, FilterValves):
        save(valves)


def save(valves, **typed):
    return valves(**typed).model_dump(exclude_unset=True)


def notes_in(valves):
    return html.unescape(next(iter(valves.model_json_schema()["properties"].values()))["description"])


@pytest.mark.parametrize("typed", ["20000", " 20,000 ", "20.000", "20 000", "20'000", "20\u202f000"])
def test_a_number_may_be_grouped(typed):
    assert Settings(max_characters_per_page=typed).max_characters_per_page == 20_000


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("a.example,b.example:8080  10.0.0.0/8", "a.example,b.example:8080  10.0.0.0/8"),
        ("https://wiki.corp/spaces/HR?x=1#top, 10.0.0.0/8, fd00::/8", "wiki.corp, 10.0.0.0/8, fd00::/8"),
        ("HTTP://ann:secret@wiki.corp:8090/x", "wiki.corp:8090"),
        ("wiki.corp/2024/notes; 10.1.2.3/wiki", "wiki.corp, 10.1.2.3"),
        ("http://10.1.2.3/8 http://[fd00::1]:81/2", "10.1.2.3, [fd00::1]:81"),
        ("“a.example”，'b.example'", "a.example, b.example"),
    ],
)
def test_a_host_list_takes_pasted_addresses(typed, kept):
    assert Settings(allowed_private_hosts=typed).allowed_private_hosts == kept


@pytest.mark.parametrize("typed", ["10.0.0.0/99", "fd00::/200", "a..b", "ftp://a.example/x", "a.example:0"])
def test_a_host_list_refuses_what_it_would_have_to_guess_at(typed):
    with pytest.raises(ValidationError, match="is not a host"):
        Settings(allowed_private_hosts=typed)


def test_none_is_an_empty_list_that_the_form_can_save_again():
    assert save(PipeValves, redirect_hosts="None") == {"redirect_hosts": "None"}
    assert parse_hosts("None", subdomains=True).rules == ()


@pytest.mark.parametrize(
    "typed",
    [
        '{"research": {"max_input_tokens": 20000, "ask_first": true, "blocked_hosts": "a.example"}}',
        '{“research”: {“max_input_tokens”: 20000, „ask_first“: true, “blocked_hosts": “a.example”}}',
        '{"research": {"max_input_tokens": 20,000, "ask_first": true, "blocked_hosts": "a.example",},},',
        "{'research':\u00a0{'max_input_tokens': '20,000', 'ask_first': True, ‘blocked_hosts’: 'a.example'}}",
        "{\n research: {max_input_tokens: 20000, ask_first: true, blocked_hosts: a.example,\n}\n}",
    ],
)
def test_profiles_forgive_the_keyboard(typed):
    valves = FilterValves(profiles=typed).for_profile("research")
    assert (valves.max_input_tokens, valves.ask_first, valves.blocked_hosts) == (20_000, True, "a.example")


def test_what_an_earlier_version_stored_is_saved_unchanged():
    stored = {
        "blocked_hosts": "https://a.example/ *.b.example",
        "redirect_hosts": "",
        "browser_url": "ws://browser:3000",
        "profiles": '{ "gone": {"mode": "off", "redirect_hosts": ""}, "research": {} }',
    }
    assert save(FilterValves, **stored) == stored


def test_a_name_is_saved_as_its_id():
    saved = save(FilterValves, profiles='{"deep research": {"allowed_private_hosts": "wiki.corp"}}')
    assert json.loads(saved["profiles"]) == {"research": {"allowed_private_hosts": "wiki.corp"}}


def test_a_name_opens_no_internal_host_and_takes_no_other_profiles_entry():
    entry = {"max_links": 2, "allowed_private_hosts": "wiki.corp"}
    valves = FilterValves(**save(FilterValves, profiles={"Twin": entry, "research": entry}))
    twin, impostor = valves.for_profile("twin-2", "Twin"), valves.for_profile("mine", "research")
    assert (twin.max_links, twin.allowed_private_hosts) == (2, "")
    assert (impostor.max_links, impostor.allowed_private_hosts) == (5, "")
    assert "Use the id: twin-1 or twin-2" in notes_in(FilterValves)


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ({"max_links": "50"}, "Max Links per Message:** should be less than or equal to 20  \nYou typed: 50"),
        ({"browser_url": "http://browser"}, "Browser URL:** must start with ws://"),
        ({"profiles": '{"p": {"max_lnks": 2}}'}, "no such valve: max_lnks. Did you mean 'max_links'?"),
        ({"profiles": '{"p": {"max_links": 0}}'}, "Profiles:** 'p': max_links: should be greater"),
        ({"profiles": '{"max_links": 2}'}, "must give each profile an object"),
        ({"profiles": '{"p": {} "q": {}}'}, """Expecting ',' delimiter, near {"p": {} "q\""""),
    ],
)
def test_the_form_explains_a_refusal_until_the_next_save(typed, note):
    with pytest.raises(ValidationError):
        save(PipeValves, **typed)
    PipeValves(profiles={"research": {"max_links": 2}}).for_profile("research").model_dump()
    assert note in notes_in(PipeValves)
    assert "Not saved" not in notes_in(FilterValves)
    save(PipeValves)
    assert "Not saved" not in notes_in(PipeValves)


def test_the_form_names_a_mistyped_profile():
    save(FilterValves, profiles={"reserch": {}})
    assert "'reserch' is ignored" in notes_in(FilterValves)
    assert "Did you mean 'research'?" in notes_in(FilterValves)


def test_the_hosts_in_both_lists_are_exactly_those_that_each_covers():
    lists = ["*", "none", "a.example", "x.a.example:81, b.example", "a.example:82", "10.0.0.0/8, ::/0"]
    lists += ["10.1.0.0/16", "10.1.0.1:81, [fd00::1]:82", "10.1.0.1"]
    hosts = ["a.example", "x.a.example", "y.x.a.example", "b.example", "10.1.0.1", "10.2.0.1", "fd00::1"]
    for first, second, host, port in product(lists, lists, hosts, (81, 82)):
        one, other, both = (
            parse_hosts(text, subdomains=True).covers(host, port)
            for text in (first, second, hosts_in_both(first, second))
        )
        assert both == (one and other), (first, second, host, port)


def beside(pipe, filter_):
    return PipeValves(**pipe).beside_filter(FilterValves(**filter_).model_dump(), "research", "Deep Research")


def test_the_stricter_of_pipe_and_filter_holds():
    valves = beside(
        {"blocked_hosts": "a.example", "redirect_hosts": "c.example, d.example", "max_links": 7},
        {"blocked_hosts": "b.example", "redirect_hosts": "x.c.example", "ask_first": True, "max_links": 2},
    )
    assert (valves.blocked_hosts, valves.redirect_hosts) == ("a.example, b.example", "x.c.example")
    assert (valves.ask_first, valves.max_links) == (True, 7)


def test_the_filters_entry_applies_but_loosens_nothing():
    entry = {"max_links": 2, "mode": "off", "allowed_private_hosts": "wiki.corp"}
    entry |= {"blocked_hosts": "", "redirect_hosts": "*", "ask_first": False}
    pipe = {"blocked_hosts": "a.example", "redirect_hosts": "none", "ask_first": True}
    valves = beside(pipe, {"allowed_private_hosts": "10.0.0.0/8", "profiles": {"research": entry}})
    assert (valves.max_links, valves.allowed_private_hosts) == (2, "")
    assert (valves.blocked_hosts, valves.redirect_hosts, valves.ask_first) == ("a.example", "", True)


def test_the_pipes_own_entry_outranks_the_filters_except_where_that_is_stricter():
    valves = beside(
        {"profiles": {"research": {"part_tokens": 500}}},
        {"profiles": {"Deep Research": {"max_links": 2, "blocked_hosts": "b.example"}}},
    )
    assert (valves.part_tokens, valves.max_links, valves.blocked_hosts) == (500, 5, "b.example")


def test_the_filter_may_be_of_another_version():
    dumped = {"blocked_hosts": "b.example", "new_valve": 1, "profiles": '{"research": {"new_valve": 2}}'}
    assert PipeValves().beside_filter(dumped, "research", "").blocked_hosts == "b.example"
