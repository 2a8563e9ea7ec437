"""What every request passes before it reaches a route, and the headers of every response.

Any site that a user visits can send requests to their loopback address. A site that points its own
name here (DNS rebinding) is refused by the Host header. Otherwise a browser lets it post only the
content types of a form, so those are refused too.
"""

import ipaddress
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fairseq_amr.web.cutoff import Cutoff
from fairseq_amr.web.limits import MAX_BODY_BYTES
from fairseq_amr.web.schema import Refusal

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:]+))(?::[0-9]*)?")
_TOO_LARGE = f"the request is over the limit of {MAX_BODY_BYTES:,} bytes"


class Guard:
    """The Host header may name `local_name` or loopback. With None, it may name anything."""

    def __init__(self, app: ASGIApp, local_name: str | None, cutoff: Cutoff) -> None:
        self._app, self._local_name, self._cutoff = app, local_name, cutoff

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope, receive)
        try:
            self._check_host(request.headers.get("host", ""))
            if request.method == "POST":
                _check_body_headers(request.headers)
                receive = _with_body(await self._cutoff.wait(_bounded_body(request)), receive)
        except Refusal as refusal:
            return await refusal.reply()(scope, receive, send_with_headers)
        except ClientDisconnect:
            return None
        return await self._app(scope, receive, send_with_headers)

    def _check_host(self, header: str) -> None:
        if self._local_name is None:
            return
        found = _HOST.fullmatch(header.lower())
        name = (found[1] or found[2]) if found else ""
        if name not in ("localhost", self._local_name.lower()) and not is_loopback(name):
            allowed = "localhost, a loopback address or the server's --host-name"
            raise Refusal(403, f"the Host header must be {allowed}")


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def _check_body_headers(headers: Headers) -> None:
    length = headers.get("content-length", "")
    if length.isdecimal() and int(length) > MAX_BODY_BYTES:
        raise Refusal(413, _TOO_LARGE)
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(415, "send JSON, with the header Content-Type: application/json")


async def _bounded_body(request: Request) -> bytes:
    """A chunked body states no length, so it is counted as it comes."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise Refusal(413, _TOO_LARGE)
    return bytes(body)


def _with_body(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def read() -> Message:
        return unread.pop() if unread else await receive()

    return read
