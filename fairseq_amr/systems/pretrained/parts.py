"""Takes Hugging Face's T5 and BART apart, and puts their weights into one kind of layer."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_amr.nn.decoder_layer import Attention
from fairseq_amr.systems.pretrained.layers import (
    Layer,
    RelativeBias,
    Residual,
    Stack,
    T5FeedForward,
)
from fairseq_amr.systems.pretrained.subword_output import SubwordOutput
from fairseq_amr.systems.pretrained.subwords import Subwords


class Parts(nn.Module):
    """All that is pretrained, with the embeddings in the order of `Subwords`."""

    def __init__(self, model: Any, subwords: Subwords) -> None:
        super().__init__()
        config = model.config
        inputs, outputs = model.get_input_embeddings().weight, model.lm_head.weight
        self.words = _table(inputs[subwords.original])
        tied = inputs.data_ptr() == outputs.data_ptr()
        table = self.words if tied else _table(outputs[subwords.original])
        self.dim: int = config.d_model
        self.opening = [subwords.renumbered[config.decoder_start_token_id], *subwords.opening]
        if config.model_type == "t5":
            self.word_scale = 1.0
            self.encoder, self.decoder = _t5_stack(model.encoder), _t5_stack(model.decoder)
            scaled = getattr(config, "scale_decoder_outputs", config.tie_word_embeddings)
            self.output = SubwordOutput(table, None, self.dim**-0.5 if scaled else 1.0)
        else:
            self.word_scale = self.dim**0.5 if config.scale_embedding else 1.0
            self.encoder, self.decoder = map(
                _bart_stack, (model.model.encoder, model.model.decoder)
            )
            self.output = SubwordOutput(table, model.final_logits_bias[0, subwords.original], 1.0)


def t5_buckets(count: int, reach: int, *, both_ways: bool) -> Tensor:
    """The class of each offset from -reach to reach, a key's position less the query's.

    T5 has `count` position embeddings, for ranges of offsets that grow logarithmically up to
    `reach` (Raffel et al. 2020). In its weights, the nearest half of the classes hold one distance
    each. An encoder gives half of all classes to the keys ahead, which a decoder never sees.

    >>> t5_buckets(8, 6, both_ways=True).tolist()
    [3, 3, 3, 2, 2, 1, 0, 5, 6, 6, 7, 7, 7]
    """
    classes = count // 2 if both_ways else count
    exact = classes // 2
    # In 32 bits, as in pretraining: rounding decides the class of a distance on a boundary.
    far = torch.arange(exact, reach + 1, dtype=torch.float32)
    share = (far / exact).log() / math.log(reach / exact)
    ranges = (exact + (share * (classes - exact)).long()).clamp(max=classes - 1)
    behind = torch.cat([torch.arange(exact), ranges])  # by distance, from 0
    ahead = behind[1:] + classes if both_ways else torch.zeros_like(behind[1:])
    return torch.cat([behind.flip(0), ahead])


def _t5_stack(stack: Any) -> Stack:
    first = stack.block[0].layer[0].SelfAttention
    count, reach = first.relative_attention_num_buckets, first.relative_attention_max_distance
    buckets = t5_buckets(count, reach, both_ways=not first.is_decoder)
    layers = (_t5_layer(*block.layer) for block in stack.block)
    relative = RelativeBias(first.relative_attention_bias, buckets)
    return Stack(layers, stack.final_layer_norm, relative=relative)


def _t5_layer(own: Any, *others: Any) -> Layer:
    def attending(theirs: Any, norm: nn.Module) -> Residual:
        # T5 does not divide its scores by the root of a head's width, and `Attention` does.
        query = _linear(theirs.q.weight * theirs.key_value_proj_dim**0.5, None)
        block = _attention(theirs.n_heads, query, theirs.k, theirs.v, theirs.o)
        return Residual(block, norm, norm_first=True)

    *source, last = others
    return Layer(
        attending(own.SelfAttention, own.layer_norm),
        attending(source[0].EncDecAttention, source[0].layer_norm) if source else None,
        Residual(T5FeedForward(last.DenseReluDense), last.layer_norm, norm_first=True),
    )


def _bart_stack(stack: Any) -> Stack:
    positions = _table(stack.embed_positions.weight[stack.embed_positions.offset :].clone())
    return Stack(map(_bart_layer, stack.layers), stack.layernorm_embedding, positions=positions)


def _bart_layer(layer: Any) -> Layer:
    def attending(theirs: Any, norm: nn.Module) -> Residual:
        maps = (theirs.q_proj, theirs.k_proj, theirs.v_proj, theirs.out_proj)
        return Residual(_attention(theirs.num_heads, *maps), norm, norm_first=False)

    decodes = hasattr(layer, "encoder_attn")
    feed_forward = nn.Sequential(layer.fc1, layer.activation_fn, layer.fc2)
    return Layer(
        attending(layer.self_attn, layer.self_attn_layer_norm),
        attending(layer.encoder_attn, layer.encoder_attn_layer_norm) if decodes else None,
        Residual(feed_forward, layer.final_layer_norm, norm_first=False),
    )


def _attention(heads: int, query: Any, key: Any, value: Any, output: Any) -> Attention:
    attention = Attention(heads, heads)  # of a token size, since all its weights are replaced
    bias = None if key.bias is None else torch.cat([key.bias, value.bias])
    attention.key_value = _linear(torch.cat([key.weight, value.weight]), bias)
    attention.query, attention.output = query, _linear(output.weight, output.bias)
    return attention


def _linear(weight: Tensor, bias: Tensor | None) -> nn.Linear:
    layer = nn.Linear(1, 1, bias=bias is not None)
    layer.out_features, layer.in_features = weight.shape
    layer.weight = nn.Parameter(weight.detach())
    if bias is not None:
        layer.bias = nn.Parameter(bias.detach())
    return layer


def _table(rows: Tensor) -> nn.Embedding:
    return nn.Embedding.from_pretrained(rows.detach(), freeze=False)
