"""Every network computes on a GPU what it does on the CPU."""

import pytest
import torch
from fairseq.utils import move_to_cuda
from support import models, parsers, pretrained
from support.commands import DATA

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.dataset import sample_of
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
NETWORKS = [*models.VARIANTS, "lora", "graph_adapters", "frozen parser", "tuned parser"]
PENMAN = [graph for graph, _ in models.PAIRS]


def network_and_sample(name, folder):
    if name in models.VARIANTS:
        model = models.build(name, dropout=0.0)
        return model.train(), models.batch(model, models.PAIRS)
    if name.endswith("parser"):
        base = parsers.write_encoder(folder / "base", dropout=0.0)
        model, _, pairs = parsers.new_parser(base, base_rank=4 * (name == "tuned parser"))
        return model, sample_of(pairs.batch(range(len(pairs))))
    model = pretrained.build(pretrained.write_base(folder / "base", "flan"), tuning=name)
    return model.train(), pretrained.batch(model, models.PAIRS)


def loss_and_gradient(model, sample, **config):
    task = AmrGraphTask(AmrGraphConfig(**config), model.dictionary)
    optimizer = type("Backward", (), {"backward": staticmethod(torch.Tensor.backward)})
    model.zero_grad()
    torch.manual_seed(0)  # for the order of a shuffled linearisation
    loss, _, _ = task.train_step(sample, model, CopyGeneratorCriterion(task), optimizer, 0)
    gradients = [each.grad.flatten() for each in model.parameters() if each.grad is not None]
    return loss.item(), torch.cat(gradients).cpu()


def assert_near(found, expected, share):
    assert found[0] == pytest.approx(expected[0], rel=share)
    assert (found[1] - expected[1]).norm() < 10 * share * expected[1].norm()


@pytest.mark.parametrize("name", NETWORKS)
def test_a_gpu_finds_the_same_loss_and_gradient(name, tmp_path):
    model, sample = network_and_sample(name, tmp_path)
    expected = loss_and_gradient(model, sample)
    assert_near(loss_and_gradient(model.cuda(), move_to_cuda(sample)), expected, 1e-3)


@pytest.mark.parametrize("name", NETWORKS)
def test_products_in_bf16_change_the_loss_and_gradient_only_a_little(name, tmp_path):
    model, sample = network_and_sample(name, tmp_path)
    model, sample = model.cuda(), move_to_cuda(sample)
    expected = loss_and_gradient(model, sample)
    found = loss_and_gradient(model, sample, products_in_bf16=True)
    assert found[0] != expected[0]
    assert_near(found, expected, 0.03)


@pytest.mark.parametrize("name", [each for each in NETWORKS if not each.endswith("parser")])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_gpu_says_the_same(name, tmp_path):
    model, sample = network_and_sample(name, tmp_path)
    folder = models.save(models.fit(model, sample, loss_wanted=1.0), tmp_path / "model")
    said = []
    for device in ("cpu", "cuda"):
        torch.manual_seed(0)
        said.append(fairseq_amr.load(folder, device=device).generate(PENMAN))
    assert said[0] == said[1]


def test_a_gpu_parses_and_verifies_the_same(tmp_path):
    model, task, pairs = parsers.new_parser(parsers.write_encoder(tmp_path / "base"), base_rank=4)
    parsers.train(model, task, pairs, 80)
    folder, sentences = parsers.stored(model, tmp_path / "parser"), list(parsers.PAIRS)
    found = [
        (
            fairseq_amr.parse(sentences, model=folder, device=device),
            fairseq_amr.verify(parsers.PAIRS.values(), sentences, parser=folder, device=device),
        )
        for device in ("cpu", "cuda")
    ]
    assert found[0] == found[1]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_default_model_says_the_same_on_a_gpu():
    graphs = [
        e.penman for path in sorted(DATA.glob("meaning/4[0247]*")) for e in read_entries(path)
    ]
    cpu, gpu = (fairseq_amr.load(device=device).generate(graphs) for device in ("cpu", "cuda"))
    assert graphs and gpu == cpu
