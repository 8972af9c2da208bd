"""A small web server on loopback, in a thread of its own."""

import asyncio
import socket
import ssl
import threading
from typing import Self

from aiohttp import web


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class LoopbackServer:
    def __init__(self, host: str = "127.0.0.1", tls: ssl.SSLContext | None = None) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._socket = socket.create_server((host, 0), family=family, backlog=1024)
        self._tls = tls
        self.port: int = self._socket.getsockname()[1]
        self.authority = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        self.url = f"{'https' if tls else 'http'}://{self.authority}"
        self.connections = 0

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        raise NotImplementedError

    def __enter__(self) -> Self:
        started = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(started)), daemon=True)
        self._thread.start()
        started.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stopped.set)
        self._thread.join()

    async def _serve(self, started: threading.Event) -> None:
        self._loop, self._stopped = asyncio.get_running_loop(), asyncio.Event()
        http = web.Server(self.handle, access_log=None, handler_cancellation=True)

        def accept() -> asyncio.Protocol:
            self.connections += 1
            return http()

        listener = await self._loop.create_server(accept, sock=self._socket, ssl=self._tls, backlog=1024)
        started.set()
        await self._stopped.wait()
        listener.close()
        http.pre_shutdown()
        await http.shutdown(0.01)
