"""A loopback TCP relay whose connections can fail, as a phone's are."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, target_url):
        self.target_url = target_url
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        while self._writers:
            self._writers.pop().transport.abort()

    def go_silent(self):
        """Nothing more passes on the open connections, and neither end is told."""
        for writer in self._writers:
            writer.transport.pause_reading()

    async def _connect(self, from_client, to_client):
        port = urlsplit(self.target_url).port
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        self._writers += [to_client, to_server]
        await asyncio.gather(_copy(from_client, to_server), _copy(from_server, to_client))


async def _copy(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    writer.close()
