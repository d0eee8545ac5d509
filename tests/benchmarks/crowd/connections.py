"""As little HTTP/1.1 as a browser needs, since the players share their cores with the server."""

import asyncio
import json
import zlib
from typing import NamedTuple

# A browser's limit for one host.
MOST_CONNECTIONS = 6


class Answer(NamedTuple):
    """`status` is 0 if none came."""

    status: int
    body: bytes


class _Exchanges(asyncio.Protocol):
    def __init__(self):
        self.is_open, self.answer, self.received = True, None, b""

    def connection_made(self, transport):
        self.transport = transport

    async def ask(self, request):
        self.answer, self.received = asyncio.get_running_loop().create_future(), b""
        self.transport.write(request)
        try:
            return await self.answer
        except asyncio.CancelledError:
            # The page was left.
            self.transport.close()
            raise

    def data_received(self, data):
        self.received += data
        head, is_whole, body = self.received.partition(b"\r\n\r\n")
        if is_whole and len(body) >= int(
            head.partition(b"Content-Length: ")[2].split(b"\r")[0] or 0
        ):
            body = zlib.decompress(body, 31) if b"Content-Encoding: gzip" in head else body
            if not self.answer.done():
                self.answer.set_result(Answer(int(head[9:12]), body))

    def connection_lost(self, error):
        self.is_open = False
        if self.answer and not self.answer.done():
            self.answer.set_result(Answer(0, b""))


class _Events(asyncio.Protocol):
    def __init__(self, request, on_event, on_error):
        self.request, self.on_event, self.on_error = request, on_event, on_error
        self.transport, self.status, self.is_closed = None, None, False
        self.received = self.text = b""

    def connection_made(self, transport):
        self.transport = transport
        if self.is_closed:
            transport.close()
        else:
            transport.write(self.request)

    def data_received(self, data):
        self.received += data
        if self.status is None:
            if b"\r\n\r\n" not in self.received:
                return
            self.status = int(self.received[9:12])
            self.received = self.received.partition(b"\r\n\r\n")[2]
        if self.status != 200:
            self.transport.close()
            return
        while (line_end := self.received.find(b"\r\n")) > 0:
            end = line_end + 2 + int(self.received[:line_end], 16)
            if len(self.received) < end + 2:
                break
            self.text += self.received[line_end + 2 : end]
            self.received = self.received[end + 2 :]
        *events, self.text = self.text.split(b"\n\n")
        for event in events:
            first, _, data = event.partition(b"\ndata: ")
            if data and not self.is_closed:
                name = first[7:].decode() if first.startswith(b"event: ") else "message"
                self.on_event(name, json.loads(data))

    def connection_lost(self, error):
        if not self.is_closed:
            self.on_error(self.status if self.status not in (None, 200) else 0)

    def close(self):
        self.is_closed = True
        if self.transport:
            self.transport.close()


class Connections:
    """One browser's, to a port on this machine."""

    def __init__(self, port, cookies):
        self._port, self._idle = port, []
        self._places = asyncio.Semaphore(MOST_CONNECTIONS)
        cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
        self._headers = f"Host: 127.0.0.1:{port}\r\nAccept-Encoding: gzip\r\nCookie: {cookie}\r\n"
        self._proof = f"X-CSRF-Token: {cookies['wyps_csrf']}\r\n"

    def _request(self, method, path, accept, body=""):
        posting = f"{self._proof}Content-Length: {len(body)}\r\n" if method == "POST" else ""
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}Accept: {accept}\r\n{posting}"
        return f"{head}\r\n{body}".encode()

    def _connect(self, protocol):
        return asyncio.get_running_loop().create_connection(protocol, "127.0.0.1", self._port)

    async def send(self, method, path, accept="*/*", body=""):
        request = self._request(method, path, accept, body)
        async with self._places:
            while self._idle:
                # The server may be closing one that was idle. A browser then tries another.
                connection = self._idle.pop()
                if connection.is_open and (answer := await connection.ask(request)).status:
                    break
            else:
                try:
                    _, connection = await self._connect(_Exchanges)
                except OSError:
                    return Answer(0, b"")
                answer = await connection.ask(request)
            self._idle.append(connection)
            return answer

    def listen(self, path, on_event, on_error):
        """An event stream, which has a `close`. As in a browser, it uses up an idle connection."""
        events = _Events(self._request("GET", path, "text/event-stream"), on_event, on_error)

        def on_connected(connecting):
            if not connecting.cancelled() and connecting.exception():
                on_error(0)

        self._idle = [connection for connection in self._idle if connection.is_open]
        if self._idle:
            transport = self._idle.pop().transport
            transport.set_protocol(events)
            events.connection_made(transport)
        else:
            events.connecting = asyncio.ensure_future(self._connect(lambda: events))
            events.connecting.add_done_callback(on_connected)
        return events

    def close(self):
        while self._idle:
            self._idle.pop().transport.close()
