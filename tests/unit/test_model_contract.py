"""What every encoder and decoder must do."""

import random
from unittest.mock import Mock

import pytest
import torch
from support.graphs import parse, shuffled
from support.models import (
    DICTIONARY,
    FAITHFUL,
    PAIRS,
    TASK,
    VARIANTS,
    batch,
    bias_ending,
    build,
    encode,
    fit,
    output_bias,
    save,
    search,
)

import fairseq_amr
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.nn.decoder import IncrementalState
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.tokens.settings import Settings


@pytest.fixture(params=VARIANTS)
def model(request):
    return build(request.param)


def test_the_loss_is_that_of_the_whole_distribution(model):
    sample = batch(model, PAIRS)
    scores, _ = model(**sample["net_input"])
    target = sample["model_target"]
    real = target != DICTIONARY.pad()
    expected = -scores.gather(2, target[..., None])[real].sum()
    loss, size, _ = CopyGeneratorCriterion(TASK)(model, sample)
    own = scores if model.copies else scores[..., : DICTIONARY.num_words]  # without stand-ins
    assert torch.allclose(own.exp().sum(2)[real], torch.ones(size))
    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)
    weights = list(model.parameters())
    gradients = (torch.autograd.grad(each, weights) for each in (loss, expected))
    assert all(torch.allclose(*pair, atol=1e-3) for pair in zip(*gradients, strict=True))


def test_batched_equals_single(model):
    criterion = CopyGeneratorCriterion(TASK, 0.1)
    together, *_ = criterion(model, batch(model, PAIRS), reduce=False)
    for row, pair in enumerate(PAIRS):
        (alone,), *_ = criterion(model, batch(model, [pair]), reduce=False)
        assert torch.allclose(together[row, : len(alone)], alone, atol=1e-4)


@pytest.mark.parametrize("task", [TASK, FAITHFUL], ids=["plain", "faithful"])
def test_a_search_does_not_depend_on_its_batch(model, task):
    for pair, together in zip(PAIRS, search(model, PAIRS, task, beam=3), strict=True):
        (alone,) = search(model, [pair], task, beam=3)
        scores = [found["score"].item() for found in alone]
        assert [found["score"].item() for found in together] == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize(
    "orders",
    [
        [[0, 0, 1, 1, 2, 2, 3, 3], [1, 0, 3, 3, 4, 5, 7, 6], [0, 1, 2, 3]],  # as beam search does
        [[3, 0, 0, 1], [2, 0, 3], [2]],
    ],
)
def test_incremental_equals_full_under_reordering(model, orders):
    sample = batch(model, PAIRS)
    words = sample["net_input"]["previous"]
    full, _ = model(**sample["net_input"])
    memory, state, rows = encode(model, sample), IncrementalState(), torch.arange(len(PAIRS))
    for step in range(words.size(1)):
        scores = model.decoder(words[rows, : step + 1], memory, state)
        real = words[rows, step] != DICTIONARY.pad()
        assert torch.allclose(scores[real, 0], full[rows, step][real], atol=1e-4)
        if step < len(orders):
            order = torch.tensor(orders[step])
            state.kept.reorder(order)
            memory, rows = memory.reordered(order), rows[order]


def test_every_step_of_a_beam_search_equals_decoding_from_the_start(model):
    """The stock search with no cache at all is the reference for all that the caches do."""
    cached = search(model, PAIRS, beam=4)

    def uncached(words, memory, state, live):
        state.kept = Mock()
        return model.decoder(words, memory)[:, -1].log_softmax(1)

    model.decoder.next_scores = uncached
    for expected, actual in zip(search(model, PAIRS, beam=4), cached, strict=True):
        for one, other in zip(expected, actual, strict=True):
            assert one["tokens"].tolist() == other["tokens"].tolist()
            assert torch.allclose(one["positional_scores"], other["positional_scores"], atol=1e-3)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_reentrancy_differs_from_a_second_node_only_for_a_graph_encoder(variant):
    model = build(variant, child_order="annotated")
    original, text = PAIRS[0]
    tree = original.replace(":ARG0 b", ":ARG0 (b2 / boy)")
    states = encode(model, batch(model, [(original, text), (tree, text)])).states
    config = model.config
    blind = config.graph_encoder in ("bilstm", "transformer") or config.split_reentrancies
    boy = 2 if config.graph_encoder == "gcn_seq" and not model.nodes_only else 1  # after a role
    assert torch.allclose(states[0, boy], states[1, boy], atol=1e-3) == blind


def test_it_learns_a_tiny_corpus_and_survives_export_and_load(model, tmp_path):
    pairs = [
        (PAIRS[0][0], "the boy want not to go"),
        ("(g / go :ARG0 (b / boy))", "the boy to go"),
        ("(g / go :ARG1 (b / boy))", "to go the boy"),  # only the role tells these two apart
        ("(e / echo)", "echo"),
    ]
    graphs, sentences = map(list, zip(*pairs, strict=True))
    fit(model, batch(model, pairs))
    results = fairseq_amr.load(save(model, tmp_path)).generate_scored(graphs, faithful=False)
    assert [best.sentence for (best,) in results] == sentences
    assert fairseq_amr.load(tmp_path).generate(graphs) == sentences
    scores = [found[0]["score"].item() for found in search(model, pairs, beam=2)]
    assert [best.score for (best,) in results] == pytest.approx(scores, abs=1e-4)


