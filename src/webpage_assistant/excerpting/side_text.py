"""Chooses the pieces of side text that go with a page's main text."""

from webpage_assistant.results import Page

SIDE_TEXT_HEADING = "Elsewhere on the page, outside its main text:"


def side_text_for(page: Page, question: str, room: int) -> str:
    """At most `room` characters, under a line that says what they are. Empty if nothing is worth it."""
    chosen, room = [], room - len(SIDE_TEXT_HEADING)
    for place, piece in sorted(enumerate(page.side_text), key=lambda entry: -entry[1].worth):
        if len(piece.text) < room:
            chosen.append(place)
            room -= len(piece.text) + 1
    lines = [page.side_text[place].text for place in sorted(chosen)]
    return "\n".join([SIDE_TEXT_HEADING, *lines]) if lines else ""
