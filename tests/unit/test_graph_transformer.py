import math
from argparse import Namespace
from types import SimpleNamespace

import pytest
import torch
from fairseq import options
from support.graphs import parse
from support.literal import LiteralModel
from support.models import DICTIONARY, PAIRS, TASK, WORDS, batch, build, encode, registered, search

from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.systems.graph_transformer.network import GraphTransformer


@pytest.fixture(params=["paper", "small"])
def model(request):
    return build(request.param)


def literal_steps(model, graph_text, text):
    """For each word of the text: the word as the model must say it, p, and p's copied part."""
    literal, graph = LiteralModel(model, DICTIONARY), parse(graph_text)
    labels = [node.label for node in graph.nodes]
    nodes = literal.encode(labels, graph.edges)
    words = [word if word in WORDS + labels else "<unk>" for word in text.split()]
    previous = ["</s>", *words]
    states = literal.decode(previous, labels, nodes)
    for i, word in enumerate([*words, "</s>"]):
        yield word, *literal.distribution(states[i], previous[: i + 1], labels, nodes)


def test_encoder_follows_the_equations(model):
    states = encode(model, batch(model, PAIRS)).states
    for row, (text, _) in enumerate(PAIRS):
        graph = parse(text)
        nodes = LiteralModel(model, DICTIONARY).encode([n.label for n in graph.nodes], graph.edges)
        assert torch.allclose(states[row, : len(nodes)].double(), torch.stack(nodes), atol=1e-5)


def test_decoder_follows_the_equations(model):
    sample = batch(model, PAIRS)
    probabilities = model.get_normalized_probs(model(**sample["net_input"]), log_probs=False)
    for row, pair in enumerate(PAIRS):
        words = DICTIONARY.symbols[: DICTIONARY.num_words] + list(
            sample["examples"][row].graph.slot_ids
        )
        for position, (_, expected, _) in enumerate(literal_steps(model, *pair)):
            actual = probabilities[row, position].tolist()
            assert dict(zip(words, actual, strict=False)) == pytest.approx(expected, rel=1e-3)
            assert not any(actual[len(words) :])  # the slots of other graphs


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
def test_loss_follows_the_equations(model, smoothing):
    steps = [step for pair in PAIRS for step in literal_steps(model, *pair)]
    vocabulary = DICTIONARY.symbols[: DICTIONARY.num_words]
    nll = -sum(math.log(p[word]) for word, p, _ in steps)
    uniform = -sum(math.log(p[each]) / len(vocabulary) for _, p, _ in steps for each in vocabulary)

    loss, size, log = CopyGeneratorCriterion(TASK, smoothing)(model, batch(model, PAIRS))

    assert size == len(steps)
    assert loss.item() == pytest.approx((1 - smoothing) * nll + smoothing * uniform, rel=1e-5)
    assert log["nll_loss"].item() == pytest.approx(nll, rel=1e-5)
    assert log["copied"].item() == pytest.approx(sum(c[w] / p[w] for w, p, c in steps), rel=1e-4)


@pytest.mark.parametrize(
    "same",
    [
        "(x9 / want :ARG0 (go / boy) :ARG1 (b / go :ARG0 go :polarity -))",
        "(w / want :ARG1 (g / go :polarity - :ARG0 (b / boy)) :ARG0 b)",
    ],
    ids=["variables renamed", "edges reordered"],
)
def test_the_spelling_of_a_graph_changes_nothing(model, same):
    original, text = PAIRS[0]
    scores, _ = model(**batch(model, [(original, text), (same, text)])["net_input"])
    assert torch.allclose(scores[0], scores[1], atol=1e-4)


def test_search_scores_equal_rescoring(model):
    for (graph, _), hypotheses in zip(PAIRS, search(model, PAIRS, beam=3), strict=True):
        for found in hypotheses:
            steps = list(literal_steps(model, graph, DICTIONARY.string(found["tokens"])))
            expected = sum(math.log(p[word]) for word, p, _ in steps) / len(steps)
            assert found["score"].item() == pytest.approx(expected, abs=1e-4)


def test_a_prefix_ends_at_a_word_that_cannot_be_said(model):
    sample, generator = (
        batch(model, PAIRS),
        TASK.build_generator([model], Namespace(beam=2, prefix_size=3)),
    )
    results = TASK.inference_step(generator, [model], sample)
    first, second, *_ = (DICTIONARY.string(found[0]["tokens"]) for found in results)
    assert first.startswith("the boy")
    assert "<unk>" not in first
    assert second.startswith("Bolo Bolo and")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("graph_transformer", (300, 256, 2, 8, 6, 0.3, False)),
        ("graph_transformer_large", (300, 512, 4, 8, 6, 0.3, False)),
        ("graph_transformer_small --no-copy-feedback", (128, 128, 4, 4, 3, 0.2, False)),
        ("graph_transformer_small --dropout 0", (128, 128, 4, 4, 3, 0.0, True)),
    ],
)
def test_named_architectures(flags, expected):
    arguments = ["data", "--task", "amr_graph", "--arch", *flags.split()]
    args = options.parse_args_and_arch(options.get_training_parser(), arguments)
    with torch.device("meta"):
        c = (
            registered(GraphTransformer)
            .build_model(args, SimpleNamespace(target_dictionary=DICTIONARY))
            .config
        )
    sizes = (
        c.encoder_embed_dim,
        c.model_dim,
        c.attention_heads,
        c.encoder_layers,
        c.decoder_layers,
    )
    assert (*sizes, c.dropout, c.copy_feedback) == expected
