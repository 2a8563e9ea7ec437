"""Serve models over HTTP, with a page that shows what they do."""

import argparse
from importlib.util import find_spec

from fairseq_amr.cli._common import DEVICE_HELP, report, whole_number
from fairseq_amr.cli._signals import deferred
from fairseq_amr.errors import AmrError, needs_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "a model folder, a fairseq checkpoint or a built-in name; repeat it to compare models"
    add("--model", action="append", default=[], metavar="M", help=about)
    port = whole_number(0, 65_535)
    add("--port", type=port, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    add("--host", default="127.0.0.1", metavar="H", help="default: 127.0.0.1, this machine only")
    add("--device", help=DEVICE_HELP)


def run(args: argparse.Namespace) -> int:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise AmrError(needs_extra("serving needs FastAPI and uvicorn", "serve"))
    from fairseq_amr.web.served import load_models
    from fairseq_amr.web.server import create_server, is_local, listen, url_of

    with listen(args.host, args.port) as listener:  # before the slow start of a model
        models = load_models(args.model, args.device)
        server = create_server(models, args.host if is_local(listener) else None)
        if not is_local(listener):
            report("warning: there is no password, so anyone who can reach this port can use it")
        report(f"serving {', '.join(models)} at {url_of(listener)} (Ctrl+C stops it)")
        with deferred(lambda: setattr(server, "should_exit", True)):
            server.run([listener])
    return 0
