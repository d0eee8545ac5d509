"""A real SMTP server on loopback, which keeps what it is sent."""

import email
import email.policy

from aiosmtpd.controller import Controller

from wyps._services.stack.ports import LOOPBACK, free_port


class PostOffice:
    def __init__(self, **options):
        """`options` are aiosmtpd's."""
        self._options = options
        # By command, in place of the usual ones.
        self.replies = {}
        self._port = free_port(None)
        self.url = f"smtp://{LOOPBACK}:{self._port}"
        self._messages = []

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if "RCPT" in self.replies:
            return self.replies["RCPT"]
        if address.startswith("gone"):
            return "550 no such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if "DATA" in self.replies:
            return self.replies["DATA"]
        self.last_bytes = envelope.content
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self._messages.append((envelope.rcpt_tos, message))
        return "250 OK"

    async def handle_QUIT(self, server, session, envelope):  # noqa: N802
        return self.replies.get("QUIT", "221 Bye")

    def to(self, address):
        return [message for recipients, message in self._messages if address in recipients]

    def open(self):
        self._server = Controller(
            self, hostname=LOOPBACK, port=self._port, server_hostname="test", **self._options
        )
        self._server.start()

    def close(self):
        self._server.stop()

    def __enter__(self):
        self.open()
        return self

    def __exit__(self, *_):
        self.close()
