import pytest

from webpage_assistant import Network, Reader, Settings


@pytest.fixture
def read(site):
    """Reads one link with `site` allowed."""

    async def read_link(link, network=None, **valves):
        settings = Settings(**{"allowed_private_hosts": site.authority} | valves)
        async with Reader(settings, network=network or Network()) as reader:
            (result,) = await reader.read([link])
        return result

    return read_link
