"""SIGTERM and SIGHUP end a command as Ctrl-C does."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from support.commands import BIN, DATA

COMMAND = BIN / "fairseq-amr"
GRAMMAR = DATA / "stored" / "grammar-v1" / "snrg"
ENTRY = "# ::snt The nurse sings.\n(s / sing-01 :ARG0 (n / nurse))\n\n"
either_signal = pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP], ids=str)


@contextmanager
def started(*command, hangup=signal.SIG_DFL):
    """Its standard error ends only when every process that it started has ended too."""
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, hangup),
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for(folder, pattern, process):
    deadline = time.monotonic() + 120
    while not any(path.stat().st_size for path in folder.glob(pattern)):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_stops_quietly(process, number):
    assert process.communicate(timeout=60)[1] == ""
    assert process.returncode == 128 + number


@either_signal
def test_generate_leaves_the_old_file_and_keeps_its_work(number, write, tmp_path):
    graphs, out = write("in.amr", ENTRY * 5000), write("out/sentences", "old")
    with started(COMMAND, "generate", graphs, "--model", GRAMMAR, "-o", out) as process:
        wait_for(out.parent, ".*/*.journal", process)
        process.send_signal(number)
        assert_stops_quietly(process, number)
    assert {each.suffix for each in out.parent.glob(".*/*")} == {".journal", ""}
    assert not list(out.parent.glob(".*/draft"))
    assert out.read_text() == "old"


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_prepare_leaves_no_workers(send, write, tmp_path):
    flags = ["--train", write("in.amr", ENTRY * 200_000), "--out", tmp_path / "out"]
    with started(COMMAND, "prepare", *flags, "--workers", "2") as process:
        wait_for(tmp_path, "out/.partial-*/new", process)
        send(process.pid, signal.SIGTERM)
        assert_stops_quietly(process, signal.SIGTERM)
    assert not list(tmp_path.glob("out/*"))


def test_the_commands_that_it_runs_end_and_a_second_signal_lets_it_clean_up():
    program = """
import os, signal, subprocess, sys
from fairseq_amr.cli import main, user_dir

def run(args):
    try:
        with subprocess.Popen(["sh", "-c", "sleep 600 & echo started >&2; wait"]) as child:
            child.wait()
    finally:
        signal.raise_signal(signal.SIGTERM)
        print("cleaned up", file=sys.stderr)

user_dir.run = run
sys.exit(main(["user-dir"]))
"""
    with started(sys.executable, "-c", program) as process:
        assert process.stderr.readline() == "started\n"
        process.terminate()
        assert process.communicate(timeout=60)[1] == "cleaned up\n"
    assert process.returncode == 143


def answers(process):
    url = re.search(r"http://\S+", process.stderr.readline())[0]
    return lambda: httpx.get(url, trust_env=False, timeout=60).status_code == 200


@either_signal
def test_serve_stops(number):
    with started(COMMAND, "serve", "--port", "0", "--model", GRAMMAR) as process:
        assert answers(process)()
        process.send_signal(number)
        assert_stops_quietly(process, number)


def test_an_ignored_hangup_stays_ignored():
    command = [COMMAND, "serve", "--port", "0", "--model", GRAMMAR]
    with started(*command, hangup=signal.SIG_IGN) as process:
        is_up = answers(process)
        assert is_up()
        process.send_signal(signal.SIGHUP)
        time.sleep(0.5)
        assert is_up()
        process.terminate()
        assert_stops_quietly(process, signal.SIGTERM)
