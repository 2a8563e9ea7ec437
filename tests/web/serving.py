"""A model whose sentences are easy to foresee, and a real server on a thread."""

import threading
from contextlib import contextmanager

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import InputError
from fairseq_amr.grounding.report import report_on
from fairseq_amr.model import Hypothesis
from fairseq_amr.web.server import create_server, listen, url_of

WANT = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"


class Reciter:
    """Says the labels in order, but for those that it omits. Each later hypothesis is shorter."""

    def __init__(self, omits=()):
        self.omits = omits
        self.calls = []
        self.searching = threading.Lock()
        self.may_search = threading.Event()
        self.may_search.set()

    def generate_scored(self, graphs, **options):
        graphs = list(graphs)
        assert self.searching.acquire(blocking=False), "two searches at once"
        try:
            self.calls.append((graphs, options))
            assert self.may_search.wait(60)
            return [self._recite(graph, options.get("nbest", 1)) for graph in graphs]
        finally:
            self.searching.release()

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
def serving(models, local_name="127.0.0.1"):
    with listen("127.0.0.1", 0) as listener:
        server = create_server(models, local_name)
        thread = threading.Thread(target=server.run, args=[[listener]])
        url = url_of(listener)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
