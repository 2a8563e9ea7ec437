"""A model whose sentences are easy to foresee, and a real server on a thread."""

import socket
import threading
import time
from contextlib import contextmanager

import httpx

from fairseq_amr import Hypothesis
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.grounding.report import report_on
from fairseq_amr.web.schema import ErrorResponse
from fairseq_amr.web.server import create_server, listen, url_of

WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"


class Endless:
    """A search that only ends by being stopped."""

    def __init__(self):
        self.began, self.stopped = threading.Semaphore(0), threading.Semaphore(0)

    def __call__(self, *_, **__):
        self.began.release()
        try:
            while True:
                time.sleep(0.001)  # a step
                give_way()
        finally:
            self.stopped.release()

    generate_scored = __call__


class Reciter:
    """Says the labels in order, but for those that it omits. Each later hypothesis is shorter."""

    def __init__(self, omits=()):
        self.omits = omits
        self.calls = []
        self.may_search = threading.Event()
        self.may_search.set()

    def generate_scored(self, graphs, **options):
        graphs = list(graphs)
        self.calls.append((graphs, options))
        assert self.may_search.wait(60)
        count = options.get("paraphrases") or options.get("nbest", 1)
        return [self._recite(graph, count) for graph in graphs]

    def _recite(self, text, nbest):
        graph = single_entry(text, "graph").parse().graph
        words = [node.label.split("-0")[0] for node in graph.nodes]
        if "crash" in words:
            raise RuntimeError("cannot open /srv/models/private")
        if "refuse" in words:
            raise InputError("this model takes no such graph", "/srv/models/private")
        words = [word for word in words if word not in self.omits]
        sentences = [" ".join(words[rank:]) for rank in range(min(nbest, len(words)))]
        return [
            Hypothesis(sentence, -1.0 - rank, report=report_on(graph, sentence))
            for rank, sentence in enumerate(sentences)
        ]


@contextmanager
def serving(models, local_name="127.0.0.1", **options):
    with listen("127.0.0.1", 0) as listener:
        server = create_server(models, local_name, **options)
        thread = threading.Thread(target=server.run, args=[[listener]])
        url = url_of(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def client_of(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=60)


def connect(client, headers, body=b"", route="/generate"):
    """Send a request by hand, to leave it unfinished or to hang up."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=30)
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}{headers}\r\n\r\n".encode() + body)
    return connection


def error_of(response, status):
    assert response.status_code == status, response.text
    return ErrorResponse.model_validate(response.json()).error
