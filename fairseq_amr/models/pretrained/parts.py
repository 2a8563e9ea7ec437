"""Takes Hugging Face's T5 and BART apart, and puts their weights into one kind of layer."""

from typing import Any

import torch
from torch import Tensor, nn

from fairseq_amr.data.subwords import Subwords
from fairseq_amr.modules.borrowed import Layer, RelativeBias, Residual, Stack
from fairseq_amr.modules.decoder_layer import Attention
from fairseq_amr.modules.subword_output import SubwordOutput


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


def _t5_stack(stack: Any) -> Stack:
    first = stack.block[0].layer[0].SelfAttention
    reach = first.relative_attention_max_distance
    buckets = first._relative_position_bucket(
        torch.arange(-reach, reach + 1),
        bidirectional=not first.is_decoder,
        num_buckets=first.relative_attention_num_buckets,
        max_distance=reach,
    )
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
    last.DenseReluDense.dropout = nn.Identity()
    return Layer(
        attending(own.SelfAttention, own.layer_norm),
        attending(source[0].EncDecAttention, source[0].layer_norm) if source else None,
        Residual(last.DenseReluDense, last.layer_norm, norm_first=True),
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
