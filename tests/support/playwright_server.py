"""A Playwright server on loopback that launches the Chromium found on PATH."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from examples.loopback import free_port

QUIET_FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def playwright_server(folder, chromium):
    """Gives the server's address and its process."""
    environment = os.environ | {"PLAYWRIGHT_BROWSERS_PATH": str(folder)}
    # The server only launches Playwright's own download, so a script that runs our Chromium takes its place.
    probe = "from playwright.sync_api import sync_playwright as s\nwith s() as p: p.chromium.launch()"
    complaint = subprocess.run(
        [sys.executable, "-c", probe], env=environment, capture_output=True, text=True
    ).stderr
    expected = Path(complaint.partition("Executable doesn't exist at ")[2].splitlines()[0])
    expected.parent.mkdir(parents=True)
    expected.write_text(f'#!/bin/sh\nexec {shlex.join([chromium, *QUIET_FLAGS])} "$@"\n')
    expected.chmod(0o755)

    port = free_port()
    command = [sys.executable, "-m", "playwright", "run-server", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, start_new_session=True) as server:
        try:
            server.stdout.readline()
            yield f"ws://127.0.0.1:{port}/", server
        finally:
            os.killpg(server.pid, signal.SIGKILL)
