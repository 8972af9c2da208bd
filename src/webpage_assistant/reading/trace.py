"""The log line and the span of one read. Both carry host and path, never the query."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from yarl import URL

try:
    from opentelemetry.trace import get_tracer
except ImportError:
    _read_tracer = None
else:
    _read_tracer = get_tracer("webpage_assistant")

log = logging.getLogger("webpage_assistant")
_MAX_TRACED_REFUSALS = 20


@dataclass
class ReadTrace:
    host: str = ""
    path: str = ""
    outcome: str = "cancelled"
    detail: str = ""
    cached: bool = False
    rendered: bool = False
    redirects: int = 0
    bytes: int = 0
    milliseconds: int = 0
    refused: list[str] = field(default_factory=list)

    def note_address(self, url: URL) -> None:
        self.host, self.path = url.host_port_subcomponent or "", _traced_path(url)

    def note_refusal(self, url: URL, reason: str) -> None:
        """A request of a rendered page that was not made."""
        if len(self.refused) < _MAX_TRACED_REFUSALS:
            self.refused.append(f"{url.host_port_subcomponent}{_traced_path(url)} {reason}")


@contextmanager
def traced_read() -> Iterator[ReadTrace]:
    trace, started = ReadTrace(), time.monotonic()
    span = _read_tracer.start_span("webpage_assistant.read") if _read_tracer else None
    try:
        yield trace
    finally:
        trace.milliseconds = round((time.monotonic() - started) * 1000)
        fields = asdict(trace)
        log.info("web page read %s", json.dumps(fields))
        if span:
            span.set_attributes({f"webpage_assistant.{name}": value for name, value in fields.items()})
            span.end()


def _traced_path(url: URL) -> str:
    # What follows ";" is a query by another name, and often a session id.
    return url.raw_path.partition(";")[0][:200]
