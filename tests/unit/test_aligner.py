import itertools
import random

import numpy as np
import pytest

from fairseq_amr.alignment import aligner as aligner_module
from fairseq_amr.alignment.aligner import Aligner
from fairseq_amr.alignment.model import forward_backward
from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import decode_line


def pair(line, sentence):
    return decode_line(line.split()), sentence.split()


def said(aligner, line, sentence):
    graph, words = pair(line, sentence)
    phrases = {}
    for node, word in aligner.align(graph, words):
        phrases.setdefault(graph.nodes[node].label, []).append(words[word])
    return {label: " ".join(phrase) for label, phrase in phrases.items()}


def cipher_pairs(count):
    """Words that look nothing like their concepts, and two that no concept says."""
    generator = random.Random(0)
    for _ in range(count):
        a, b, c = generator.sample(range(12), 3)
        line = f"( c{a}x :ARG0 ( c{b}x ) :ARG1 ( c{c}x ) )"
        yield pair(line, f"um w{b + 20}y w{a + 20}y er w{c + 20}y")


def test_forward_backward_equals_a_sum_over_every_alignment():
    generator = np.random.default_rng(0)
    nodes, length = 3, 4
    start, moves = generator.random((1, nodes)), generator.random((1, nodes, nodes))
    by_node, by_null = generator.random((1, length, nodes)), generator.random((1, length))
    links, jumps, total = np.zeros((length, nodes)), np.zeros((nodes, nodes)), 0
    for first in range(nodes):
        for speakers in itertools.product([None, *range(nodes)], repeat=length):
            weight, last, steps = start[0, first], first, []
            for word, node in enumerate(speakers):
                if node is None:
                    weight *= by_null[0, word]
                else:
                    weight *= moves[0, last, node] * by_node[0, word, node]
                    steps.append((word, last, node))
                    last = node
            total += weight
            for word, source, node in steps:
                links[word, node] += weight
                jumps[source, node] += weight
    found = forward_backward(start, moves, by_node, by_null)
    np.testing.assert_allclose(found.links[0], links / total)
    np.testing.assert_allclose(found.jumps[0], jumps / total)


@pytest.mark.parametrize(
    ("line", "sentence", "expected"),
    [
        ("( fly-01 :ARG1 ( goose ) )", "the geese flew", {"fly-01": "flew", "goose": "geese"}),
        ("( decide-01 :ARG0 ( she ) )", "her deciding", {"decide-01": "deciding", "she": "her"}),
        ("( person :ARG0-of ( bake-01 ) )", "a baker", {"bake-01": "baker"}),
        ("( kind :polarity - )", "unkind", {"kind": "unkind"}),
        ("( go :polarity - )", "didn 't go", {"go": "go", "-": "'t"}),
        ("( possible :ARG1 ( swim ) )", "can swim", {"possible": "can", "swim": "swim"}),
        ("( sing :ARG0 ( amr-unknown ) )", "who sang ?", {"sing": "sang", "amr-unknown": "who"}),
        (
            "( fig :quant 2300 )",
            "two thousand three hundred",
            {"2300": "two thousand three hundred"},
        ),
        ("( fig :quant 1500 )", "1,500", {"1500": "1,500"}),
        ("( date-entity :month 6 :day 3 )", "June 3rd", {"6": "June", "3": "3rd"}),
        ("( country :name ( name :op1 Italy ) )", "Italian", {"Italy": "Italian"}),
        ("( city :wiki Oslo_City :name ( name :op1 Oslo ) )", "Oslo", {"Oslo": "Oslo"}),
        (
            "( lake :name ( name :op1 Lake :op2 Mead ) )",
            "Lake Mead",
            {"Lake": "Lake", "Mead": "Mead"},
        ),
        ("( gene :name ( name :op1 TGF-β ) )", "TGF @-@ beta", {"TGF-β": "TGF @-@ beta"}),
        ("( give-up-07 :ARG1 ( it ) )", "gave it up", {"give-up-07": "gave up", "it": "it"}),
        ("( multi-sentence :snt1 ( rain ) )", "rain . sentence", {"rain": "rain"}),
        ("( rain )", "", {}),
    ],
)
def test_rules_link_what_training_never_saw(line, sentence, expected):
    assert said(Aligner([]), line, sentence) == expected


def test_em_learns_words_that_no_rule_knows_and_leaves_the_others_to_the_null_word():
    pairs = list(cipher_pairs(300))
    found = Aligner(pairs[:250]).align_all(pairs[250:])
    assert all(links == [(0, 2), (1, 1), (2, 4)] for links in found)


@pytest.mark.parametrize("colours", [("red", "blue"), ("blue", "red")])
def test_neighbours_tell_repeated_concepts_apart(colours):
    line = "( chase :ARG0 ( cat :mod ( red ) ) :ARG1 ( cat :mod ( blue ) ) )"
    graph, words = pair(line, "{} cat then chased that {} cat".format(*colours))
    places = dict(Aligner([(graph, words)]).align(graph, words))
    assert (places[1], places[3]) == (places[2] + 1, places[4] + 1)


def test_a_pronoun_goes_to_its_first_mention():
    graph, words = pair("( win :ARG0 ( i ) )", "I think that maybe I won")
    assert Aligner([]).align(graph, words) == [(0, 5), (1, 0)]


def test_links_do_not_depend_on_the_batch():
    pairs = [*cipher_pairs(40), pair("( c1x )", "w21y"), pair("( a :b ( c2x ) )", "")]
    aligner = Aligner(pairs)
    assert list(aligner.align_all(pairs)) == [aligner.align(*each) for each in pairs]


def test_the_seed_fixes_the_sample_of_a_large_corpus(monkeypatch):
    monkeypatch.setattr(aligner_module, "MOST_TRAINING_PAIRS", 6)
    pairs = list(cipher_pairs(60))
    first, again, other = (list(Aligner(pairs, seed=s).align_all(pairs)) for s in (1, 1, 2))
    assert first == again != other


def test_a_pair_over_the_limit_is_refused():
    with pytest.raises(InputError, match="1,001 words; the limit is 1,000"):
        Aligner([pair("( a )", "a " * 1001)])
