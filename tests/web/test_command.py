import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from support.commands import BIN, DATA, ROOT, run

from fairseq_amr.web import served

from .serving import WANT, Reciter, client_of, connect

GRAMMARS = DATA / "stored" / "grammar-v1"


def test_it_serves_on_loopback_until_interrupted():
    command = [BIN / "fairseq-amr", "serve", "--port", "0", "--host-name", "amr.test"]
    command += ["--model", GRAMMARS / "snrg", "--model", GRAMMARS / "ltag"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            url = re.match(r"serving snrg, ltag at (http://127\.0\.0\.1:[0-9]+/)", line)[1]
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                body = {"graphs": ["(s / sing-01 :ARG0 (n / nurse))"], "model": "ltag"}
                assert "nurse" in client.post("/generate", json=body).json()["sentences"][0]
                assert client.get("/", headers={"Host": "site.test"}).status_code == 403
                assert client.get("/", headers={"Host": "amr.test"}).status_code == 200
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1] == ""
        finally:
            process.kill()


STUCK = """
import sys, threading
from fairseq_amr.cli import main
from fairseq_amr.web import served

class Stuck:
    def generate_scored(self, graphs, **options):
        print("searching", flush=True)
        threading.Event().wait()  # a step that never ends, so nothing can stop the search

served.load_models = lambda *_: {"stuck": Stuck()}
sys.exit(main(["serve", "--port", "0"]))
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=str)
def test_a_busy_server_stops_quietly_and_tells_its_clients(number, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", STUCK], **pipes) as process, ExitStack() as stack:
        stack.callback(process.kill)
        client = stack.enter_context(client_of(re.search(r"http\S+", process.stderr.readline())[0]))
        client.post("/_page/upload", json={"name": "a.amr", "piece": "KGEgLyBhKQ=="})
        assert list(tmp_path.glob("*/*"))
        body = json.dumps({"graphs": [WANT]}).encode()
        waiting = [  # one has sent half of its request, two are searched, and one is queued
            stack.enter_context(connect(client, f"Content-Length: {len(body)}", sent))
            for sent in (body[:5], body, body, body)
        ]
        assert process.stdout.readline().startswith("searching")
        assert client.get("/health").status_code == 200  # so it has read all four
        process.send_signal(number)
        for connection in waiting:
            head, _, reply = connection.makefile("rb").read().partition(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 503")
            assert json.loads(reply)["error"]["cause"] == "the server is stopping"
            process.send_signal(signal.SIGINT)  # an impatient user
        assert process.communicate(timeout=60)[1] == ""
        assert process.returncode == 128 + number
        assert not list(tmp_path.iterdir())


def test_with_no_model_it_serves_the_default(monkeypatch):
    default = Reciter()
    monkeypatch.setattr(served, "load", lambda *, device, verify: default)
    assert served.load_models([], None) == {"default": default}


def test_a_busy_port_is_reported_before_any_model_loads(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--port", port, "--model", "no/such/model", status=1)
    assert result.err == f"error: port {port} is in use; choose another with --port\n"


def test_a_missing_model_is_reported(cli):
    assert "no/such/model" in cli("serve", "--port", 0, "--model", "no/such/model", status=1).err


def test_without_the_extra_it_says_what_to_install():
    program = (
        "import sys; sys.modules.update(fastapi=None, starlette=None, uvicorn=None)\n"
        "from fairseq_amr.cli import main; sys.exit(main(['serve']))"
    )
    assert 'pip install ".[serve]"' in run(sys.executable, "-c", program, status=1).stderr


def test_the_benchmark_runs():
    script = ROOT / "benchmarks" / "serving.py"
    options = ["--model", GRAMMARS / "snrg", "--requests", 32, "--seconds", 0.1]
    result = run(sys.executable, script, *options, "--graphs", GRAMMARS / "test.amr")
    assert "| failed requests | 0 of 32 |" in result.stdout
    assert "| answers that differ from the model's own | 0 |" in result.stdout
    assert "| clients that got a JSON 503 | 2 of 2 |" in result.stdout
