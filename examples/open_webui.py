"""Installs a light Open WebUI into `.work/`, and runs it on loopback without letting it call out."""

import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

from examples.loopback import free_port
from webpage_assistant.command.admin_api import AdminApi
from webpage_assistant.command.errors import CommandError

WORK = Path(__file__).parent.parent / ".work"
VERSION = os.getenv("OPEN_WEBUI_VERSION", "0.12.4")
ADMIN_EMAIL = "admin@example.com"
# Local speech, vision and embedding models: 6 GB that reading links does not need.
_LEFT_OUT = {
    *("accelerate", "einops", "faster-whisper", "opencv-python-headless", "pandas", "pyarrow", "rapidocr"),
    *("rapidocr-onnxruntime", "sentence-transformers", "sentencepiece", "transformers"),
}
_WANTED_EXTRAS = ("playwright", "psycopg2-binary")
_START_SECONDS = 180


@dataclass(frozen=True)
class RunningHost:
    url: str
    log: Path

    def sign_in(self, email: str, password: str) -> AdminApi:
        """The first account to sign up becomes the admin."""
        api = AdminApi(self.url, "")
        is_first = api.call("/api/config").get("onboarding")
        account = {"name": "Admin", "email": email, "password": password}
        api.token = api.call(f"/api/v1/auths/{'signup' if is_first else 'signin'}", account)["token"]
        hide_changelog(api)
        return api


def hide_changelog(api: AdminApi) -> None:
    api.call("/api/v1/users/user/settings/update", {"ui": {"showChangelog": False}})


def installed_host(version: str = VERSION) -> Path:
    folder = WORK / f"open-webui-{version}"
    if (folder / "installed").exists():
        return folder
    print(f"Installing Open WebUI {version} into {folder} (about 900 MB)…", flush=True)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    install = [*uv, "pip", "install", "--python", str(folder / "bin" / "python")]
    subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, str(folder)], check=True)
    subprocess.run([*install, "--no-deps", f"open-webui=={version}"], check=True)
    (package,) = distributions(name="open-webui", path=[str(next(folder.glob("lib/*/site-packages")))])
    wanted = set()
    for requirement in package.requires or []:
        name = re.split(r"[^\w-]", requirement)[0]
        if name in _WANTED_EXTRAS:
            wanted.add(requirement.partition(";")[0])
        elif name not in _LEFT_OUT and "extra ==" not in requirement:
            wanted.add(requirement)
    subprocess.run([*install, *wanted], check=True)
    (folder / "installed").touch()
    return folder


@contextmanager
def running_host(
    data: Path, settings: dict[str, str], *, version: str = VERSION, port: int | None = None
) -> Iterator[RunningHost]:
    command = [str(installed_host(version) / "bin" / "open-webui"), "serve", "--host", "127.0.0.1"]
    port = port or free_port()
    (data / "static").mkdir(parents=True, exist_ok=True)
    environment = os.environ | {
        "DATA_DIR": str(data),
        "STATIC_DIR": str(data / "static"),
        "WEBUI_SECRET_KEY": secrets.token_hex(32),
        "OFFLINE_MODE": "true",
        "ENABLE_OLLAMA_API": "false",
        "ENABLE_VERSION_UPDATE_CHECK": "false",
        "ENABLE_EVALUATION_ARENA_MODELS": "false",
        "ANONYMIZED_TELEMETRY": "false",
        "ENABLE_LOCAL_WEB_FETCH": "true",
        **settings,
    }
    host = RunningHost(f"http://127.0.0.1:{port}", data / f"open-webui-{port}.log")
    with (
        host.log.open("w") as log,
        subprocess.Popen(
            [*command, "--port", str(port)], env=environment, cwd=data, stdout=log, stderr=log
        ) as process,
    ):
        try:
            _wait_until_healthy(host, process)
            yield host
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


def stand_in_settings(url: str) -> dict[str, str]:
    """Makes the stand-in at `url` the host's model and its embedder."""
    return {
        "OPENAI_API_BASE_URL": f"{url}/v1",
        "OPENAI_API_KEY": "unused",
        "RAG_EMBEDDING_ENGINE": "openai",
        "RAG_EMBEDDING_MODEL": "stand-in",
        "RAG_OPENAI_API_BASE_URL": f"{url}/v1",
        "RAG_OPENAI_API_KEY": "unused",
    }


def _wait_until_healthy(host: RunningHost, process: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            AdminApi(host.url, "").call("/health")
        except CommandError:
            time.sleep(0.2)
        else:
            return
    raise CommandError(f"Open WebUI did not start. The end of {host.log}:\n{host.log.read_text()[-2000:]}")
