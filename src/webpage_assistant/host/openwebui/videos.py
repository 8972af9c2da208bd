"""The transcript of a YouTube video, as the host gets it for `#`."""

from yarl import URL

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.catalogue.instructions import TRANSCRIPT_HEADING
from webpage_assistant.host.openwebui.internals import is_video_link, transcript_loader
from webpage_assistant.results import Layout, Page, UnreadableError
from webpage_assistant.text.characters import strip_invisible
from webpage_assistant.threads import in_own_thread

# The errors of youtube-transcript-api, by name.
_REFUSALS = ("RequestBlocked", "IpBlocked", "AgeRestricted", "PoTokenRequired")


async def transcribe(url: URL) -> Page | None:
    """None for a link that is no video."""
    if not is_video_link(str(url)):
        return None
    loader = await transcript_loader(str(url))
    try:
        documents = await in_own_thread(loader.load)
    except Exception as error:
        if isinstance(error.__cause__, OSError):
            raise UnreadableError(Cause.NO_CONNECTION) from None
        is_refused = type(error.__cause__).__name__ in _REFUSALS
        raise UnreadableError(Cause.TRANSCRIPT_REFUSED if is_refused else Cause.NO_TRANSCRIPT) from None
    words = " ".join(strip_invisible(" ".join(document.page_content for document in documents)).split())
    if not words:
        raise UnreadableError(Cause.NO_TRANSCRIPT)
    return Page(
        str(url), f"YouTube {loader.video_id}", f"{TRANSCRIPT_HEADING}\n\n{words}", layout=Layout.LINES
    )
