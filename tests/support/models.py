"""Tiny untrained models of every kind, and a batch with the awkward cases."""

from argparse import Namespace
from dataclasses import asdict

import torch
from fairseq.models import MODEL_REGISTRY

from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.dataset import sample_of
from fairseq_amr.plugin.dictionary import StockDictionary
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
from fairseq_amr.systems.baselines.networks import (
    GcnSeq,
    Ggnn,
    GraphLstm,
    LinearTransformer,
    Seq2Seq,
)
from fairseq_amr.systems.cache_transition.network import CacheTransition
from fairseq_amr.systems.graph_transformer.network import GraphTransformer
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.systems.neural.storage import DefaultSearch, StoredModel, export
from fairseq_amr.tokens.settings import Settings
from support.graphs import parse

WORDS = ["want", "boy", "go", "the", "to", "person", "name", "not", "-", "and", "echo", "went"]
DICTIONARY = StockDictionary.build(
    Settings(), dict.fromkeys(WORDS, 2), dict.fromkeys([":ARG0", ":ARG1", ":op1", ":op2"], 2), 8
)
TASK = AmrGraphTask(AmrGraphConfig(), DICTIONARY)
FAITHFUL = AmrGraphTask(AmrGraphConfig(faithful=True), DICTIONARY)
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
LINKS = {  # node, word, node, word, ...
    "the boy wants not to went": [1, 1, 0, 2, 3, 3, 2, 5],
    "Bolo Bolo and person 17": [3, 0, 4, 1, 0, 2, 5, 3, 6, 4],
    "echo": [],
    "the boy want not to go": [1, 1, 0, 2, 3, 3, 2, 5],
    "to go the boy": [0, 1, 1, 3],
    "the boy to go": [1, 1, 0, 3],
    "the zither": [0, 1],
}
SMALL = ["share_all_embeddings", "project_copy_scores", "copy_feedback", "scale_fusion_gate"]
ABLATIONS = ["single_representation", "inseparate_attention"]
VARIANTS = {
    "paper": (GraphTransformer, {"decoder_layers": 2, "scale_fusion_gate": False}),
    "small": (GraphTransformer, {"decoder_layers": 2, **dict.fromkeys(SMALL, True)}),
    "global": (
        GraphTransformer,
        {"decoder_layers": 2, "global_layers": 2, "focus": True, **dict.fromkeys(SMALL, True)},
    ),
    "lstm to transformer": (GraphTransformer, {"decoder_layers": 1, "graph_encoder": "graph_lstm"}),
    "graph_lstm": (GraphLstm, {}),
    "cache_transition": (CacheTransition, {"cache_size": 3}),
    "transformer to cache": (
        CacheTransition,
        {"cache_size": 2, "graph_encoder": "graph_transformer"},
    ),
    "seq2seq": (Seq2Seq, {"encoder_layers": 1}),
    # seq2seq_anon's network. tests/unit/test_anonymization.py has it with its own data.
    "konstas": (
        Seq2Seq,
        {"encoder_layers": 2, "coverage": False, "copying": "unk", "child_order": "random"},
    ),
    "linear_transformer": (LinearTransformer, {"encoder_layers": 2, "decoder_layers": 1}),
    "ggnn": (Ggnn, {}),
    "gcn_seq": (GcnSeq, {"encoder_layers": 2}),
    "ablated": (
        GraphTransformer,
        {"decoder_layers": 1, "copying": "none", **dict.fromkeys(SMALL + ABLATIONS, True)},
    ),
    "tree to cache": (
        CacheTransition,
        {"cache_size": 2, "graph_encoder": "gcn_seq", "split_reentrancies": True},
    ),
}


def registered(kind):
    """The network's class as fairseq has it."""
    return MODEL_REGISTRY[kind.system]


def build(variant, **changes):
    torch.manual_seed(0)
    kind, options = VARIANTS[variant]
    sizes = {"encoder_embed_dim": 10, "model_dim": 12, "encoder_layers": 3}
    model = registered(kind)(kind.config_type(**sizes | options | changes), DICTIONARY)
    model.start_from_scratch()
    with torch.no_grad():  # so that no bias is 0 and no norm is the identity
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
    return model.eval()


def dataset(model, pairs, **options):
    dictionary = model.dictionary
    split = Split(
        graphs=[dictionary.encode_graph(parse(graph)) for graph, _ in pairs],
        sentences=[dictionary.encode_tokens(text.split()) for _, text in pairs],
        links=[LINKS.get(text, []) for _, text in pairs],
        **options,
    )
    return model.driver_type([model]).pairs(split)


def batch(model, pairs):
    return sample_of(dataset(model, pairs).batch(range(len(pairs))))


def encode(model, sample):
    return model.encoder(sample["net_input"]["source"])


def distribution(model, sample):
    return model.decoder.mixture(sample["net_input"]["previous"], encode(model, sample))


def search(model, pairs, task=TASK, **flags):
    generator = task.build_generator([model], Namespace(**flags))
    return task.inference_step(generator, [model], batch(model, pairs))


def fit(model, sample, loss_wanted=0.02):
    """Train on one batch, until the loss of a token is that low."""
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02, fused=True)
    criterion = CopyGeneratorCriterion(TASK)
    for _ in range(200):
        loss, size, _ = criterion(model, sample)
        if loss < loss_wanted * size:
            break
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
    return model


def save(model, folder):
    stored = StoredModel(
        source=folder,
        kind=type(model),
        options=asdict(model.config),
        dictionary=model.dictionary,
        weights=model.state_dict(),
    )
    export([stored], DefaultSearch(beam=2), folder)
    return folder


def output_bias(model):
    return getattr(model.decoder, "generator", model.decoder).output.bias.data


def bias_ending(model, logit):
    """Of the sentence, or for cache_transition of each phrase."""
    if model.system == "cache_transition":
        model.decoder.end.bias.data.fill_(logit)
    else:
        output_bias(model)[DICTIONARY.eos()] = logit
