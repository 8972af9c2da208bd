"""One worker process, as the server sees it. Its calls block, so it needs no particular event loop."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress

from webpage_assistant.reading.worker_loop import Reply, serve

# What Python needs to start, and where tiktoken keeps its vocabulary. No secret of the host is among them.
_INHERITED_VARIABLES = (
    *("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE"),
    *("LANG", "LC_ALL", "TMPDIR", "TEMP", "TIKTOKEN_CACHE_DIR", "DATA_GYM_CACHE_DIR"),
)
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# A pasted plugin has no files, so its worker is sent the modules' texts.
_START = """\
# Web Page Assistant worker
import importlib, pickle, sys
sys.path[:], sources, module = pickle.load(sys.stdin.buffer)
if sources:
    exec(sources["importer.py"])
    Bundle(sources).keep_for(sys)
importlib.import_module(module).serve()
"""


class WorkerLostError(Exception):
    pass


class WorkerProcess:
    """On Linux it ends with the thread that made it."""

    def __init__(self) -> None:
        self._is_killed = False
        inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=inherited | _ONE_THREAD,
        )

    @property
    def is_alive(self) -> bool:
        return not self._is_killed and self._process.poll() is None

    def load(self) -> None:
        self.exchange((sys.path, getattr(__spec__.loader, "sources", None), serve.__module__))

    def exchange(self, message: object) -> Reply:
        jobs, replies = self._process.stdin, self._process.stdout
        assert jobs and replies
        try:
            pickle.dump(message, jobs, pickle.HIGHEST_PROTOCOL)
            jobs.flush()
            reply: Reply = pickle.load(replies)
        except Exception as error:  # Whatever went wrong, the two are now out of step.
            raise WorkerLostError from error
        return reply

    def kill(self) -> None:
        """May be called from any thread."""
        self._is_killed = True
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass  # Leaving closes the pipes and waits.
