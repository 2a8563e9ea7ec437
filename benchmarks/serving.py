"""Many clients at once against `fairseq-amr serve`: is each answer its own, and is memory flat?

Every request has a graph of its own. Its answer must be what the model says for that graph alone.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import product
from typing import NamedTuple

import fairseq_amr

AGENTS = ("boy", "girl", "king", "fox", "pilot", "doctor", "child", "man")
VERBS = ("see-01", "want-01", "find-01", "buy-01", "draw-01", "count-01")
THINGS = ("star", "flower", "block", "book", "tree", "house")
MEMORY_SAMPLES = 10


class Answer(NamedTuple):
    sentence: str | None
    failure: str | None
    seconds: float


def distinct_graphs(count: int) -> list[str]:
    """Each has its own number, so that an answer to another request would show."""
    chance = random.Random(1)
    frames = chance.choices(list(product(VERBS, AGENTS, THINGS)), k=count)
    return [
        f"(v / {verb} :ARG0 (a / {agent}) :ARG1 (t / {thing} :quant {number}))"
        for number, (verb, agent, thing) in enumerate(frames, 21)
    ]


@contextmanager
def server(model: str | None) -> Iterator[tuple[int, int]]:
    """Its process id and its port."""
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
            yield process.pid, int(found[1])
        finally:
            process.terminate()
        log.join()


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def ask(port: int, graph: str) -> Answer:
    start = time.perf_counter()
    body, headers = json.dumps({"graphs": [graph]}), {"Content-Type": "application/json"}
    sentence = failure = None
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
            connection.request("POST", "/generate", body, headers)
            response = connection.getresponse()
            if response.status == 200:
                (sentence,) = json.load(response)["sentences"]
            else:
                failure = f"status {response.status}: {response.read().decode()}"
    except (OSError, HTTPException) as error:
        failure = repr(error)
    return Answer(sentence, failure, time.perf_counter() - start)


def run_clients(model: str | None, graphs: Sequence[str], clients: int) -> list[Answer]:
    answers = []
    with server(model) as (pid, port), ThreadPoolExecutor(clients) as pool:
        print(f"requests  server's memory\n{0:8,}  {resident_megabytes(pid):.0f} MB")
        start = time.perf_counter()
        for answer in pool.map(lambda graph: ask(port, graph), graphs):
            answers.append(answer)
            if len(answers) % max(len(graphs) // MEMORY_SAMPLES, 1) == 0:
                print(f"{len(answers):8,}  {resident_megabytes(pid):.0f} MB", flush=True)
        rate = len(graphs) / (time.perf_counter() - start)
    waits = [answer.seconds for answer in answers]
    print(f"{clients} clients: {rate:.1f} requests a second")
    print(f"median wait {statistics.median(waits):.2f} s, longest {max(waits):.2f} s")
    return answers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="default: the built-in one")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--requests", type=int, default=2000)
    args = parser.parse_args()
    graphs = distinct_graphs(args.requests)
    answers = run_clients(args.model, graphs, args.clients)

    model = fairseq_amr.load(args.model)
    start = time.perf_counter()
    alone = [model.generate([graph])[0] for graph in graphs]
    rate = len(graphs) / (time.perf_counter() - start)
    print(f"one at a time, with no server: {rate:.1f} graphs a second")

    failed = sum(answer.failure is not None for answer in answers)
    wrong = [each for each in zip(graphs, answers, alone, strict=True) if each[1][0] != each[2]]
    for graph, answer, expected in wrong[:10]:
        print(f"{graph}\n  served: {answer.failure or answer.sentence}\n  alone:  {expected}")
    print(f"{failed} failed, {len(wrong) - failed} differ; {len(set(alone)):,} distinct sentences")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
