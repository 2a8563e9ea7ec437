"""What we rely on in torch and transformers."""

import pytest
import torch
from fairseq import checkpoint_utils

from fairseq_amr.errors import ModelError
from fairseq_amr.plugin.safe_loading import allow_fairseq_checkpoints
from fairseq_amr.systems.neural.checkpoint import refuse_unsafe_torch
from fairseq_amr.systems.pretrained.parts import t5_buckets


@pytest.mark.parametrize("both_ways", [True, False])
@pytest.mark.parametrize(("count", "reach"), [(32, 128), (8, 12), (32, 64), (64, 256), (30, 1000)])
def test_t5s_positions_are_classed_as_transformers_classes_them(count, reach, both_ways):
    t5 = pytest.importorskip("transformers.models.t5.modeling_t5")
    offsets = torch.arange(-3 * reach, 3 * reach)
    theirs = t5.T5Attention._relative_position_bucket(offsets, both_ways, count, reach)
    ours = t5_buckets(count, reach, both_ways=both_ways)
    assert ours[offsets.clamp(-reach, reach) + reach].tolist() == theirs.tolist()


@pytest.mark.parametrize("version", ["2.6.0", "2.9.1+cu128"])
def test_an_old_torch_opens_no_checkpoint(monkeypatch, version):
    monkeypatch.setattr(torch, "__version__", version)
    monkeypatch.setattr(checkpoint_utils, "load_checkpoint_to_cpu", None)  # to be put back
    allow_fairseq_checkpoints()
    with pytest.raises(ModelError, match=r"test_dependencies.py: not opened.*torch 2\.10 or later"):
        checkpoint_utils.load_model_ensemble([__file__])


@pytest.mark.parametrize("version", ["2.10.0", "2.13.0+cpu", "3.0.0a0+git1234"])
def test_a_later_torch_does(monkeypatch, version):
    monkeypatch.setattr(torch, "__version__", version)
    refuse_unsafe_torch("model.pt")
