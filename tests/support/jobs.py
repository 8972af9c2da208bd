"""Jobs for worker processes, which import them by name."""

import os
import re
import time
from pathlib import Path


def spin(note):
    """Holds the interpreter for ever, after writing its process id to `note`."""
    Path(note).write_text(str(os.getpid()))
    re.match(r"(a+)+b", "a" * 99)


def wait_for(note):
    while not Path(note).exists():
        time.sleep(0.01)


def environment():
    return dict(os.environ)


def chatter():
    print("Not a reply", flush=True)
    return "a reply"


def swell():
    swell.kept = b"x" * 200_000_000
    return os.getpid()
