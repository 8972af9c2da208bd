"""A web site whose pages each test sets up."""

import asyncio
from dataclasses import dataclass
from typing import ClassVar

from aiohttp import web

from examples.loopback import LoopbackServer


@dataclass(frozen=True)
class Hit:
    target: str
    headers: dict


def article(title, fact="", body=""):
    """A page with furniture around a few paragraphs."""
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body>"
        "<nav><a href='/'>Home</a> <a href='/shop'>FURNITURE</a></nav>"
        f"<main><h1>{title}</h1><p>{fact or f'This is what there is to know about {title}.'}</p>{body}"
        "<p>The harbour office keeps these notes up to date, and checks them at the start of each season.</p>"
        "</main><footer>FURNITURE, all rights reserved</footer></body></html>"
    )


def long_article(title="Handbook", sections=60, fact="The lighthouse keeper is called Wilhelmina."):
    """About 1,000 characters a section, with `fact` under the last heading."""
    filler = "Ropes, sails and rigging are inspected by the crew before every departure from the pier. " * 10
    body = "".join(f"<h2 id='s{n}'>Chapter {n}</h2><p>Marker{n}x. {filler}</p>" for n in range(sections))
    return article(title, body=f"{body}<h2>Staff</h2><p>{fact}</p>")


class Site(LoopbackServer):
    _used_ports: ClassVar[set] = set()

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        # The host outlives each test, and would answer an earlier site's address from its cache.
        while self.port in self._used_ports:
            self._socket.close()
            super().__init__(*arguments, **options)
        self._used_ports.add(self.port)
        self.handlers = {}
        self.hits = []

    def serve(self, path, body="", *, status=200, content_type="text/html", headers=None, delay=0):
        """Returns the page's address."""
        data = body.encode() if isinstance(body, str) else body

        async def respond(_request):
            await asyncio.sleep(delay)
            return web.Response(
                body=data, status=status, headers={"Content-Type": content_type} | (headers or {})
            )

        return self.route(path, respond)

    def redirect(self, path, location, status=302):
        return self.serve(path, status=status, headers={"Location": location})

    def raw(self, path, data, *, hang=False):
        """Sends these bytes as the whole answer, then closes the connection or keeps it open."""

        async def respond(request):
            request.transport.write(data)
            await asyncio.sleep(3600 if hang else 0)
            request.transport.close()
            return web.Response()

        return self.route(path, respond)

    def route(self, path, handler):
        self.handlers[path] = handler
        return self.url + path

    @property
    def targets(self):
        return [hit.target for hit in self.hits]

    @property
    def plugin_targets(self):
        """What the plugin asked for, as opposed to the host's own loader."""
        return [hit.target for hit in self.hits if "WebPageAssistant" in hit.headers.get("User-Agent", "")]

    async def handle(self, request):
        self.hits.append(Hit(request.raw_path, dict(request.headers)))
        if request.path not in self.handlers:
            return web.Response(status=404, text=article("Not here", "ERRORPAGE"), content_type="text/html")
        return await self.handlers[request.path](request)


async def eventually(condition, seconds=30):
    """Waits for something that another thread or process is about to do."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value
