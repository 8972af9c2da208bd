"""After Continue, the answer goes on where the model stopped, and our ending moves to its new end."""

from dataclasses import replace

from webpage_assistant.composing.endings import split_answer
from webpage_assistant.host.answer.text import AnswerText, Treatment
from webpage_assistant.host.openwebui.internals import output_being_continued
from webpage_assistant.host.openwebui.messages import text_of, text_parts


def continued_text(so_far: str, treatment: Treatment) -> AnswerText:
    """`so_far` is the answer as the request has it. Call this from within the answer's stream."""
    output = output_being_continued()
    if not output:  # Our ending cannot be taken back, so none is added to it.
        has_ending = split_answer(so_far).ending
        return AnswerText(replace(treatment, ending=lambda _: []) if has_ending else treatment, [so_far])
    pieces = [text_of({"output": [item]}) for item in output if item.get("type") == "message"]
    if output[-1].get("type") != "message":
        return AnswerText(treatment, [*pieces, ""])
    answer = split_answer(pieces[-1])
    if answer.ending:
        output[-1]["content"] = [text_parts(output[-1])[0] | {"text": answer.own}]
    return AnswerText(treatment, [*pieces[:-1], answer.own], answer.changes)
