"""Our beam search finds what fairseq's finds."""

import sys
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
import torch
from fairseq.dataclass.configs import GenerationConfig
from support import pretrained
from support.models import PAIRS, VARIANTS, bias_ending, build, dataset
from torch.overrides import TorchFunctionMode

from fairseq_amr.nn.beam_search import largest
from fairseq_amr.nn.beams import Beams, Finished
from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.plugin.search import StockSearch
from fairseq_amr.tokens.dictionary import EOS

OPTIONS = [
    SearchOptions(beam=1),
    SearchOptions(beam=4, lenpen=0.5, steering=1.0),
    SearchOptions(beam=3, fewest_words=3, limit=(1, 2)),
    SearchOptions(beam=100, limit=(0, 3)),  # wider than the vocabulary
    SearchOptions(beam=4, steering=1.0, margin=1.0),
]


def assert_same_as_fairseq(networks, pairs, options):
    driver, batch = networks[0].driver_type(networks), pairs.batch(range(len(pairs)))
    flags = Namespace(**asdict(GenerationConfig(min_len=options.fewest_words)))
    stock = driver.search(batch, options, StockSearch(flags, driver.vocabulary.unk_id))
    for ours, theirs in zip(driver.search(batch, options), stock, strict=True):
        ours, theirs = list(ours)[:5], list(theirs)[:5]
        assert [(e.tokens, e.reached_limit) for e in ours] == [
            (e.tokens, e.reached_limit) for e in theirs
        ]
        assert [e.score for e in ours] == pytest.approx([e.score for e in theirs], abs=1e-4)


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_for_every_encoder_and_decoder(variant, options):
    model = build(variant)
    bias_ending(model, 1)  # so that graphs leave the batch at different steps
    assert_same_as_fairseq([model], dataset(model, PAIRS), options)


def test_for_an_ensemble():
    members = [build("small"), build("small")]
    for parameter in members[1].parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    assert_same_as_fairseq(members, dataset(members[0], PAIRS), OPTIONS[1])


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_for_a_pretrained_model(family, tmp_path):
    model = pretrained.build(pretrained.write_base(tmp_path, family))
    options = SearchOptions(beam=3, limit=(0, 8), steering=1.0)
    assert_same_as_fairseq([model], pretrained.dataset(model, PAIRS), options)


@pytest.mark.parametrize("margin", [0.0, 0.7, 2.0, 5.0])
def test_under_a_margin_with_graphs_that_leave_at_different_steps(margin):
    model = build("global")
    bias_ending(model, 2)
    assert_same_as_fairseq([model], dataset(model, PAIRS), SearchOptions(beam=5, margin=margin))


def test_a_margin_drops_what_is_behind_the_best_even_if_that_has_ended():
    def step(*offers):
        words, scores = np.array(offers, dtype=np.float32).transpose(2, 0, 1)
        return beams.advance(scores, words).tolist()

    beams = Beams(graphs=1, beam=3, margin=2.0)
    assert step([(7, -0.5), (8, -1.0), (9, -2.6), (EOS, -9)]) == [0, 0, 0]
    assert beams.is_live.tolist() == [True, True, False]
    assert step([(EOS, -0.5), (7, -3), (8, -9), (9, -9)], [(9, -1.5), (7, -9), (8, -9), (6, -9)])
    assert beams.ids[beams.is_live, 1:].tolist() == [[8, 9]]
    assert step([(7, -0.6), (EOS, -0.7), (8, -9), (9, -9)]) == []
    assert beams.finished == [[Finished([7, EOS], -1.0)]]


def test_only_live_hypotheses_reach_the_output_layer():
    model, rows = build("global"), []
    bias_ending(model, -50)
    model.decoder.generator.output.register_forward_hook(lambda *call: rows.append(len(call[2])))
    batch = dataset(model, PAIRS).batch(range(len(PAIRS)))
    model.driver_type([model]).search(batch, SearchOptions(beam=4, limit=(0, 5), margin=0.0))
    assert rows == [len(PAIRS)] * 6


@pytest.mark.parametrize("ids", [50, 4096, 5003])
def test_the_largest_scores_are_those_of_topk(ids):
    scores = torch.randn(40, ids, generator=torch.Generator().manual_seed(0))
    scores[0, -3:] += 10  # past the last whole group
    scores[1, 7 :: ids // 16] += 10  # all in one group
    assert all(map(torch.equal, largest(scores, 6), scores.topk(6)))


class HostReads(TorchFunctionMode):
    """Counts, by the calling file, what would make the host wait for a GPU."""

    def __init__(self):
        super().__init__()
        self.reads, self.steps = Counter(), 0

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        self.steps += function.__name__ == "topk"
        if function.__name__ in ("item", "tolist", "nonzero", "cpu", "__bool__", "__int__"):
            self.reads[Path(sys._getframe(1).f_code.co_filename).stem] += 1
        return function(*arguments, **(keywords or {}))


def test_a_step_reads_one_tensor_on_the_host_and_the_guide_none():
    model = build("small")
    bias_ending(model, 1)
    batch = dataset(model, PAIRS).batch(range(len(PAIRS)))
    with HostReads() as counted:
        model.driver_type([model]).search(batch, OPTIONS[1])
    assert counted.steps > 5
    assert counted.reads["beam_search"] == counted.steps
    assert counted.reads["guide"] == 2  # the labels before the search, and the rewards after it
