"""Hidden labels, borrowed embeddings, and the loss that rebuilds the graph."""

import pytest
import torch
import torch.nn.functional as F
from support.models import DICTIONARY, PAIRS, TASK, batch, build

from fairseq_amr.errors import AmrError, ModelError
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.dataset import batch_of, sample_of
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
from fairseq_amr.systems.neural.word_dropout import WordDropout
from fairseq_amr.systems.neural.word_vectors import word_vectors

GRAPH = "(w / {} :ARG0 (b / {}) :ARG1 (c / {}))"


def test_hiding_a_label_equals_swapping_it_for_an_unknown_word(monkeypatch):
    model, criterion = build("small"), CopyGeneratorCriterion(TASK, 0.1)
    sample = batch(model, [(GRAPH.format("want", "boy", "boy"), "the boy want the boy")])
    swapped = batch(model, [(GRAPH.format("want", "elk", "elk"), "the elk want the elk")])
    # Only the first of the two nodes is drawn.
    monkeypatch.setattr(torch, "rand_like", lambda _: torch.tensor([[1.0, 0.0, 1.0]]))
    hidden = sample_of(WordDropout(DICTIONARY, 4)(batch_of(sample)))
    assert criterion(model, hidden)[0].item() == pytest.approx(criterion(model, swapped)[0].item())
    assert criterion(model, sample)[0].item() != pytest.approx(criterion(model, swapped)[0].item())


def test_hiding_is_refused_where_it_cannot_work():
    task, model = AmrGraphTask(AmrGraphConfig(hide_labels=4), DICTIONARY), build("ablated")
    task.driver = model.driver_type([model])
    with pytest.raises(AmrError, match="--hide-labels needs"):
        task.train_step(batch(model, PAIRS), model, None)


def test_the_reconstruction_loss_is_that_of_each_said_edge():
    model = build("small", reconstruct_graph=0.5)
    # `person` is said by no word and stands for its child; `go` and its edge count for nothing.
    graph = "(w / want :ARG0 (p / person :op1 (b / boy)) :ARG1 (g / go))"
    net_input = batch(model, [(graph, "the boy want"), PAIRS[2]])["net_input"]
    words, head = net_input["previous"], model.reconstruction
    _, states = model.decoder.with_states(words, model.encoder(net_input["source"]))
    nodes = states[0, [3, 2, 2]]
    expected = 0
    for source, role, target in [(0, ":ARG0", 1), (1, ":op1", 2)]:
        scores = head.as_source(nodes) @ head.as_target(nodes[target]) / 12**0.5
        roles = head.role(torch.cat([nodes[source], nodes[target]]))
        expected -= scores.log_softmax(0)[source] + roles.log_softmax(0)[DICTIONARY.role_id(role)]
    assert model(**net_input, target=words).side_loss.item() == pytest.approx(
        0.5 * expected.item(), 1e-4
    )


@pytest.mark.parametrize("pairs", [PAIRS, PAIRS[2:3]], ids=["edges", "none"])
def test_it_joins_the_loss_and_reaches_every_parameter(pairs):
    model = build("small", reconstruct_graph=1.0)
    calls = []  # data-parallel training syncs only what goes through `forward`
    model.register_forward_hook(lambda *_: calls.append(1))
    loss, _, log = CopyGeneratorCriterion(TASK)(model, batch(model, pairs))
    assert calls == [1]
    loss.backward()
    assert loss.item() == pytest.approx((log["loss"] + log["side_loss"]).item())
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder = tmp_path_factory.mktemp("bert")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "want", "boy", "go", "ec", "##ho"]
    BertTokenizerFast(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = BertModel(BertConfig(vocab_size=len(pieces), intermediate_size=4, **sizes))
    model.save_pretrained(folder)
    return folder, model.get_input_embeddings().weight.detach()


def test_borrowed_vectors_keep_the_distances_between_words(bert):
    folder, table = bert
    ids, vectors = word_vectors(f"hf:{folder}", DICTIONARY, 10)
    assert [DICTIONARY[index] for index in ids] == ["want", "boy", "go", "echo"]
    theirs = torch.cat([table[5:8], table[8:].mean(0, keepdim=True)])
    assert torch.allclose(F.pdist(vectors), F.pdist(theirs), atol=1e-5)
    with pytest.raises(ModelError, match="has 16 dimensions"):
        build("small", encoder_embed_path=f"hf:{folder}", encoder_embed_dim=20)
