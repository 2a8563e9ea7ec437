"""Stand-ins for the parser and for the check of relations, which both need a download."""

from dataclasses import replace

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.grounding.report import RELATIONS, WORDS, Doubt, report_on
from fairseq_amr.web.schema import EXAMPLE_SENTENCE


def parse_two_words(sentences, **_):
    """Reads "Cats sleep." as a verb with its subject."""
    words = (sentence.lower().strip(".").split() for sentence in sentences)
    return [
        f"# ::snt {sentence}\n(v / {verb} :ARG0 (s / {subject}))"
        for sentence, (subject, verb, *_) in zip(sentences, words, strict=True)
    ]


class Checker:
    """Doubts who sues, whatever the sentence. Like the real check, it turns inverse roles round."""

    MESSAGE = ":ARG0 of sue-02 is <b>cat</b>, but the sentence makes it dog"

    def __init__(self):
        self.sentences = []

    def verify(self, graphs, sentences, **_):
        self.sentences += [each for each in sentences if each != EXAMPLE_SENTENCE]  # a warm-up
        read = (single_entry(text, "graph").parse().graph for text in graphs)
        return list(map(self.report_on, read, sentences))

    def report_on(self, graph, sentence):
        agents = [(s, t) for s, role, t in graph.edges if role == ":ARG0"]
        agents += [(t, s) for s, role, t in graph.edges if role == ":ARG0-of"]
        doubted = tuple(
            Doubt(verb, ":ARG0", agent, self.MESSAGE)
            for verb, agent in agents
            if graph.nodes[verb].label == "sue-02"
        )
        return replace(report_on(graph, sentence), doubted=doubted, checks=(WORDS, RELATIONS))
