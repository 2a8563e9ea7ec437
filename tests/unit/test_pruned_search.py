"""The pruned search of a pretrained model: its beam on made-up scores, and then with a network."""

import random

import pytest
import torch
from support.graphs import parse
from support.models import PAIRS, fit
from support.pretrained import FAMILIES, batch, build, dataset, write_base

from fairseq_amr.faithful.system import Attempt, Request
from fairseq_amr.nn.beam_search import beam_search
from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.systems.neural.system import NeuralSystem
from fairseq_amr.systems.pretrained import pruned_search as pruning
from fairseq_amr.systems.pretrained.pruned_search import Beam, Offer, Prospect, pruned_search
from fairseq_amr.systems.pretrained.ragged import Move, RaggedDecoding
from fairseq_amr.tokens.dictionary import EOS

END = chr(EOS)


def searched(table, *, beam=4, closings=None, owed=lambda text: ()):
    """Give the finished texts with their totals, and the texts that a network would have read.

    A subword is a letter. `table` has the scores of what may follow a text; by default, its end.
    """

    def offers(scores):
        return [Offer(ord(letter), score) for letter, score in scores.items()]

    search, read = Beam(SearchOptions(beam=beam)), []
    while texts := ["".join(map(chr, each.ids)) for each in search.live]:
        read += texts
        search.advance(
            [
                Prospect(
                    offers(table.get(text, {END: 0})),
                    offers((closings or {}).get(text, {})),
                    owed(text),
                )
                for text in texts
            ]
        )
    return {"".join(map(chr, e.ids[:-1])): e.total for e in search.finished()}, read


def chain(opening, rest, score=0):
    return {opening + rest[:n]: {rest[n]: score} for n in range(len(rest))}


def test_a_hypothesis_far_behind_is_dropped_unless_the_beam_is_wide():
    table = {"": {"a": -1, "b": -2, "c": -5}}
    assert searched(table)[0] == {"a": -1, "b": -2}
    assert searched(table, beam=8)[0] == {"a": -1, "b": -2, "c": -5}


def test_hypotheses_with_one_ending_go_on_as_one_and_finish_as_two():
    table = {"": {"a": -1, "b": -2}} | chain("a", "wxyz", -1) | chain("b", "wxyz", -1)
    finished, read = searched(table)
    assert finished == {"awxyz": -5, "bwxyz": -6}
    assert "bwx" in read
    assert "bwxy" not in read
    assert "bwxyz" in searched(table, owed=lambda text: text[:1])[1]


@pytest.mark.parametrize(("cost", "further"), [(-1, 2), (-0.1, 6)])
def test_a_finished_sentence_stops_those_that_are_far_behind_or_far_longer(cost, further):
    short, long = "a" * 20, "b" * 20
    table = chain("a", short[1:]) | chain("b", long[1:]) | chain(long, "x" * 50, cost)
    finished, read = searched(table | {"": {"a": -1, "b": -1}}, beam=4)
    assert finished == {short: -1}
    assert max(read, key=len) == long + "x" * further


@pytest.mark.parametrize(("cost", "goes_on"), [(-0.2, True), (-1, False)])
def test_after_a_full_beam_only_a_hypothesis_that_would_win_goes_on(cost, goes_on):
    table = {"": {"a": -1, "b": -1}, "a": {END: 0, ".": cost}, "b": {END: -0.1}}
    assert ("a." in searched(table, beam=2)[0]) == goes_on


def test_a_sentence_may_close_in_debt_in_place_of_running_on():
    table = chain("", "a" + "x" * 50, -10)
    finished, read = searched(table, beam=1, closings={"a": {".": -30}, "a.": {END: 0}})
    assert finished["a."] == -40
    assert len(max(read, key=len)) < 6


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    return {family: write_base(tmp_path_factory.mktemp(family), family) for family in FAMILIES}


@pytest.mark.parametrize("family", FAMILIES)
@torch.inference_mode()
def test_ragged_beams_get_the_scores_of_one_pass(bases, family):
    model, chance = build(bases[family]), random.Random(0)
    sources = [dataset(model, [pair]).batch([0]).source for pair in PAIRS]
    decoding = RaggedDecoding(model, sources)
    said, scores = {graph: [[EOS]] for graph in range(len(PAIRS))}, decoding.first_scores()
    for step in range(10):
        expected = [model.score(sources[g], torch.tensor(rows))[:, -1] for g, rows in said.items()]
        torch.testing.assert_close(scores, torch.cat(expected), atol=1e-4, rtol=0)
        said.pop({3: 1, 8: 0}.get(step), None)
        moves = {
            graph: [
                Move(chance.randrange(len(rows)), chance.randrange(4, 40))
                for _ in range(chance.randint(1, 4))
            ]
            for graph, rows in said.items()
        }
        said = {g: [[*said[g][parent], new] for parent, new in moves[g]] for g in moves}
        scores = decoding.next_scores(moves)


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_with_nothing_pruned_an_ensemble_finds_what_the_full_beam_does(bases, family, monkeypatch):
    monkeypatch.setattr(pruning, "usual_margin", lambda beam: 1000)
    monkeypatch.setattr(pruning, "_SAME_ENDING", 1000)
    models = [build(bases[family]), build(bases[family], tuning="lora")]
    driver, own = models[0].driver_type(models), dataset(models[0], PAIRS).batch(range(len(PAIRS)))
    options = SearchOptions(beam=3, fewest_words=5, limit=(0, 5), steering=1.0)
    found = (driver.search(own, options, engine) for engine in (pruned_search, beam_search))
    for ours, full in zip(*(map(list, each) for each in found), strict=True):
        assert [each.ids for each in ours] == [each.ids for each in full]
        assert [e.score for e in ours] == pytest.approx([e.score for e in full], abs=1e-4)
        assert all(len(each.ids) == 6 for each in ours)


def test_a_system_prunes_for_one_sentence_and_not_for_a_list(bases):
    pairs = [("(g / go :ARG0 (b / boy))", "the boy go"), ("(e / echo)", "echo")]
    model = build(bases["t5"], tuning="full")
    fit(model.train(), batch(model, pairs), loss_wanted=0.01)
    system = NeuralSystem(model.driver_type([model.eval()]), SearchOptions(beam=3), "cpu")
    graphs = [parse(graph) for graph, _ in pairs]

    def sentences(request):
        found = dict(system.propose(graphs, request, Attempt(steering=1.0)))
        return [[each.sentence for each in found[index]] for index in range(len(graphs))]

    pruned, full = sentences(Request()), sentences(Request(nbest=3))
    assert [e[0] for e in pruned] == [e[0] for e in full] == [text for _, text in pairs]
    assert sum(map(len, pruned)) < sum(map(len, full))
    assert sentences(Request(batch_size=1)) == pruned
