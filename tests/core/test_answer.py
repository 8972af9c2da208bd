"""Streams that end in unusual ways."""

from webpage_assistant.host.answer import AnswerEditor

NOTE = "\n\nNOTE"


def editor():
    return AnswerEditor(NOTE, [], may_call_tools=True, continued_text="", citations_vanish=False)


def streamed(answer, *choices):
    edited = [answer.edit_event({"choices": [choice]})["choices"][0] for choice in choices]
    return "".join(choice.get("delta", {}).get("content") or "" for choice in edited)


def test_the_note_closes_a_code_block_that_the_model_left_open():
    choices = {"delta": {"content": "```py\nx = 1"}}, {"finish_reason": "length"}
    assert streamed(editor(), *choices) == "```py\nx = 1\n```\n\nNOTE"


def test_a_round_that_calls_a_tool_gets_no_note_even_if_it_says_stop():
    choices = {"delta": {"content": "Wait!"}}, {"delta": {"tool_calls": [{}]}}, {"finish_reason": "stop"}
    assert streamed(editor(), *choices) == "Wait!"


def test_a_second_finish_adds_no_second_note():
    assert streamed(editor(), *[{"delta": {}, "finish_reason": "stop"} for _ in range(2)]) == NOTE


def test_a_stream_with_no_finish_still_gives_up_its_last_characters_and_the_note():
    answer = editor()
    assert streamed(answer, {"delta": {"content": "Yes [1]"}}) + answer.rest() == f"Yes [1]{NOTE}"
    assert answer.rest() == ""


def test_the_stored_message_of_such_a_stream_is_finished_in_both_its_fields():
    answer = editor()
    shown = streamed(answer, {"delta": {"content": "Yes [1]"}})
    message = {"content": shown, "output": [{"type": "message", "content": [{"text": shown}]}]}
    answer.finish_stored(message)
    assert message["content"] == message["output"][0]["content"][0]["text"] == f"Yes [1]{NOTE}"
