"""The everyday grammar."""

import re

import pytest
from everyday import write_pairs

from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.english.negation import NEGATOR
from fairseq_amr.grounding.report import report_on


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    write_pairs(path := tmp_path_factory.mktemp("everyday") / "pairs.amr", 1000)
    return [(entry.graph, entry.sentences[0]) for entry in read_entries(path)]


def test_each_sentence_has_the_facts_of_its_graph_and_no_others(pairs):
    for graph, sentence in pairs:
        assert report_on(graph, sentence).faithful, sentence
        negations = sum(node.label == "-" for node in graph.nodes)
        assert len(NEGATOR.findall(sentence.lower())) == negations, sentence


@pytest.mark.parametrize(
    ("role", "word"), [(":source", "from"), (":destination", "to"), (":accompanier", "with")]
)
def test_a_role_has_its_preposition(pairs, role, word):
    found = [
        (graph.nodes[edge.target].label, sentence)
        for graph, sentence in pairs
        for edge in graph.edges
        if edge.role == role and f"the {graph.nodes[edge.target].label}" in sentence
    ]
    assert found
    assert all(re.search(rf"\b{word} the {noun}", sentence) for noun, sentence in found)


def test_it_is_seeded_and_says_who_wrote_it(tmp_path):
    write_pairs(tmp_path / "few", 5)
    write_pairs(tmp_path / "more", 9)
    assert (tmp_path / "more").read_text().startswith(few := (tmp_path / "few").read_text())
    assert "Model-written" in few
