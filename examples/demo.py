"""`make demo`: a real Open WebUI with the plugins, a sample site, and one question asked through it."""

import os
import secrets
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from examples.loopback import LoopbackServer
from examples.open_webui import ADMIN_EMAIL, WORK, installed_host, running_host, stand_in_settings
from examples.stand_in import StandIn
from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.errors import CommandError
from webpage_assistant.command.install import install
from webpage_assistant.host.valves.plugins import PIPE_ID

SAMPLE_PAGES = {f"/{path.stem}": path.read_text() for path in (Path(__file__).parent / "site").glob("*.html")}


class SampleSite(LoopbackServer):
    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path not in SAMPLE_PAGES:
            return web.Response(status=404, text="Not Found")
        return web.Response(text=SAMPLE_PAGES[request.path], content_type="text/html")

    @property
    def question(self) -> str:
        links = " ".join(f"{self.url}/{name}" for name in ("ferry", "fares", "winter-timetable"))
        return f"How long does the crossing take, and what does a bicycle cost? {links}"


def model_settings(stand_in: StandIn) -> dict[str, str]:
    settings = stand_in_settings(stand_in.url)
    if os.getenv("OPENAI_API_BASE_URL"):
        return settings | {
            name: os.getenv(name, "unused") for name in ("OPENAI_API_BASE_URL", "OPENAI_API_KEY")
        }
    if os.getenv("OLLAMA_BASE_URL"):
        return settings | {"ENABLE_OLLAMA_API": "true", "ENABLE_OPENAI_API": "false"}
    print("Without OPENAI_API_BASE_URL or OLLAMA_BASE_URL, a stand-in answers. It is no language model.")
    return settings


def set_up(api: AdminApi, site: SampleSite) -> None:
    models = [model["id"] for model in api.call("/api/models")["data"] if "embed" not in model["id"]]
    if not models:
        raise CommandError("the model server lists no models; check its address and OPENAI_API_KEY")
    model = os.getenv("MODEL") or models[0]
    install(api, model)
    api.call(
        f"/api/v1/functions/id/{PIPE_ID}/valves/update",
        {"model": model, "allowed_private_hosts": site.authority},
    )


def ask(api: AdminApi, question: str) -> None:
    print(f"\n> {question}\n", flush=True)
    messages = [{"role": "user", "content": question}]
    answer = api.call(
        "/api/chat/completions", {"model": "article-summariser", "messages": messages, "stream": False}
    )
    if "error" in answer:
        raise CommandError(f"the model failed: {answer['error']['detail']}")
    print(answer["choices"][0]["message"]["content"], end="\n\n")
    for number, source in enumerate(answer["sources"], 1):
        print(f"[{number}] {source['source']['name']}  {source['source']['url']}")


def main(*, once: bool) -> None:
    installed_host()
    password = secrets.token_urlsafe(9)
    with (
        tempfile.TemporaryDirectory(dir=WORK, prefix="demo-") as data,
        StandIn() as stand_in,
        SampleSite() as site,
    ):
        settings = model_settings(stand_in) | {"DEFAULT_MODELS": "article-summariser"}
        print("Starting Open WebUI…", flush=True)
        with running_host(Path(data), settings) as host:
            api = host.sign_in(ADMIN_EMAIL, password)
            set_up(api, site)
            ask(api, site.question)
            if not once:
                print(
                    f"\nOpen {host.url} and sign in as {ADMIN_EMAIL} with the password {password}\n"
                    "Send the question above, or your own links, then click a citation chip. Ctrl-C stops.",
                    flush=True,
                )
                signal.pause()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            main(once="--once" in sys.argv)
    except CommandError as error:
        sys.exit(f"demo: {error}")
