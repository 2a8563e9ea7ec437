"""A pretrained model's two halves: its encoder and its decoder."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.faithful.pausing import give_way
from fairseq_amr.nn.decoder import Decoder, Encoder, IncrementalState
from fairseq_amr.nn.graph_layer import Edges, Incidence
from fairseq_amr.nn.history import History
from fairseq_amr.nn.memory import Memory
from fairseq_amr.systems.pretrained.adapter import Structure
from fairseq_amr.systems.pretrained.batch import MOST_CLIMB, SubwordBatch
from fairseq_amr.systems.pretrained.parts import Parts
from fairseq_amr.systems.pretrained.subword_output import SubwordSoftmax
from fairseq_amr.tokens.dictionary import PAD, GraphDictionary

_MARK_GAIN = 4.0  # lets the marks keep up with the adapters under one learning rate


class SubwordEncoder(Encoder):
    """A role's embedding is the mean of its name's subwords, plus learned marks."""

    mark_scale: Tensor

    def __init__(
        self, dictionary: GraphDictionary, parts: Parts, graph_dim: int, marked: bool
    ) -> None:
        """`graph_dim` is 0 without graph adapters. Unless `marked`, roles are plain text."""
        super().__init__(dictionary)
        self.words, self.word_scale, self.stack = parts.words, parts.word_scale, parts.encoder
        sizes = (dictionary.num_roles, MOST_CLIMB + 1, 2)  # the last columns of a batch's `marks`
        self.marks = nn.ModuleList(nn.Embedding(size, parts.dim) for size in sizes if marked)
        for weight in self.marks.parameters():
            nn.init.normal_(weight, std=0.2 / _MARK_GAIN)
        self.register_buffer("mark_scale", _MARK_GAIN * parts.words.weight.detach()[::16].std())
        self.roles = nn.Embedding(dictionary.num_roles, graph_dim) if graph_dim else None

    def forward(self, graphs: SubwordBatch) -> Memory:
        ids = graphs["copy_ids"]
        present = ids != PAD
        states = self.stack.enter(self.embed(graphs))  # (graphs, length, dim)
        places = torch.arange(ids.size(1), device=ids.device)
        mask = self.stack.biased(
            _mask(present, self.words.weight), (places - places[:, None])[None]
        )
        structure = self._structure(graphs)
        for layer in self.stack.layers:
            give_way()
            states = layer.encode(states, mask, structure)
        return Memory(self.stack.leave(states), present, ids, ids.new_zeros(len(ids), 0, 2), 0)

    def embed(self, graphs: SubwordBatch) -> Tensor:
        if not self.marks:
            return self.words(graphs["copy_ids"]) * self.word_scale
        rows, places, *kinds = graphs["marks"].T
        names = F.embedding_bag(graphs["role_pieces"], self.words.weight, graphs["role_offsets"])
        marks = sum(table(kind) for table, kind in zip(self.marks, kinds, strict=True))
        roles = names + self.mark_scale * marks
        return self.words(graphs["copy_ids"]).index_put((rows, places), roles) * self.word_scale

    def _structure(self, graphs: SubwordBatch) -> Structure | None:
        if self.roles is None:
            return None
        owners, num_nodes = graphs["owners"].flatten(), graphs["num_nodes"] + 1
        sources, roles, targets = graphs["edges"].T.contiguous()
        used, role_of_edge = roles.unique(return_inverse=True)
        edges = Edges(Incidence(sources, num_nodes), role_of_edge, Incidence(targets, num_nodes))
        sizes = owners.bincount(minlength=num_nodes).clamp_min(1)[:, None]
        return Structure(owners, sizes, self.roles(used), edges)


class SubwordDecoder(Decoder):
    def __init__(self, dictionary: GraphDictionary, parts: Parts) -> None:
        super().__init__(dictionary)
        self.words, self.word_scale, self.stack = parts.words, parts.word_scale, parts.decoder
        self.opening = parts.opening
        self.output = parts.output

    def mixture(
        self, words: Tensor, memory: Memory, incremental_state: IncrementalState | None = None
    ) -> SubwordSoftmax:
        searching = incremental_state is not None
        history = self.state_in(incremental_state, lambda: History(memory)) if searching else None
        start = history.length if history else 0
        # fairseq starts a sentence with `</s>`, and a pretrained model with one or two of its own.
        opening = words.new_tensor(self.opening).expand(len(words), -1)
        new = torch.cat([opening, words[:, 1:]], dim=1)[:, start:]
        states = self.stack.enter(self.words(new) * self.word_scale, start)  # (rows, length, dim)
        if history:
            history.advance(new.size(1))
            states, mask = memory.by_graph(states), history.mask
        else:
            mask = memory.states.new_full((1, 1, new.size(1), new.size(1)), -torch.inf).triu(1)
        mask = self.positioned(mask)
        padding, shape = _mask(memory.present, memory.states), states.shape
        for layer in self.stack.layers:
            states = layer.decode(states, mask, memory, padding, history).view(shape)
        states = self.stack.leave(states).view(*new.shape, -1)
        return self.output(states[:, -words.size(1) :].contiguous(), memory.copy_ids)

    def positioned(self, mask: Tensor) -> Tensor:
        """Add the scores of relative positions to a mask: (graphs, 1, words, entries)."""
        # The entries that a word can see are in order, and end with itself.
        seen = (mask[:, 0] == 0).cumsum(2)
        return self.stack.biased(mask, seen - seen[:, :, -1:])


def _mask(present: Tensor, like: Tensor) -> Tensor:
    """(graphs, length) -> (graphs, 1, 1, length), to add to attention scores"""
    return like.new_zeros(present.shape).masked_fill_(~present, -torch.inf)[:, None, None]
