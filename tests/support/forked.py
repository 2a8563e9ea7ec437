"""Runs a stock fairseq command in a fork of a process that has imported fairseq, and no plugin.

That saves the seconds of imports that each would start with.
"""

import logging
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

COMMANDS = ("fairseq-preprocess", "fairseq-train", "fairseq-generate", "fairseq-interactive")

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["fairseq", "torch._dynamo"])


def run_forked(command, stdin, environment, timeout):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        for path, text in zip(streams, (stdin, "", ""), strict=True):
            path.write_text(text, encoding="utf-8")
        process = _CONTEXT.Process(target=_main, args=(command, streams, environment))
        process.start()
        process.join(timeout)
        process.kill()
        output = [path.read_text(encoding="utf-8") for path in streams[1:]]
        return subprocess.CompletedProcess(command, process.exitcode, *output)


def _main(command, streams, environment):
    assert "fairseq_amr" not in sys.modules
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_RDWR), number)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    os.environ.update(environment)
    multiprocessing.set_start_method("fork", force=True)  # as in a new process
    if command[0] == "fairseq-train":  # it sets up logging before it imports fairseq
        logging.root.handlers.clear()
    sys.argv = command
    runpy.run_path(str(Path(sys.executable).with_name(command[0])), run_name="__main__")
