"""The parts that exist only for speed, each against the plain way of doing the same."""

from copy import deepcopy

import pytest
import torch
from fairseq.optim.adam import FairseqAdam, FairseqAdamConfig
from support.models import PAIRS, TASK, batch, build

from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.mixture import _PickedLogSoftmax
from fairseq_amr.nn.selection import Selection
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.fused_adam import FusedAdam


@pytest.mark.parametrize("p", [0.1, 0.3, 0.9])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(p):
    torch.manual_seed(0)
    outputs = Dropout(p)(torch.ones(50_001, 4))
    assert outputs.unique().tolist() == pytest.approx([0, 1 / (1 - p)], rel=1e-3)
    assert (outputs == 0).float().mean(0).tolist() == pytest.approx([p] * 4, abs=0.01)
    assert torch.allclose(outputs.T.corrcoef(), torch.eye(4), atol=0.02)
    assert Dropout(p).eval()(torch.ones(3)).tolist() == [1, 1, 1]


def test_the_picked_log_softmax_has_the_true_gradient():
    torch.manual_seed(0)
    logits = torch.randn(2, 3, 5, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(_PickedLogSoftmax.apply, (logits, torch.randint(5, (2, 3, 7))))


def test_skipping_rows_changes_no_gradient(monkeypatch):
    """A GPU skips none."""
    model = build("small")

    def gradients():
        loss = CopyGeneratorCriterion(TASK, 0.1)(model, batch(model, PAIRS))[0]
        return torch.cat([each.flatten() for each in torch.autograd.grad(loss, model.parameters())])

    skipping = gradients()
    monkeypatch.setattr(Selection, "where", lambda needed: Selection(None, len(needed)))
    assert torch.allclose(skipping, gradients(), atol=1e-4)


def test_fused_adam_takes_the_steps_of_fairseqs_adam():
    config = FairseqAdamConfig(adam_betas="(0.9,0.98)", weight_decay=0.1, lr=[0.01], tpu=False)
    torch.manual_seed(0)
    start, inputs, results = torch.nn.Linear(4, 3), torch.randn(6, 5, 4), []
    for kind in (FairseqAdam, FusedAdam):
        layer = deepcopy(start)
        optimizer, norms = kind(config, list(layer.parameters())), []
        for each in inputs:
            optimizer.zero_grad()
            optimizer.backward(layer(each).square().sum())
            optimizer.multiply_grads(torch.tensor(0.2))
            norms.append(optimizer.clip_grad_norm(2.0))
            optimizer.step()
        results.append(torch.cat([layer.weight.flatten(), torch.stack(norms)]))
    assert torch.allclose(*results, atol=1e-5)
