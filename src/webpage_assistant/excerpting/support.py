"""The part of an excerpt that an answer rests on."""

import re

from webpage_assistant.catalogue.excerpts import GAP_MARK
from webpage_assistant.excerpting.dividing.outline import Outline
from webpage_assistant.excerpting.dividing.selection import Selection
from webpage_assistant.excerpting.matching.ranking import Ranker, TermIndex, best_first
from webpage_assistant.excerpting.matching.request import read_request
from webpage_assistant.excerpting.search import take_turns
from webpage_assistant.results import Layout

_LONGEST_PASSAGE = 1500
_MOST_CLAIMS = 100
_PASSAGES_A_CLAIM = 3
_WEAKEST_SUPPORT = 0.4
_LAST_LINE = re.compile(r"\n\nTruncated: .{,600}\Z")
_REPEATED_GAP = re.compile(rf"(?:{re.escape(GAP_MARK)}\n\n){{2,}}")


def passages_behind(text: str, claims: list[str], limit: int) -> str:
    """At most `limit` characters of `text`: the best passage for every claim, and then the next best."""
    if len(text) <= limit:
        return text
    text = _LAST_LINE.sub("", text)
    outline = Outline(text, Layout.MARKDOWN, min(limit - 2 * len(GAP_MARK) - 4, _LONGEST_PASSAGE))
    ranker, selection = Ranker(outline, TermIndex(text)), Selection(outline, limit)
    requests = (request for request in map(read_request, claims[:_MOST_CLAIMS]) if request.keywords)
    best = (best_first(ranker.match(each).scores, _WEAKEST_SUPPORT)[:_PASSAGES_A_CLAIM] for each in requests)
    if wanted := [outline.passages[index] for index in take_turns(*best)]:
        selection.insist_on(wanted[0])
        selection.take_any(wanted)
    else:
        selection.take_run(outline.passages)
    return _REPEATED_GAP.sub(f"{GAP_MARK}\n\n", selection.text())
