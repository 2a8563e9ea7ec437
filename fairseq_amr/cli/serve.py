"""Serve models over HTTP, with a page that shows what they do."""

import argparse
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from importlib.util import find_spec

from fairseq_amr.cli._common import DEVICE_HELP, VERIFY_HELP, report, whole_number
from fairseq_amr.cli._signals import Stopped
from fairseq_amr.errors import AmrError, needs_extra
from fairseq_amr.web.limits import TIMEOUT

_SECONDS_TO_STOP = 1.5
_DAY = 86_400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "a model folder, a fairseq checkpoint or a built-in name; repeat it to compare models"
    add("--model", action="append", default=[], metavar="M", help=about)
    port = whole_number(0, 65_535)
    add("--port", type=port, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    add("--host", default="127.0.0.1", metavar="H", help="default: 127.0.0.1, this machine only")
    about = "refuse a request whose Host header is not this name, localhost or a loopback address"
    add("--host-name", metavar="NAME", help=about)
    about = f"the most seconds that a request may take (default: {TIMEOUT})"
    add("--timeout", type=whole_number(1, _DAY), default=TIMEOUT, metavar="S", help=about)
    add("--verify", action=argparse.BooleanOptionalAction, help=VERIFY_HELP)
    add("--device", help=DEVICE_HELP)


def run(args: argparse.Namespace) -> int:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise AmrError(needs_extra("serving needs FastAPI and uvicorn", "serve"))
    from fairseq_amr.web.served import load_models
    from fairseq_amr.web.server import create_server, is_local, listen, url_of

    with listen(args.host, args.port) as listener:  # before the slow start of a model
        models = load_models(args.model, args.device, args.verify)
        local_name = args.host_name or (args.host if is_local(listener) else None)
        server = create_server(models, local_name, timeout=args.timeout, device=args.device)
        if not is_local(listener):
            report("warning: there is no password, so anyone who can reach this port can use it")
        report(f"serving {', '.join(models)} at {url_of(listener)} (Ctrl+C stops it)")
        _run_until_signal(
            lambda: server.run([listener]), lambda: setattr(server, "should_exit", True)
        )
    return 0


def _run_until_signal(serve: Callable[[], None], ask_to_end: Callable[[], None]) -> None:
    """Serve on another thread, which no signal interrupts, so that it can answer its clients."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a script's `&` has it ignored
    serving = []
    try:
        serving.append(ThreadPoolExecutor(1, "server").submit(serve))
        while not wait(serving, timeout=0.1).done:  # on Windows, Ctrl-C cannot end a wait
            pass
    except KeyboardInterrupt as interrupt:
        try:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            ask_to_end()
            wait(serving, timeout=_SECONDS_TO_STOP)
            sys.stderr.flush()
        finally:
            # An ordinary exit would wait for a download or a long step, and nothing needs saving.
            os._exit(128 + (interrupt.number if isinstance(interrupt, Stopped) else signal.SIGINT))
    serving[0].result()
