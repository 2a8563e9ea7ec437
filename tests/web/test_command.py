import re
import signal
import socket
import subprocess
import sys

import httpx
from support.commands import BIN, DATA, ROOT, run

from fairseq_amr.web import served

from .serving import Reciter

GRAMMARS = DATA / "stored" / "grammar-v1"


def test_it_serves_on_loopback_until_interrupted():
    command = [BIN / "fairseq-amr", "serve", "--port", "0"]
    command += ["--model", GRAMMARS / "snrg", "--model", GRAMMARS / "ltag"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            url = re.match(r"serving snrg, ltag at (http://127\.0\.0\.1:[0-9]+/)", line)[1]
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                body = {"graphs": ["(s / sing-01 :ARG0 (n / nurse))"], "model": "ltag"}
                assert "nurse" in client.post("/generate", json=body).json()["sentences"][0]
                assert client.get("/", headers={"Host": "site.test"}).status_code == 403
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1] == ""
        finally:
            process.kill()


def test_with_no_model_it_serves_the_default(monkeypatch):
    default = Reciter()
    monkeypatch.setattr(served, "load", lambda *, device: default)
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
    result = run(sys.executable, script, "--model", GRAMMARS / "snrg", "--requests", 32)
    assert "0 failed, 0 differ; 32 distinct sentences" in result.stdout
