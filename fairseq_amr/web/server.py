"""The socket, and the HTTP server on it."""

import errno
import socket
from collections.abc import Mapping

import uvicorn

from fairseq_amr.errors import AmrError
from fairseq_amr.model import Model
from fairseq_amr.web.app import create_app
from fairseq_amr.web.guard import is_loopback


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


def create_server(models: Mapping[str, Model], local_name: str | None) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(models, local_name),
        log_level="warning",
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
