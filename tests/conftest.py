import os

import pytest
from hypothesis import settings

from tests.support.playwright_server import find_chromium, playwright_server
from tests.support.site import Site

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A developer's proxy must not carry the tests' traffic.
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    """A second server, which the plugin is never allowed to reach."""
    with Site() as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    if path := find_chromium():
        return path
    if os.getenv("REQUIRE_BROWSER"):
        pytest.fail("REQUIRE_BROWSER is set, and there is no Chromium on PATH")
    pytest.skip("browser tests need Chromium on PATH")


@pytest.fixture(scope="session")
def browser_server(chromium, tmp_path_factory):
    with playwright_server(tmp_path_factory.mktemp("browsers"), chromium) as server:
        yield server
