import pytest

from examples.open_webui import running_host
from examples.stand_in import StandIn, quote_sources
from tests.support.host import SET_UPS, Workbench, three_back_ends
from tests.support.interface import interface


@pytest.fixture(scope="session")
def workbench(tmp_path_factory):
    with (
        StandIn() as model,
        running_host(tmp_path_factory.mktemp("host"), three_back_ends(model.url)) as host,
    ):
        workbench = Workbench(host, model)
        workbench.install_plugin_files()
        yield workbench


@pytest.fixture
def host(workbench, site):
    workbench.allowed = site.authority
    workbench.model.respond = workbench.model.respond_to_task = quote_sources
    workbench.model.prompts.clear()
    return workbench


@pytest.fixture
def user(host):
    """Not an admin."""
    return host.new_user()


@pytest.fixture(params=SET_UPS)
def set_up(request):
    return request.param


@pytest.fixture
async def tab(chromium, user):
    async with interface(chromium, user) as tab:
        yield tab
