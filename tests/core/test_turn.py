"""The record of each link, and the prompt of each round, without the host."""

from copy import deepcopy

import pytest

from tests.support.host import attachment
from webpage_assistant import UnreadableError
from webpage_assistant.catalogue import instructions
from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.catalogue.english import ENGLISH, PIPE_NAME
from webpage_assistant.composing.endings import ending_after, unread_note
from webpage_assistant.host.turn.conversation import links_after
from webpage_assistant.host.turn.links import Link, Standing
from webpage_assistant.host.turn.records import Record, stored_record
from webpage_assistant.host.turn.rounds import Messages, absent_links

A, B, C = (f"https://example.org/{name}" for name in "abc")
GONE = UnreadableError(Cause.MISSING_STATUS, status=404).failure(B)


def said(text, record=None, **fields):
    return {"role": "user", "content": text, **fields}, record


def standings(*exchanges, new=(), attachments=()):
    links = links_after(list(exchanges), {address: Link(address) for address in new}, list(attachments))
    return [(link.address[-1], link.standing.name) for link in links]


def test_links_stand_newest_first_with_their_last_outcome():
    first = said(f"{A} {B}", Record({A: ()}, [GONE]))
    assert standings(first, new=[C]) == [("c", "NEW"), ("a", "READ"), ("b", "FAILED")]
    assert standings(first, new=[B]) == [("b", "NEW"), ("a", "READ")]
    assert standings(first, said(B, Record({B: ()}))) == [("b", "READ"), ("a", "READ")]


def test_only_the_latest_links_without_an_outcome_are_still_to_be_read():
    exchanges = said(A, Record()), said(B, Record()), said("No link", Record())
    assert standings(*exchanges) == [("b", "PENDING"), ("a", "UNOPENED")]
    assert standings(*exchanges, attachments=[attachment(A, "")]) == [("b", "PENDING"), ("a", "PENDING")]


def test_where_nothing_is_known_no_link_counts_as_failed():
    assert standings(said(A), said(B, meta={"internal": True})) == [("a", "UNKNOWN")]


def test_a_link_knows_what_was_shown_last_and_what_was_ever_shown():
    (link,) = links_after([said(A, Record({A: ((0, 5),)})), said("More", Record({A: ((5, 9),)}))], {}, [])
    assert (link.last_shown, link.seen) == (((5, 9),), ((0, 9),))


def test_a_record_is_read_back_from_what_it_stores_and_never_from_the_text():
    record = Record({A: ()}, [GONE])
    note = ending_after("", unread_note([GONE], PIPE_NAME, ENGLISH))
    assert stored_record({"statusHistory": [record.status_fields]}) == record
    assert stored_record({"content": f"Yes.{note}"}) == Record()


def test_the_model_is_told_of_each_absent_link_and_why():
    links = [Link(A, Standing.READ), Link(B, Standing.FAILED, result=GONE), Link(C, Standing.UNOPENED)]
    assert absent_links(links, ["example.org/d"], on_demand=False) == {
        instructions.DROPPED: [A],
        instructions.FAILED: [f"{B}: Page does not exist (the site answered 404)"],
        instructions.NEVER_OPENED: [C],
        instructions.LACKS_SCHEME: ["example.org/d"],
    }


@pytest.mark.parametrize("system", [[], [{"role": "system", "content": "PROFILE"}]])
def test_a_rounds_prompt_is_made_anew_from_the_hosts_messages(system):
    image = [{"type": "text", "text": "From a tool"}, {"type": "image_url", "image_url": {}}]
    note = ending_after("", unread_note([GONE], PIPE_NAME, ENGLISH))
    talk = [("user", "Old"), ("assistant", "Old too"), ("user", "Recent"), ("assistant", f"Yes.{note}")]
    talk += [("user", "Asked"), ("assistant", ""), ("tool", "Result"), ("user", image)]
    messages = system + [{"role": role, "content": content} for role, content in talk]
    before = deepcopy(messages)
    prompt = Messages.of(messages).without_our_traces().without_oldest(1).prompt("RULES", "PAGES ")
    rules = "PROFILE\n\nRULES" if system else "RULES"
    assert [message["content"] for message in prompt] == [
        rules,
        "Recent",
        "Yes.",
        "PAGES Asked",
        "",
        "Result",
        image,
    ]
    assert messages == before
