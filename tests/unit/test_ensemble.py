"""A model folder with several members."""

import pytest
import torch
from support.models import DICTIONARY, PAIRS, batch, bias_ending, build, save

import fairseq_amr
from fairseq_amr.errors import ModelError
from fairseq_amr.systems.neural.storage import read_model


@pytest.fixture
def members():
    models = [build("ggnn"), build("ggnn", dropout=0.1)]
    for parameter in models[1].parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    for model in models:
        bias_ending(model, 3)
    return models


@pytest.fixture
def ensemble(members, cli, tmp_path):
    folders = [save(model, tmp_path / str(number)) for number, model in enumerate(members)]
    cli("export", *folders, "--out", tmp_path / "both")
    return tmp_path / "both"


def test_an_ensemble_scores_by_the_mean_of_its_members_probabilities(members, ensemble):
    graph = PAIRS[3][0]
    (hypotheses,) = fairseq_amr.load(ensemble).generate_scored([graph], nbest=3)
    assert len(hypotheses) == 3
    for found in hypotheses:
        sample = batch(members[0], [(graph, found.sentence)])
        mean = sum(model(**sample["net_input"])[0].exp() for model in members) / 2
        assert DICTIONARY.unk() not in sample["model_target"]
        expected = mean.gather(2, sample["model_target"][..., None]).log().mean().item()
        assert found.score == pytest.approx(expected, abs=1e-4)


def test_an_ensemble_cannot_be_fine_tuned_or_lose_a_member(ensemble):
    with pytest.raises(ModelError, match="is an ensemble"):
        read_model(ensemble)
    (ensemble / "weights-2.safetensors").unlink()
    with pytest.raises(ModelError, match="damaged model: weights-2"):
        fairseq_amr.load(ensemble)


@pytest.mark.parametrize(
    ("variant", "message"), [("ggnn", "has --encoder-layers=2, but"), ("gcn_seq", "is a gcn_seq")]
)
def test_members_must_be_alike(variant, message, cli, tmp_path):
    one = save(build("ggnn"), tmp_path / "one")
    other = save(build(variant, encoder_layers=2), tmp_path / "other")
    assert message in cli("export", one, other, "--out", tmp_path / "both", status=1).err