def test_every_parameter_gets_a_gradient(model):
    CopyGeneratorCriterion(TASK, 0.1)(model, batch(model, PAIRS))[0].backward()
    assert [name for name, p in model.named_parameters() if not p.grad.abs().sum() > 0] == []


def test_a_batch_without_edges_still_reaches_every_parameter(model):
    """Data-parallel training stops if one worker leaves a parameter out."""
    CopyGeneratorCriterion(TASK)(model, batch(model, [PAIRS[2]]))[0].backward()
    assert all(p.grad.isfinite().all() for p in model.parameters())


@pytest.mark.parametrize("gate", [-200.0, 0.0, 200.0])
def test_loss_is_safe_in_fp16_even_with_a_saturated_gate(model, gate):
    if model.copies:
        getattr(model.decoder, "generator", model.decoder).gate.bias.data.fill_(gate)
    criterion = CopyGeneratorCriterion(TASK, 0.1)
    expected = criterion(model, batch(model, PAIRS))[0].item()
    with torch.backends.mkldnn.flags(False, allow_tf32=None):  # its fp16 LSTM needs new CPUs
        loss = criterion(model.half(), batch(model, PAIRS))[0]
        loss.backward()
    assert loss.item() == pytest.approx(expected, rel=0.01)
    assert all(p.grad.isfinite().all() for p in model.parameters())


def test_each_graph_has_its_own_length_limit_and_is_told_of_reaching_it(model):
    bias_ending(model, -50)
    for (graph, _), hypotheses in zip(PAIRS, search(model, PAIRS, beam=2), strict=True):
        lengths = [len(DICTIONARY.tokens(found["tokens"].tolist())) for found in hypotheses]
        assert set(lengths) == {4 * len(parse(graph).nodes) + 20}
        assert all(found["said"].reached_limit for found in hypotheses)


@pytest.mark.parametrize("flags", [{"beam": 4}, {"beam": 100}, {"beam": 2, "sampling": True}])
def test_search_never_says_a_special_symbol(model, flags):
    output_bias(model)[DICTIONARY.unsayable] = 8
    for hypotheses in search(model, PAIRS, **flags):
        assert all("<" not in DICTIONARY.string(found["tokens"]) for found in hypotheses)


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("variant", ["small", "graph_lstm"])
def test_no_ngram_of_the_blocked_size_is_said_twice(variant, size):
    model = build(variant)
    bias_ending(model, -50)

    def repeats(**flags):
        found = search(model, PAIRS, beam=3, max_len_b=10, **flags)
        said = [DICTIONARY.tokens(h["tokens"].tolist()) for each in found for h in each]
        ngrams = [list(zip(*(words[n:] for n in range(size)), strict=False)) for words in said]
        return sum(len(each) - len(set(each)) for each in ngrams)

    assert repeats() > 0
    assert repeats(no_repeat_ngram_size=size) == 0


def test_a_reference_keeps_its_words_and_one_that_cannot_be_said_has_no_chance(model):
    pairs = [("(e / echo)", "the echo"), ("(e / echo)", "the xyzzy echo"), PAIRS[3]]
    known, unknown, copied = (best for (best,) in search(model, pairs, score_reference=True))
    said = [DICTIONARY.sentence(each["tokens"].tolist()) for each in (known, unknown, copied)]
    assert said == [text for _, text in pairs]
    assert known["score"].isfinite()
    assert unknown["score"] == -torch.inf
    assert unknown["positional_scores"].isinf().sum() == 1
    assert copied["score"].isfinite() == (model.copying != "none")


def test_all_that_the_loss_depends_on_comes_out_of_forward(model):
    """With --find-unused-parameters, torch looks for the used ones behind `forward`'s output."""
    sample = batch(model, PAIRS)
    found = model(**sample["net_input"], target=sample["model_target"]).likelihood
    sum(part.clamp_min(-50).sum() for part in found).backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


def test_the_order_of_branches_does_not_reach_a_canonical_model(model, tmp_path, monkeypatch):
    monkeypatch.setattr(DICTIONARY, "settings", Settings(canonical=True))
    loaded, chance = fairseq_amr.load(save(model, tmp_path)), random.Random(0)
    for graph, _ in PAIRS[:2]:
        orders = [to_penman(shuffled(parse(graph), chance)) for _ in range(3)]
        first, *others = (loaded.generate_scored([each], faithful=False) for each in orders)
        assert len(set(orders)) > 1
        assert [(h.sentence, h.score) for ((h,),) in others] == [
            (first[0][0].sentence, first[0][0].score)
        ] * 2
