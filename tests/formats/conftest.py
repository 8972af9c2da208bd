import pytest

from webpage_assistant import Network, Reader, Settings
from webpage_assistant.fetching.kinds import DocumentKind
from webpage_assistant.formats.bodies import Download
from webpage_assistant.formats.table import read_body


@pytest.fixture
def page_of():
    """Reads a body in this process, as a worker would."""

    def read(kind, body, url="https://example.org/docs/page", **particulars):
        data = body.encode() if isinstance(body, str) else body
        return read_body(Download(url, DocumentKind[kind], data, **particulars)).page

    return read


@pytest.fixture
def fetch(site):
    """Serves a body, and reads it as a link."""

    async def read(body, content_type, path="/file", headers=None, **valves):
        reader = Reader(Settings(allowed_private_hosts=site.authority, **valves), network=Network())
        return (await reader.read([site.serve(path, body, content_type=content_type, headers=headers)]))[0]

    return read
