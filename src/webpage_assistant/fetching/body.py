"""Streams a response's body, decompressed, whole and within the size limit."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, Iterator

import aiohttp

from webpage_assistant.catalogue.causes import Cause
from webpage_assistant.results import UnreadableError

MAX_PAGE_BYTES = 10 * 1024 * 1024
ACCEPTED_ENCODINGS = "gzip, deflate"
_INFLATE_STEP = 256 * 1024
_GZIP_MAGIC = b"\x1f\x8b"


class _Inflater:
    """aiohttp's own decompression passes a gzip stream that stops halfway as if it were whole."""

    def __init__(self, first_byte: int) -> None:
        # Some servers send "deflate" without the zlib wrapper.
        has_wrapper = first_byte == _GZIP_MAGIC[0] or first_byte & 0x0F == 8
        self._window = 32 + zlib.MAX_WBITS if has_wrapper else -zlib.MAX_WBITS
        self._stream = zlib.decompressobj(self._window)

    @property
    def is_complete(self) -> bool:
        return self._stream.eof

    def inflate(self, data: bytes) -> Iterator[bytes]:
        piece = b""
        while data or len(piece) == _INFLATE_STEP:
            if self._stream.eof:
                if not data.startswith(_GZIP_MAGIC[:1]):
                    return
                self._stream = zlib.decompressobj(self._window)
            try:
                piece = self._stream.decompress(data, _INFLATE_STEP)
            except zlib.error:
                raise UnreadableError(Cause.DAMAGED_COMPRESSION) from None
            data = self._stream.unused_data if self._stream.eof else self._stream.unconsumed_tail
            yield piece


async def body_pieces(response: aiohttp.ClientResponse) -> AsyncGenerator[bytes]:
    encoding = response.headers.get("Content-Encoding", "").strip().lower()
    if encoding in ("br", "zstd", "compress"):
        raise UnreadableError(Cause.UNOFFERED_COMPRESSION, encoding=encoding)
    inflater = None
    received = size = 0
    async for data in response.content.iter_any():
        if encoding in ("gzip", "x-gzip", "deflate") and not inflater:
            inflater = _Inflater(data[0])
        received += len(data)
        for piece in inflater.inflate(data) if inflater else (data,):
            size += len(piece)
            if max(size, received) > MAX_PAGE_BYTES:
                raise UnreadableError(Cause.TOO_MANY_BYTES, megabytes=MAX_PAGE_BYTES >> 20)
            yield piece
            # Inflating needs no network, so it would otherwise keep the loop to itself.
            await asyncio.sleep(0)
    if inflater and not inflater.is_complete:
        raise UnreadableError(Cause.CUT_SHORT)
