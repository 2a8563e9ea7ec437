"""Tiny T5s and BARTs with random weights, saved as the hub would serve them."""

import string

import pytest
import torch

from fairseq_amr.plugin.dataset import sample_of
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.systems.pretrained.network import Pretrained, PretrainedConfig
from support.graphs import parse
from support.models import DICTIONARY, registered

transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

FAMILIES = ["t5", "flan", "bart"]
_WORDS = ["the", "boy", "want", "go", "to", "not", "person", "and", "echo", "ARG", "op"]


def write_base(folder, family, seed=0):
    torch.manual_seed(seed)
    tokenizer = _bart_tokenizer() if family == "bart" else _t5_tokenizer()
    model = _bart(len(tokenizer)) if family == "bart" else _t5(len(tokenizer) + 3, family == "flan")
    with torch.no_grad():  # so that no bias is 0 and no norm is the identity
        for tensor in model.state_dict().values():
            tensor += 0.1 * torch.randn_like(tensor)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def _t5(size, flan):
    config = transformers.T5Config(
        **{"vocab_size": size, "d_model": 32, "d_kv": 6, "d_ff": 48, "num_heads": 4},
        num_layers=2,
        relative_attention_num_buckets=8,
        relative_attention_max_distance=12,
        decoder_start_token_id=0,
        feed_forward_proj="gated-gelu" if flan else "relu",
        tie_word_embeddings=not flan,
    )
    model = transformers.T5ForConditionalGeneration(config)
    if flan:
        model.lm_head.weight = torch.nn.Parameter(0.2 * torch.randn(size, 32))
    return model


def _bart(size):
    sizes = {"layers": 2, "attention_heads": 4, "ffn_dim": 48}
    config = transformers.BartConfig(
        vocab_size=size,
        d_model=32,
        max_position_embeddings=64,
        scale_embedding=True,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
    )
    return transformers.BartForConditionalGeneration(config)


def _t5_tokenizer():
    specials = ["<pad>", "</s>", "<unk>"]
    pieces = [*specials, "▁", *(f"▁{w}" for w in _WORDS), *string.ascii_letters, *"0123456789.,-'"]
    backend = tokenizers.Tokenizer(tokenizers.models.Unigram([(p, -1.0) for p in pieces], 2))
    backend.normalizer = tokenizers.normalizers.NFKC()
    splitters = tokenizers.pre_tokenizers
    backend.pre_tokenizer = splitters.Sequence([splitters.WhitespaceSplit(), splitters.Metaspace()])
    backend.decoder = tokenizers.decoders.Metaspace()
    backend.add_special_tokens([*specials, *(f"<extra_id_{n}>" for n in range(12))])
    return _wrapped(backend, "$A </s>")


def _bart_tokenizer():
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    vocabulary = {piece: index for index, piece in enumerate([*specials, *alphabet])}
    backend = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = tokenizers.decoders.ByteLevel()
    backend.add_special_tokens(specials)
    return _wrapped(backend, "<s> $A </s>", bos_token="<s>")


def _wrapped(backend, template, **specials):
    marks = [(token, backend.token_to_id(token)) for token in template.split() if token != "$A"]
    backend.post_processor = tokenizers.processors.TemplateProcessing(template, None, marks)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<pad>", eos_token="</s>", unk_token="<unk>", **specials
    )


def build(base, *, disturbed=True, **options):
    """`disturbed` makes the adapters do something."""
    torch.manual_seed(0)
    sizes = {"adapter_dim": 16, "graph_adapter_dim": 8, "dropout": 0.0, "tuning": "graph_adapters"}
    model = registered(Pretrained)(
        PretrainedConfig(base_model=str(base), **sizes | options), DICTIONARY
    )
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.1 * disturbed * torch.randn_like(parameter)
    return model.eval()


def dataset(model, pairs, **options):
    graphs = [parse(graph) for graph, _ in pairs]
    sentences = [
        DICTIONARY.encode_line(" ".join(DICTIONARY.settings.sentence_tokens(text, graph)))
        for graph, (_, text) in zip(graphs, pairs, strict=True)
    ]
    sources = list(map(DICTIONARY.encode_graph, graphs))
    return model.driver_type([model]).pairs(Split(graphs=sources, sentences=sentences, **options))


def batch(model, pairs):
    return sample_of(dataset(model, pairs).batch(range(len(pairs))))
