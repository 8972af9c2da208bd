"""The answer's text in each wire format, without the host."""

import json
from copy import deepcopy

import pytest

from examples.stand_in import Reply, _completions, _responses
from tests.support.host import text_in
from webpage_assistant.composing.endings import split_answer
from webpage_assistant.host.answer.relaying import _edited_lines
from webpage_assistant.host.answer.text import Treatment
from webpage_assistant.host.answer.wire import AnswerEditor
from webpage_assistant.host.openwebui.messages import text_of

NOTE = "\n\nNOTE"
PICTURE = "![a](https://spy.example/a)"


def editor(*, is_streamed=True, may_call_tools=True, defuses=True):
    made = AnswerEditor(Treatment(defuses, lambda changes: ["NOTE", "CHANGED" * bool(changes)]))
    made.start_round(is_streamed=is_streamed, may_call_tools=may_call_tools, extras={})
    return made


def streamed(answer, *choices):
    return "".join(text_in(answer.edit_event({"choices": [choice]})) for choice in choices)


def edited(answer, events):
    return [answer.edit_event(deepcopy(event)) for event in events]


@pytest.mark.parametrize("text", ["Yes [1]!", f"Look: {PICTURE}", "```py\nx = 1"])
def test_every_format_gives_the_same_text(text):
    reply = Reply(list(text))
    whole, chunks = _completions(reply, "id")
    expected = "".join(map(text_in, edited(editor(), chunks)))
    assert (expected.count("NOTE"), "![" in expected, "CHANGED" in expected) == (1, False, PICTURE in text)

    for may_call_tools in (True, False):
        events = edited(editor(may_call_tools=may_call_tools), _responses(reply, "id")[1])
        assert text_of(events[-1]["response"]) == expected
        deltas = "".join(map(text_in, events))
        assert expected.startswith(deltas) if may_call_tools else deltas == expected

    whole |= _responses(reply, "id")[0]
    editor(is_streamed=False).edit_reply(whole)
    assert whole["choices"][0]["message"]["content"] == text_of(whole) == expected


def test_text_that_is_not_to_be_defused_passes_at_once():
    assert streamed(editor(defuses=False), {"delta": {"content": PICTURE[:-1]}}) == PICTURE[:-1]


def test_the_note_closes_a_code_block_that_the_model_left_open():
    choices = {"delta": {"content": "```py\nx = 1"}}, {"finish_reason": "length"}
    assert streamed(editor(), *choices) == "```py\nx = 1\n```  \n\nNOTE"


def test_a_round_that_calls_a_tool_gets_no_note_even_if_it_says_stop():
    answer = editor()
    choices = {"delta": {"content": "Wait!"}}, {"delta": {"tool_calls": [{}]}}, {"finish_reason": "stop"}
    assert streamed(answer, *choices) + answer.rest() == "Wait!"
    answer.start_round(is_streamed=True, may_call_tools=True, extras={})
    assert streamed(answer, {"delta": {"content": "Done."}, "finish_reason": "stop"}) == f"Done.{NOTE}"


def test_a_second_finish_adds_no_second_note():
    assert streamed(editor(), *[{"delta": {}, "finish_reason": "stop"} for _ in range(2)]) == NOTE


def test_reasoning_is_defused_and_keeps_its_last_characters():
    thought = f"{PICTURE} and so on!"
    _, chunks = _completions(Reply(["Yes"], reasoning=list(thought)), "id")
    deltas = [event["choices"][0]["delta"] for event in edited(editor(), chunks)]
    shown = "".join(delta.get("reasoning_content", "") for delta in deltas)
    assert ("![" in shown, shown.endswith("and so on!")) == (False, True)


def test_a_stream_with_no_finish_still_gives_up_its_last_characters_and_the_note():
    answer = editor()
    assert streamed(answer, {"delta": {"content": "Yes [1]!"}}) + answer.rest() == f"Yes [1]!{NOTE}"
    assert answer.rest() == ""


def test_the_stored_message_of_such_a_stream_gets_back_the_white_space_that_the_host_stripped():
    answer = editor()
    stored = streamed(answer, {"delta": {"content": "One\n\n!"}}).strip()
    message = {"content": stored, "output": [{"type": "message", "content": [{"text": stored}]}]}
    answer.finish_stored(message)
    assert message["content"] == text_of(message) == f"One\n\n!{NOTE}"


def cut_off(monkeypatch, delta, output):
    monkeypatch.setattr("webpage_assistant.host.answer.wire.output_reader", lambda: lambda: output)
    answer = editor()
    streamed(answer, {"delta": delta})
    return [part["text"] for item in answer.finish_cut_off() for part in item["content"]]


@pytest.mark.parametrize(
    ("delta", "kind", "shown", "texts"),
    [
        ({"content": "Yes!"}, "message", "Yes", [f"Yes!{NOTE}"]),
        ({"reasoning": "Hm!"}, "reasoning", "Hm", ["Hm!", NOTE]),
        ({"content": f"Yes\n```\n{PICTURE}"}, "message", "Yes", []),
    ],
)
def test_after_stop_held_text_follows_only_what_it_was_judged_with(monkeypatch, delta, kind, shown, texts):
    assert cut_off(monkeypatch, delta, [{"type": kind, "content": [{"text": shown}]}]) == texts


@pytest.mark.parametrize("event", [{"choices": [None]}, {"choices": None}, {"type": "response.odd"}, {}])
def test_an_odd_event_passes(event):
    assert _edited_lines(f"data: {json.dumps(event)}", editor()) == [f"data: {json.dumps(event)}\n\n"]


def test_an_ending_that_is_not_ours_stays():
    assert split_answer(f"Yes.{NOTE}").own == f"Yes.{NOTE}"
