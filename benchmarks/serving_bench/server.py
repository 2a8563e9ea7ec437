"""A server in a process of its own, seen from outside. Its memory and load are read from /proc."""

import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import NamedTuple

_QUIET = 0.25  # seconds in which an idle server uses at most one tick of processor time


class Answer(NamedTuple):
    sentence: str | None
    failure: str | None
    seconds: float


@dataclass
class Server:
    process: subprocess.Popen[str]
    port: int

    def send(self, body: Mapping[str, object]) -> HTTPConnection:
        """Post to /generate, and do not wait for the answer."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=600)
        headers = {"Content-Type": "application/json"}
        connection.request("POST", "/generate", json.dumps(body), headers)
        return connection

    def ask(self, graph: str) -> Answer:
        start = time.perf_counter()
        sentence = failure = None
        try:
            with closing(self.send({"graphs": [graph]})) as connection:
                response = connection.getresponse()
                if response.status == 200:
                    (sentence,) = json.load(response)["sentences"]
                else:
                    failure = f"status {response.status}: {response.read().decode()}"
        except (OSError, HTTPException) as error:
            failure = repr(error)
        return Answer(sentence, failure, time.perf_counter() - start)

    def megabytes(self, field: str = "VmRSS") -> float:
        """Its resident memory, or with `VmHWM` the most that it has had."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*([0-9]+)", status)[0]) / 1024

    def seconds_until_idle(self) -> float:
        start = time.perf_counter()
        while True:
            seconds, before = time.perf_counter() - start, self._ticks()
            time.sleep(_QUIET)
            if self._ticks() - before <= 1:
                return seconds

    def _ticks(self) -> int:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])


@contextmanager
def started(model: str | None) -> Iterator[Server]:
    command = [sys.executable, "-m", "fairseq_amr", "serve", "--port", "0"]
    command += ["--model", model] if model else []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            for line in process.stderr:
                if found := re.search(r"http://127\.0\.0\.1:([0-9]+)", line):
                    break
                sys.stderr.write(line)
            else:
                raise SystemExit("the server did not start")
            log = threading.Thread(target=sys.stderr.writelines, args=[process.stderr])
            log.start()
            yield Server(process, int(found[1]))
        finally:
            process.terminate()
        log.join()
