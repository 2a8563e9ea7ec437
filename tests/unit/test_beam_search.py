"""Our beam search finds what fairseq's finds."""

import sys
from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import pytest
import torch
from fairseq.dataclass.configs import GenerationConfig
from support import pretrained
from support.models import PAIRS, VARIANTS, bias_ending, build, dataset
from torch.overrides import TorchFunctionMode

from fairseq_amr.nn.constraints import SearchOptions
from fairseq_amr.plugin.search import StockSearch

OPTIONS = [
    SearchOptions(beam=1),
    SearchOptions(beam=4, lenpen=0.5, steering=1.0),
    SearchOptions(beam=3, fewest_words=3, limit=(1, 2)),
    SearchOptions(beam=100, limit=(0, 3)),  # wider than the vocabulary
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
    assert counted.reads["beam_search"] == counted.steps + 2  # the ids and scores, at the end
    assert counted.reads["guide"] == 2  # the labels before the search, and the rewards after it
