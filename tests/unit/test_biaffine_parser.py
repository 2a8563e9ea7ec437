import re
from itertools import product

import numpy as np
import penman
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import parsers
from support.graphs import parse as graph_of
from support.parsers import PAIRS

import fairseq_amr
from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.english.paragraphs import sentences_of
from fairseq_amr.errors import InputError, ModelError
from fairseq_amr.evaluation.lint import lint
from fairseq_amr.graph.graph import Node
from fairseq_amr.systems.parser.biaffine.arborescence import best_parents
from fairseq_amr.systems.parser.biaffine.base_encoder import BaseEncoder, StateCache
from fairseq_amr.systems.parser.biaffine.lexicon import Lexicon
from fairseq_amr.systems.parser.biaffine.words import tokens_of
from fairseq_amr.systems.parser.long_sentences import pieces_of
from fairseq_amr.systems.parser.parsing import StoredParser
from fairseq_amr.tokens.dictionary import PAD, GraphDictionary

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return parsers.write_encoder(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="module")
def untrained(base, tmp_path_factory):
    model, _, _ = parsers.new_parser(base, propbank_only=True)
    return StoredParser(parsers.stored(model, tmp_path_factory.mktemp("parser")))


@pytest.fixture(scope="module")
def learned(base, tmp_path_factory):
    model, task, pairs = parsers.new_parser(base)
    parsers.train(model, task, pairs, 60)
    return parsers.stored(model, tmp_path_factory.mktemp("parser"))


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon(GraphDictionary())


def is_tree(parents):
    tops = list(range(len(parents)))
    for _ in parents:
        tops = [parents[node] for node in tops]
    return len(set(tops)) == 1 and parents[tops[0]] == tops[0]


@pytest.mark.parametrize("size", range(1, 6))
def test_the_best_tree_is_that_of_brute_force(size):
    trees = list(filter(is_tree, product(range(size), repeat=size)))
    for scores in np.random.default_rng(size).normal(size=(20, size, size)):
        best = trees[scores[range(size), trees].sum(1).argmax()]
        assert best_parents(scores) == list(best)


@pytest.mark.parametrize(
    ("text", "label", "constant"),
    [
        ("mice", "mouse", False),
        ("deaths", "die-01", False),
        ("unreadable", "read-01", False),
        ("turned the lamp off", "turn-off-07", False),
        ("Dutch", "Netherlands", True),
        ("3.5 million", "3500000", True),
        ("forty-two", "42", True),
        ("two thirds", "2/3", True),
        ("4:15 pm", "16:15", True),
        ("March", "3", True),
        ("RT-PCR,", "RT-PCR", True),
        ("https://example.org/a?b=1.", "https://example.org/a?b=1", True),
    ],
)
def test_a_word_offers_its_label_without_any_training(lexicon, text, label, constant):
    assert Node(label, constant) in lexicon.offers(text, tokens_of(text))[0]


@settings(max_examples=30)
@given(st.text(max_size=20) | st.text("ab1 ()\"\\/:#~-'“\n", max_size=12))
@example("")
@example("n0 n1 <s> </s> <pad> " + "x" * 3000)
@example("9" * 40 + " billion 1,2.3k 0th \ud800")
@example("The soldiers gave up and didn't want to take two forts.")
def test_an_untrained_parser_writes_a_valid_graph_for_any_text(untrained, text):
    (parsed,) = untrained.parse([text])
    written = parsed.penman().partition("\n")[2]
    assert len(penman.decode(written).instances()) >= 1
    assert graph_of(written) == parsed.graph
    assert not [
        each
        for each in lint(parsed.graph, [])
        if re.search("PropBank|:ARG. twice|sense|it takes", each)
    ]


def test_a_pair_has_the_same_loss_alone_as_in_a_padded_batch(base):
    model, _, pairs = parsers.new_parser(base)

    def loss(indices):
        _, source, previous, target = pairs.batch(indices)
        (generated, copied, _), of_edges = model.eval()(source, previous, target)
        return of_edges - torch.logaddexp(generated, copied)[target != PAD].sum()

    everything = range(len(pairs))
    torch.testing.assert_close(loss(everything), sum(loss([index]) for index in everything))


