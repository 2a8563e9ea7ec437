import math
from argparse import Namespace
from types import SimpleNamespace

import pytest
import torch
from fairseq import options
from support.graphs import parse
from support.literal import LiteralModel

from fairseq_amr.corpus.settings import Settings
from fairseq_amr.criterions.copy_generator import CopyGeneratorCriterion
from fairseq_amr.data.dataset import GraphDataset
from fairseq_amr.data.dictionary import GraphDictionary
from fairseq_amr.models.graph_transformer import GraphTransformer, GraphTransformerConfig
from fairseq_amr.tasks.amr_graph import AmrGraphConfig, AmrGraphTask

WORDS = ["want", "boy", "go", "the", "to", "person", "name", "not", "-", "and", "echo", "went"]
DICTIONARY = GraphDictionary.build(
    Settings(), dict.fromkeys(WORDS, 2), dict.fromkeys([":ARG0", ":ARG1", ":op1", ":op2"], 2), 8
)
TASK = AmrGraphTask(AmrGraphConfig(), DICTIONARY)
PAIRS = [
    # A re-entrancy, a role with no embedding, and a word that is neither known nor in the graph.
    ("(w / want :ARG0 (b / boy) :ARG1 (g / go :ARG0 b :polarity -))", "the boy wants not to went"),
    # An unknown label twice, another once, a known one twice, and a cycle.
    (
        '(a / and :op1 (p / person :name (n / name :op1 "Bolo" :op2 "Bolo")) '
        ":op2 (q / person :ARG0 a :mod 17))",
        "Bolo Bolo and person 17",
    ),
    ("(e / echo)", "echo"),
    ("(e / zither :ARG1 e)", "the zither"),
]
VARIANTS = {
    "paper": {},
    "small": {"share_all_embeddings": True, "project_copy_scores": True, "copy_feedback": True},
}


@pytest.fixture(params=VARIANTS)
def model(request):
    torch.manual_seed(0)
    sizes = {"encoder_embed_dim": 10, "model_dim": 12, "encoder_layers": 3, "decoder_layers": 2}
    built = GraphTransformer(GraphTransformerConfig(**sizes, **VARIANTS[request.param]), DICTIONARY)
    built.start_from_scratch()
    with torch.no_grad():  # so that no bias is 0 and no norm is the identity
        for parameter in built.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    return built.eval()


def batch(pairs):
    graphs = [DICTIONARY.encode_graph(parse(graph)) for graph, _ in pairs]
    dataset = GraphDataset(graphs, [DICTIONARY.encode_line(text) for _, text in pairs], DICTIONARY)
    return dataset.collater([dataset[index] for index in range(len(pairs))])


def encode(model, sample):
    return model.encoder.forward_torchscript(sample["net_input"])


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
    states = encode(model, batch(PAIRS)).states
    for row, (text, _) in enumerate(PAIRS):
        graph = parse(text)
        nodes = LiteralModel(model, DICTIONARY).encode([n.label for n in graph.nodes], graph.edges)
        assert torch.allclose(states[row, : len(nodes)].double(), torch.stack(nodes), atol=1e-5)


def test_decoder_follows_the_equations(model):
    sample = batch(PAIRS)
    probabilities = model.get_normalized_probs(model(**sample["net_input"]), log_probs=False)
    for row, pair in enumerate(PAIRS):
        words = DICTIONARY.symbols[: DICTIONARY.num_words] + sample["slots"][row]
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

    loss, size, log = CopyGeneratorCriterion(TASK, smoothing)(model, batch(PAIRS))

    assert size == len(steps)
    assert loss.item() == pytest.approx((1 - smoothing) * nll + smoothing * uniform, rel=1e-5)
    assert log["nll_loss"].item() == pytest.approx(nll, rel=1e-5)
    assert log["copied"].item() == pytest.approx(sum(c[w] / p[w] for w, p, c in steps), rel=1e-4)


def test_batched_equals_single(model):
    together, _ = model(**batch(PAIRS)["net_input"])
    for row, pair in enumerate(PAIRS):
        (alone,), _ = model(**batch([pair])["net_input"])
        assert torch.allclose(together[row, : len(alone), : alone.size(1)], alone, atol=1e-4)


