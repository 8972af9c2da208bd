"""YouTube links. The transcript library is replaced where it would call out."""

import pytest

from tests.support.host import SavedChat, ask, run_in_host

# `list` gives a video's transcripts, `find_transcript` one of them, and `fetch` its snippets.
FAKE_LIBRARY = """
import time, types, youtube_transcript_api as library
library.asked = []

def listed(_api, video_id):
    library.asked.append(video_id)
    if video_id.startswith("slow"):
        time.sleep(8)
    for start, error in {"off": library.TranscriptsDisabled, "ban": library.IpBlocked}.items():
        if video_id.startswith(start):
            raise error(video_id)
    snippets = [library.FetchedTranscriptSnippet(text, 0, 1) for text in ("The ferry", "leaves at nine.")]
    transcript = types.SimpleNamespace(is_generated=False, fetch=lambda: snippets)
    return types.SimpleNamespace(find_transcript=lambda _languages: transcript)

library.YouTubeTranscriptApi.list = listed
"""


@pytest.fixture
def asked(host):
    """Gives the ids of the videos that the library was asked for."""
    run_in_host(host, f"exec({FAKE_LIBRARY!r}, {{}})")
    return lambda: run_in_host(host, "sys.modules['youtube_transcript_api'].asked")


async def test_a_pasted_video_is_read_once_and_cited(host, user, asked, set_up):
    video_id = f"{set_up:_<11}"
    chat = SavedChat(user, host.profile(set_up))
    for text in (f"When does it leave? https://www.youtube.com/watch?v={video_id}&t=5", "Are you sure?"):
        assert "The ferry leaves at nine." in (await chat.send(text)).chips[1]
    assert asked() == [video_id]


@pytest.mark.parametrize(
    ("start", "valves", "label", "is_asked"),
    [
        ("off", {}, "No readable text", True),
        ("ban", {}, "Access refused", True),
        ("slow", {"page_timeout_seconds": 5}, "Took too long", True),
        ("blocked", {"blocked_hosts": "youtu.be"}, "Not allowed", False),
        ("unasked", {"ask_first": True}, "Not allowed", False),
    ],
)
def test_a_video_fails_as_a_page_would(host, user, asked, start, valves, label, is_asked):
    assert label in ask(user, host.profile("filter", **valves), f"https://youtu.be/{start:_<11}")
    assert bool(asked()) == is_asked