def test_it_learns_a_tiny_corpus(learned):
    entries = [single_entry(e, "<test>").parse() for e in fairseq_amr.parse(PAIRS, model=learned)]
    assert [(each.sentences, each.graph) for each in entries] == [
        ((sentence,), graph_of(text)) for sentence, text in PAIRS.items()
    ]


def test_a_paragraph_is_read_sentence_by_sentence(learned, cli, write):
    first, second, *_ = PAIRS
    text = f"{first}  {second}"
    apart = fairseq_amr.parse([first, second], model=learned)
    assert fairseq_amr.parse([text], model=learned) == apart
    assert len(fairseq_amr.parse([text], model=learned, split=False)) == 1
    file = write("text.txt", text)
    assert cli("parse", file, "--model", learned, "--split").out == "\n\n".join([*apart, ""])
    assert cli("parse", file, "--model", learned).out.count("::snt") == 1


def test_a_long_sentence_is_parsed_to_its_end(learned, monkeypatch):
    parser = StoredParser(learned)
    monkeypatch.setattr(parser._driver, "most_words", 6)
    (parsed,) = parser.parse(["Boys want to go. " * 150 + "I washed my two cats."])
    labels = [node.label for node in parsed.graph.nodes]
    assert (labels.count("boy"), labels.count("cat"), parsed.reached_limit) == (150, 1, False)


@given(st.text("ab,;. '-nt", min_size=1, max_size=80).filter(str.strip), st.integers(4, 9))
def test_pieces_are_short_and_lose_nothing(text, most):
    pieces = pieces_of(text, most)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(len(tokens_of(piece)) <= 2 * most for piece in pieces)


@given(st.text('Aa1 .?!"()[]\n∯♨ȸ&', max_size=40))
@example("See the proof.[" + "111 " * 40 + "111] it holds.")
def test_splitting_a_text_loses_nothing(text):
    assert " ".join(sentences_of(text)).split() == text.split()


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("One text.", TypeError, "brackets"),
        (["Fine.", None], TypeError, r"texts\[1\]"),
        (["Fine.", " "], InputError, r"texts\[1\]: there is nothing"),
        (["x" * 100_001], InputError, "over the limit"),
    ],
)
def test_parse_refuses_bad_input(texts, error, message):
    with pytest.raises(error, match=message):
        fairseq_amr.parse(texts)


def test_cached_states_are_the_encoders_and_outlast_the_process(base, tmp_path, monkeypatch):
    encoder, path = BaseEncoder(str(base), "", 2), str(tmp_path / "states")
    sentences = [encoder.subwords(text).ids for text in ("Owls.", "Voles " * 200, "Owls.")]
    alone = torch.cat([encoder.states([ids], CPU) for ids in sentences])
    torch.testing.assert_close(StateCache(encoder, path).states(sentences, CPU), alone)
    monkeypatch.delattr(BaseEncoder, "states")
    torch.testing.assert_close(StateCache(encoder, path).states(sentences, CPU), alone)


def test_a_parser_refuses_another_base_than_its_own(tmp_path):
    base = parsers.write_encoder(tmp_path / "base")
    folder = parsers.stored(parsers.new_parser(base)[0], tmp_path / "parser")
    parsers.write_encoder(base, seed=1)
    with pytest.raises(ModelError, match="another base model"):
        StoredParser(folder)


def test_a_tuned_base_is_stored_as_its_low_rank_weights_alone(base, tmp_path):
    model, task, pairs = parsers.new_parser(base, base_rank=2)
    ids = [model.encoder.base.subwords("Owls hoot.").ids]
    before = model.eval().encoder.base.states(ids, CPU)
    parsers.train(model.train(), task, pairs, 80)
    after = model.eval().encoder.base.states(ids, CPU).float()
    added = model.state_dict().keys() - parsers.new_parser(base)[0].state_dict().keys()
    assert {min(model.state_dict()[name].shape) for name in added} == {2}

    stored = StoredParser(parsers.stored(model, tmp_path), device="cpu")
    reloaded = stored.network.encoder.base.states(ids, CPU)  # merged, and in 8 bits
    assert (reloaded - after).norm() < 0.2 * (before - after).norm()
    written = [sorted(each.graph.nodes) for each in stored.parse(PAIRS)]
    assert written == [sorted(graph_of(each).nodes) for each in PAIRS.values()]
