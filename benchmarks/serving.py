"""Measures `fairseq-amr serve` under load, and prints the table of docs/serving.md. Linux only.

Many clients send small graphs at once, and each answer must be what the model says for that graph
alone. Then one client sends small graphs during a large request. Last, Ctrl-C stops a busy server.
"""

import argparse
import json
import os
import select
import signal
import statistics
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path

from serving_bench.graphs import corpus_graphs, large_graph, small_graphs
from serving_bench.server import Answer, Server, started

import fairseq_amr

BIO, BIO_GRAPHS = "bio-amr/amr-release-test-bio.txt", 153
NODES, BEAM = 400, 75  # as much work as a request may ask for
PAUSE = 0.2  # seconds between one client's requests
Body = Mapping[str, object]


def row(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


def report_waits(when: str, answers: Sequence[Answer]) -> None:
    if failures := [each.failure for each in answers if each.failure]:
        raise SystemExit(f"a small request {when} failed: {failures[0]}")
    seconds = [each.seconds for each in answers]
    row(f"a small request {when}: median", f"{statistics.median(seconds):.2f} s")
    row(f"a small request {when}: longest of {len(seconds)}", f"{max(seconds):.2f} s")


def many_clients(server: Server, graphs: Sequence[str], clients: int) -> list[Answer]:
    answers: list[Answer] = []
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        for half in (graphs[: len(graphs) // 2], graphs[len(graphs) // 2 :]):
            answers += pool.map(server.ask, half)
            row(f"memory after {len(answers):,} small requests", f"{server.megabytes():.0f} MB")
    rate = len(graphs) / (time.perf_counter() - start)
    row(f"requests a second, from {clients} clients", f"{rate:.1f}")
    row("failed requests", f"{sum(bool(each.failure) for each in answers)} of {len(answers):,}")
    return answers


def is_answered(connection: HTTPConnection) -> bool:
    return bool(select.select([connection.sock], [], [], 0)[0])


def behind(server: Server, name: str, body: Body, graphs: Iterator[str], seconds: float) -> None:
    """Send small graphs until the large request is answered, or else hang up after so long."""
    with closing(server.send(body)) as large:
        end, answers = time.perf_counter() + seconds, list[Answer]()
        while not answers or (time.perf_counter() < end and not is_answered(large)):
            time.sleep(PAUSE)
            answers.append(server.ask(next(graphs)))
        if is_answered(large) and (response := large.getresponse()).status != 200:
            raise SystemExit(f"{name}: {response.read().decode()}")
    report_waits(f"behind {name}", answers)
    server.seconds_until_idle()


def hang_up(server: Server, body: Body, seconds: float) -> None:
    with closing(server.send(body)):
        time.sleep(seconds)
    row("from a hang-up until the server is idle", f"{server.seconds_until_idle():.2f} s")


def interrupt(server: Server, body: Body, seconds: float) -> None:
    clients = [server.send(body) for _ in range(2)]
    time.sleep(seconds)
    server.ask(small_graphs(1)[0])  # so that it has surely read both
    row("the most memory in the whole run", f"{server.megabytes('VmHWM'):.0f} MB")
    start = time.perf_counter()
    server.process.send_signal(signal.SIGINT)
    server.process.wait()
    row("from Ctrl-C until a busy server has exited", f"{time.perf_counter() - start:.2f} s")
    responses = [each.getresponse() for each in clients]
    told = sum(each.status == 503 and "error" in json.load(each) for each in responses)
    row("clients that got a JSON 503", f"{told} of {len(clients)}")


def differences(name: str | None, graphs: Sequence[str], answers: Sequence[Answer]) -> int:
    model = fairseq_amr.load(name)
    start = time.perf_counter()
    alone = [model.generate_scored([graph])[0][0].sentence for graph in graphs]
    rate = len(graphs) / (time.perf_counter() - start)
    row("graphs a second, one at a time with no server", f"{rate:.1f}")
    wrong = [each for each in zip(graphs, answers, alone, strict=True) if each[1][0] != each[2]]
    row("answers that differ from the model's own", str(len(wrong)))
    for graph, answer, expected in wrong[:10]:
        print(f"{graph}\n  served: {answer.failure or answer.sentence}\n  alone:  {expected}")
    return len(wrong)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", help="default: the built-in one")
    add("--clients", type=int, default=16)
    add("--requests", type=int, default=200)
    add("--graphs", type=Path, help=f"for the request of many graphs; default: $AMR_DATA/{BIO}")
    add("--seconds", type=float, default=15, help="the longest to watch each large request")
    args = parser.parse_args()
    path = args.graphs or Path(os.environ.get("AMR_DATA", ""), BIO)
    if not path.exists():
        parser.error(f"there is no {path}; set AMR_DATA, or name a file with --graphs")
    many, graphs = corpus_graphs(path, BIO_GRAPHS), small_graphs(args.requests)
    large = {"graphs": [large_graph(NODES)], "beam": BEAM}

    print("| measure | figure |\n|---|---|")
    with started(args.model) as server:
        answers = many_clients(server, graphs, args.clients)
        report_waits("on an idle server", list(map(server.ask, graphs[:10])))
        for name, body in (
            (f"{len(many)} {'graphs' if args.graphs else 'Bio graphs'}", {"graphs": many}),
            (f"one graph of {NODES} nodes at beam {BEAM}", large),
        ):
            behind(server, name, body, cycle(graphs), args.seconds)
        hang_up(server, large, args.seconds / 5)
        interrupt(server, large, args.seconds / 3)
    return int(bool(differences(args.model, graphs, answers)))


if __name__ == "__main__":
    sys.exit(main())
