"""Streams a response's body, decompressed, whole and within the size limit."""

import asyncio
import re
import zlib
from collections.abc import AsyncGenerator, Callable, Iterator

import aiohttp

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.fetching.kinds import SNIFFED_BYTES, Labels
from webpage_assistant.fetching.slots import LARGE_BODY_BYTES
from webpage_assistant.results import UnreadableError

MAX_PAGE_BYTES = 10 * 1024 * 1024
MAX_PDF_BYTES = 50 * 1024 * 1024
ACCEPTED_ENCODINGS = "gzip, deflate"
_INFLATE_STEP = 256 * 1024
_REST_SECONDS = 0.005
_MAX_LAYERS = 3
_FILE_NAME = re.compile(r'filename\*?\s*=\s*"?([^";]*)')
_GZIP_MAGIC = b"\x1f\x8b"


class _Inflater:
    """aiohttp's own decompression passes a gzip stream that stops halfway as if it were whole."""

    def __init__(self) -> None:
        self.received = 0
        self._window = 32 + zlib.MAX_WBITS
        self._stream = zlib.decompressobj(self._window)

    @property
    def is_complete(self) -> bool:
        return self._stream.eof or not self.received

    def inflate(self, data: bytes) -> Iterator[bytes]:
        # Some servers send "deflate" without the zlib wrapper.
        if not self.received and data[0] != _GZIP_MAGIC[0] and data[0] & 0x0F != 8:
            self._window = -zlib.MAX_WBITS
            self._stream = zlib.decompressobj(self._window)
        self.received += len(data)
        piece = b""
        while data or len(piece) == _INFLATE_STEP:
            if self._stream.eof:
                if not data.startswith(_GZIP_MAGIC[:1]):
                    yield b""  # What trails the stream still counts against the limit.
                    return
                self._stream = zlib.decompressobj(self._window)
            try:
                piece = self._stream.decompress(data, _INFLATE_STEP)
            except zlib.error:
                raise UnreadableError(Cause.DAMAGED_COMPRESSION) from None
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            yield piece


def labels_of(response: aiohttp.ClientResponse) -> Labels:
    headers = response.headers
    disposition = headers.get("Content-Disposition", "").lower()
    named = _FILE_NAME.search(disposition[:2000])
    _, dot, suffix = (named[1] if named else response.url.name.lower()).rpartition(".")
    return Labels(
        content_type=headers.get("Content-Type", "").partition(";")[0].strip().lower(),
        suffix=suffix.strip() if dot else "",
        is_attachment=disposition.startswith("attachment"),
        forbids_sniffing="nosniff" in headers.get("X-Content-Type-Options", "").lower(),
    )


async def body_pieces(
    response: aiohttp.ClientResponse, limit_for: Callable[[bytes], int]
) -> AsyncGenerator[bytes]:
    """`limit_for` is given the body's first bytes. It says how many may follow, or raises."""
    inflaters = _inflaters_for(response)
    start, limit, size, announced = b"", MAX_PAGE_BYTES, 0, 0
    async for data in response.content.iter_any():
        for piece in _inflated(data, inflaters):
            size += len(piece)
            if len(start) < SNIFFED_BYTES and len(start := start + piece[:SNIFFED_BYTES]) >= SNIFFED_BYTES:
                limit, announced = limit_for(start), response.content_length or 0
            if max([size, announced, *(inflater.received for inflater in inflaters)]) > limit:
                raise UnreadableError(Cause.TOO_MANY_BYTES, megabytes=limit >> 20)
            yield piece
            # Inflating needs no network, so it would otherwise keep the loop to itself.
            is_flood = inflaters and len(piece) == _INFLATE_STEP and size > LARGE_BODY_BYTES
            await asyncio.sleep(_REST_SECONDS if is_flood else 0)
    if not all(inflater.is_complete for inflater in inflaters):
        raise UnreadableError(Cause.CUT_SHORT)


def _inflaters_for(response: aiohttp.ClientResponse) -> list[_Inflater]:
    """One for each time that the body was compressed, as by a server and then by its proxy."""
    encodings = " ".join(response.headers.getall("Content-Encoding", ())).lower().replace(",", " ").split()
    for encoding in encodings:
        if encoding in ("br", "zstd", "compress"):
            raise UnreadableError(Cause.UNOFFERED_COMPRESSION, encoding=encoding)
    layers = sum(encoding in ("gzip", "x-gzip", "deflate") for encoding in encodings)
    if layers > _MAX_LAYERS:
        raise UnreadableError(Cause.DAMAGED_COMPRESSION)
    return [_Inflater() for _ in range(layers)]


def _inflated(data: bytes, inflaters: list[_Inflater]) -> Iterator[bytes]:
    if not inflaters or not data:
        yield data
        return
    for piece in inflaters[0].inflate(data):
        yield from _inflated(piece, inflaters[1:])