@pytest.mark.parametrize(
    "orders",
    [
        [[0, 0, 1, 1, 2, 2, 3, 3], [1, 0, 3, 3, 4, 5, 7, 6], [0, 1, 6, 7]],  # as beam search does
        [[3, 0, 0, 1], [2, 0, 1], [1]],
    ],
)
def test_incremental_equals_full_under_reordering(model, orders):
    sample = batch(PAIRS)
    words = sample["net_input"]["prev_output_tokens"]
    full, _ = model(**sample["net_input"])
    memory, state, rows = encode(model, sample), {}, torch.arange(len(PAIRS))
    for step in range(words.size(1)):
        scores, _ = model.decoder(words[rows, : step + 1], memory, state)
        real = words[rows, step] != DICTIONARY.pad()
        assert torch.allclose(scores[real, 0], full[rows, step][real], atol=1e-4)
        if step < len(orders):
            order = torch.tensor(orders[step])
            model.decoder.reorder_incremental_state_scripting(state, order)
            memory, rows = model.encoder.reorder_encoder_out(memory, order), rows[order]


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
    scores, _ = model(**batch([(original, text), (same, text)])["net_input"])
    assert torch.allclose(scores[0], scores[1], atol=1e-4)


def test_a_reentrancy_differs_from_a_second_node(model):
    original, text = PAIRS[0]
    tree = original.replace(":ARG0 b", ":ARG0 (b2 / boy)")
    states = encode(model, batch([(original, text), (tree, text)])).states
    assert not torch.allclose(states[0, 1], states[1, 1], atol=1e-2)


def test_every_parameter_gets_a_gradient(model):
    CopyGeneratorCriterion(TASK, 0.1)(model, batch(PAIRS))[0].backward()
    assert [name for name, p in model.named_parameters() if not p.grad.abs().sum() > 0] == []


def test_a_batch_without_edges_still_reaches_every_parameter(model):
    """Data-parallel training stops if one worker leaves a parameter out."""
    CopyGeneratorCriterion(TASK)(model, batch([PAIRS[2]]))[0].backward()
    assert all(p.grad.isfinite().all() for p in model.parameters())


@pytest.mark.parametrize("gate", [-200.0, 0.0, 200.0])
def test_loss_is_safe_in_fp16_even_with_a_saturated_gate(model, gate):
    with torch.no_grad():
        model.decoder.generator.gate.bias.fill_(gate)
    criterion = CopyGeneratorCriterion(TASK, 0.1)
    expected = criterion(model, batch(PAIRS))[0].item()
    loss = criterion(model.half(), batch(PAIRS))[0]
    loss.backward()
    assert loss.item() == pytest.approx(expected, rel=0.01)
    assert all(p.grad.isfinite().all() for p in model.parameters())


def search(model, pairs, **flags):
    generator = TASK.build_generator([model], Namespace(**flags))
    return TASK.inference_step(generator, [model], batch(pairs))


def test_search_scores_equal_rescoring(model):
    for (graph, _), hypotheses in zip(PAIRS, search(model, PAIRS, beam=3), strict=True):
        for found in hypotheses:
            steps = list(literal_steps(model, graph, DICTIONARY.string(found["tokens"])))
            expected = sum(math.log(p[word]) for word, p, _ in steps) / len(steps)
            assert found["score"].item() == pytest.approx(expected, abs=1e-4)


def test_a_prefix_ends_at_a_word_that_cannot_be_said(model):
    sample, generator = batch(PAIRS), TASK.build_generator([model], Namespace(beam=2))
    results = TASK.inference_step(generator, [model], sample, sample["target"][:, :3])
    first, second, *_ = (DICTIONARY.string(found[0]["tokens"]) for found in results)
    assert first.startswith("the boy")
    assert "<unk>" not in first
    assert second.startswith("Bolo Bolo and")


def test_each_graph_has_its_own_length_limit_and_is_told_of_reaching_it(model):
    with torch.no_grad():
        model.decoder.generator.output.bias[DICTIONARY.eos()] = -50
    for (graph, _), hypotheses in zip(PAIRS, search(model, PAIRS, beam=2), strict=True):
        lengths = [len(DICTIONARY.tokens(found["tokens"].tolist())) for found in hypotheses]
        assert lengths == [4 * len(parse(graph).nodes) + 20] * 2
        assert all(found["reached_limit"] for found in hypotheses)


@pytest.mark.parametrize("flags", [{"beam": 4}, {"beam": 100}, {"beam": 2, "sampling": True}])
def test_search_never_says_a_special_symbol(model, flags):
    with torch.no_grad():
        model.decoder.generator.output.bias[DICTIONARY.unsayable] = 8
    for hypotheses in search(model, PAIRS, **flags):
        assert all("<" not in DICTIONARY.string(found["tokens"]) for found in hypotheses)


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
        c = GraphTransformer.build_model(args, SimpleNamespace(target_dictionary=DICTIONARY)).config
    sizes = (
        c.encoder_embed_dim,
        c.model_dim,
        c.attention_heads,
        c.encoder_layers,
        c.decoder_layers,
    )
    assert (*sizes, c.dropout, c.copy_feedback) == expected
