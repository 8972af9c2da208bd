"""Hostile answers, put through Open WebUI's own renderer and notification."""

import json
from itertools import accumulate
from random import Random

import pytest

from tests.support.attacks import hostile_answers, notification_loads, remote_loads, with_tags
from tests.support.renderer import renderer
from webpage_assistant.defusing.defuser import Defuser, defuse_source
from webpage_assistant.defusing.previews import Pane

URL = "http://example.org"
NOTE = f"\n\n**Could not read**\n- <{URL}/a>: Gone (404)\n- `{URL}/b`: Not a link"
ANSWERS = [*remote_loads(URL).values(), *hostile_answers(URL, 1000, seed=0)]


@pytest.fixture(scope="module")
def host(chromium):
    with renderer(chromium) as host:
        yield host


def loading(host, texts, **options):
    return [(text, loads) for text, loads in zip(texts, host.loads(texts, **options), strict=True) if loads]


def screens(defuser, answer, random):
    """The answer as it stands at two moments of the stream, at its end, and with the note."""
    stream = sorted(set(accumulate(map(defuser.feed, answer))))
    whole = stream[-1] + defuser.feed("", is_last=True)
    return [*random.choices(stream, k=2), whole, whole + defuser.closer + NOTE]


def cut(answer, random):
    at = random.randrange(len(answer))
    return answer[:at], answer[at:]


def test_undefused_a_third_of_these_answers_load(host):
    assert len(loading(host, ANSWERS)) > len(ANSWERS) / 3
    for loads in host.loads(list(notification_loads(URL).values())):
        assert {kind for kind, _ in loads} == {"notification"}


@pytest.mark.parametrize(
    ("options", "view"),
    [
        ({}, {}),
        ({"pane": None}, {"as": "reasoning"}),
        ({"citations_vanish": True}, {"citationsVanish": True}),
        ({"pane": Pane(may_be_open=True)}, {"paneIsOpen": True}),
    ],
)
def test_no_moment_of_a_stream_loads_anything(host, options, view):
    random = Random(0)
    texts = [text for answer in ANSWERS for text in screens(Defuser(**options), answer, random)]
    assert loading(host, texts, **view) == []


@pytest.mark.parametrize("tags", [("[THINK]", "[/THINK]"), ("<a:b>", "</a:b>"), ("Hm", "Well")])
def test_a_profiles_own_reasoning_tags_are_no_way_round(host, tags):
    random, answers = Random(0), [with_tags(answer, tags, Random(answer)) for answer in ANSWERS[:400]]
    assert loading(host, [Defuser().feed(answer, is_last=True) for answer in answers], tags=tags)
    texts = [text for answer in answers for text in screens(Defuser(tags=dict([tags])), answer, random)]
    assert loading(host, texts, tags=tags) == []


def test_no_relative_address_leads_into_the_hosts_api(host):
    answers = [f"!<b>[a]<b>({path})" for path in ("%61%70%69%2Fmodels", "a\xa0/../api/models")]
    answers += hostile_answers("api/v1", 200, seed=0)
    texts = [Defuser().feed(answer, is_last=True) for answer in answers]
    before, after = (str(host.loads(it)).count("'notification'") for it in (answers, texts))
    assert (before > 10, after) == (True, 0)


def test_no_continuation_loads_anything(host):
    random, texts = Random(0), []
    for start, rest in (cut(answer, random) for answer in ANSWERS):
        shown = Defuser().feed(start, is_last=True)
        texts.append(shown + Defuser(after=shown).feed(rest, is_last=True))
    assert loading(host, texts) == []


def test_no_interrupted_answer_loads_anything_wherever_the_host_cuts_it(host):
    random, texts = Random(0), []
    for start, rest in (cut(answer, random) for answer in ANSWERS):
        defuser = Defuser()
        first, held, second = defuser.feed(start), defuser.interrupt(), defuser.feed(rest, is_last=True)
        texts += [first + held, second], [first, held + second], first + held + second
    assert loading(host, texts) == []


def test_no_json_loads_anything(host):
    texts = [json.dumps({"a": answer}, ensure_ascii=False) for answer in ANSWERS]
    assert loading(host, [Defuser(as_json=True).feed(text, is_last=True) for text in texts]) == []


def test_no_source_loads_anything_wherever_the_dialog_cuts_it(host):
    random = Random(0)
    sources = [
        "a " * (4999 - random.randrange(len(answer)) // 2) + "\n\n" + answer for answer in ANSWERS[:200]
    ]
    assert loading(host, list(map(defuse_source, ANSWERS + sources)), **{"as": "source"}) == []
