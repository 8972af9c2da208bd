"""Installs Ollama and a small model into `.work/`, and runs them on loopback with Ollama's default settings.

`python -m examples.ollama [135M|360M|1.7B]` serves one until it is interrupted.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from examples.loopback import free_port

WORK = Path(__file__).parent.parent / ".work" / "ollama"
SMALLEST = "135M"
# SmolLM2, by Hugging Face, Apache 2.0.
_MODEL_ADDRESS = "https://huggingface.co/HuggingFaceTB/SmolLM2-{size}-Instruct/resolve/main/{name}"
_MODEL_FILES = (
    *("config.json", "generation_config.json", "model.safetensors"),
    *("special_tokens_map.json", "tokenizer.json", "tokenizer_config.json"),
)
# ChatML. Ollama refuses a request with tools unless the template shows them.
_MODELFILE = '''FROM .
TEMPLATE """{{- if .Tools }}<|im_start|>system
You may call these tools: {{ .Tools }}<|im_end|>
{{ end }}{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop "<|im_end|>"
'''
_START_SECONDS = 60


@dataclass(frozen=True)
class RunningOllama:
    url: str
    log: Path
    model: str


def installed_ollama() -> str:
    """The one on the PATH, or else conda-forge's."""
    program = WORK / "program"
    if found := shutil.which("ollama") or shutil.which("ollama", path=program / "bin"):
        return found
    if not shutil.which("micromamba"):
        raise SystemExit(
            "Put `ollama` on the PATH, or `micromamba`, which then installs it from conda-forge."
        )
    print(f"Installing Ollama into {program}…", flush=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(program.resolve())]
    subprocess.run([*create, "--channel", "conda-forge", "ollama=*=cpu*"], check=True)
    return str(program / "bin" / "ollama")


@contextmanager
def running_ollama(data: Path, size: str = SMALLEST) -> Iterator[RunningOllama]:
    program, address = installed_ollama(), f"127.0.0.1:{free_port()}"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OLLAMA_")}
    environment |= {
        "HOME": str(data),
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(WORK / "models"),
        "OLLAMA_NO_CLOUD": "1",
        # The log then has the length of each prompt.
        "OLLAMA_DEBUG": "1",
    }

    def run(*arguments: str, folder: str | None = None) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [program, *arguments], env=environment, cwd=folder, capture_output=True, text=True
        )

    ollama = RunningOllama(f"http://{address}", data / "ollama.log", f"smollm2:{size.lower()}")
    with (
        ollama.log.open("w") as log,
        subprocess.Popen([program, "serve"], env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while run("list").returncode:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"Ollama did not start:\n{ollama.log.read_text()[-2000:]}")
                time.sleep(0.2)
            if run("show", ollama.model).returncode:
                with tempfile.TemporaryDirectory(dir=WORK) as folder:
                    _download_model(size, Path(folder))
                    created = run("create", "--quantize", "q8_0", ollama.model, folder=folder)
                if created.returncode:
                    raise SystemExit(f"Ollama could not import the model:\n{created.stderr[-2000:]}")
            yield ollama
        finally:
            process.terminate()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()


def _download_model(size: str, folder: Path) -> None:
    print(f"Downloading SmolLM2-{size}-Instruct…", flush=True)
    for name in _MODEL_FILES:
        urllib.request.urlretrieve(_MODEL_ADDRESS.format(size=size, name=name), folder / name)
    (folder / "Modelfile").write_text(_MODELFILE)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as home,
        running_ollama(Path(home), *sys.argv[1:2]) as running,
        suppress(KeyboardInterrupt),
    ):
        print(f"{running.model} is at {running.url}, and logs to {running.log}", flush=True)
        while True:
            time.sleep(3600)
