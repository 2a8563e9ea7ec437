"""The socket, and the HTTP server on it."""

import errno
import socket
from collections.abc import Mapping

import uvicorn

from fairseq_amr.errors import AmrError
from fairseq_amr.model import Model
from fairseq_amr.web.app import create_app
from fairseq_amr.web.cutoff import Cutoff
from fairseq_amr.web.guard import is_loopback
from fairseq_amr.web.limits import TIMEOUT
from fairseq_amr.web.uploads import Uploads


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise AmrError(f"port {port} is in use; choose another with --port") from None
        raise AmrError(f"cannot listen on {host!r}, port {port}: {error}") from None
    # asyncio does not do this for a socket made so, and each reply would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_local(listener: socket.socket) -> bool:
    return is_loopback(listener.getsockname()[0])


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


class Server(uvicorn.Server):
    """When it stops, it refuses the requests that are under way, and does not wait for them."""

    def __init__(self, config: uvicorn.Config, cutoff: Cutoff, uploads: Uploads) -> None:
        super().__init__(config)
        self._cutoff, self._uploads = cutoff, uploads

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._cutoff.stop()
        self._uploads.close()
        await super().shutdown(sockets)


def create_server(
    models: Mapping[str, Model],
    local_name: str | None,
    *,
    timeout: float = TIMEOUT,
    device: str | None = None,
) -> Server:
    """`timeout` is the most seconds that a request may take, and `device` is the parser's."""
    cutoff, uploads = Cutoff(timeout), Uploads()
    config = uvicorn.Config(
        create_app(models, local_name, cutoff, uploads, device),
        log_level="warning",
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return Server(config, cutoff, uploads)
