"""The parser's decoder, which scores the moves of `transitions.growth`.

    p(move) = p(parent, word) · p(stem | parent, word) · p(role | ..., stem) · p(kind | ..., stem)

The first factor is one softmax over all pairs of a concept on the trail and a word, and the end.
An edge is thus judged from the states of both its words, which takes far fewer examples to learn
than a line of brackets does.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.embedding import WordEmbedding
from fairseq_amr.nn.linear import linear
from fairseq_amr.nn.mixture import IMPOSSIBLE, Likelihood
from fairseq_amr.systems.parser.batch import MoveBatch, StemIds
from fairseq_amr.systems.parser.encoder import Reading
from fairseq_amr.systems.parser.growth import NUM_KINDS, PLAIN, SAID_HERE
from fairseq_amr.systems.parser.word_cues import NUM_FORMS
from fairseq_amr.tokens.dictionary import PAD, UNK

_DISTANCES = (-12, -7, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 8, 13)  # each is the least of its class
_NUM_DISTANCES = len(_DISTANCES) + 1
_NUM_USES = 4


class Pointers(NamedTuple):
    """The words as the decoder sees them, each (sentences, words, ...)."""

    keys: Tensor
    as_node: Tensor
    as_child: Tensor
    by_uses: Tensor  # what a word's score gains once it has so many nodes
    present: Tensor
    forms: Tensor
    hidden: Tensor


class History(NamedTuple):
    """The place above the root and the nodes so far, each (rows, nodes + 1, ...)."""

    states: Tensor  # as a parent, and as an elder sibling
    words: Tensor
    kinds: Tensor


class Frontier(NamedTuple):
    scores: Tensor  # (rows, steps, 1 + depth * words) log-probabilities; first comes the end
    queries: Tensor  # (rows, steps, depth, 2 * dim)
    distances: Tensor  # (rows, steps, depth, words) from the parent's word
    uses: Tensor  # (rows, steps, words)


class PointerDecoder(nn.Module):
    def __init__(
        self, stem_ids: StemIds, embedding: WordEmbedding, *, width: int, dim: int, dropout: float
    ) -> None:
        super().__init__()
        self.dictionary = stem_ids.dictionary
        self.stem_ids, self.dim = stem_ids, dim
        num_words, embed_dim = embedding.table.shape
        self.embedding = embedding
        self.dropout = Dropout(dropout)
        self.views = linear(width, 3 * dim + _NUM_USES)
        self.top = nn.Parameter(torch.randn(dim))
        self.roles = _embedding(len(stem_ids.roles), dim)
        self.kinds = _embedding(NUM_KINDS, dim)
        self.lstm = nn.LSTM(dim, dim, batch_first=True)
        self.as_relative = linear(dim, 4 * dim)
        self.as_step = linear(dim, 2 * dim, bias=False)
        self.point = linear(2 * dim, dim + 2 * _NUM_DISTANCES + _NUM_USES + 1, gain=0.5)
        self.as_parent = linear(2 * dim, dim)
        self.relations = _embedding(_NUM_DISTANCES * _NUM_USES, dim)
        self.stem_hidden = linear(3 * dim, 2 * dim)
        self.stem_output = linear(2 * dim, embed_dim + NUM_FORMS)
        self.stem_bias = nn.Parameter(torch.full((num_words,), -3.0))
        self.said = _embedding(SAID_HERE + 1, 2 * dim)
        self.detail_hidden = linear(4 * dim, 2 * dim)
        self.detail_output = linear(2 * dim, len(stem_ids.roles) + NUM_KINDS + 1)
        # Plain attributes: they follow from the dictionary, and are not stored with the weights.
        self._is_stem = torch.zeros(num_words, dtype=torch.bool)
        self._is_stem[[UNK, *stem_ids.stems]] = True
        self._has_sense = torch.zeros(num_words, NUM_KINDS, dtype=torch.bool)
        self._has_sense[torch.tensor(stem_ids.senses, dtype=torch.long).view(-1, 2).unbind(1)] = (
            True
        )

    def pointers(self, reading: Reading) -> Pointers:
        keys, as_node, as_child, by_uses = self.views(reading.states).split(self.dim, dim=2)
        return Pointers(keys, as_node, as_child, by_uses, *reading[1:])

    def start(self, reading: Reading) -> "Run":
        return Run(self, self.pointers(reading))

    def node(self, word: Tensor, stems: Tensor, kinds: Tensor, roles: Tensor) -> Tensor:
        """`word` is from `Pointers.as_node`."""
        return word + self.embedding(stems) + self.kinds(kinds) + self.roles(roles)

    def frontier(
        self, pointers: Pointers, history: History, steps: Tensor, trails: Tensor, uses: Tensor
    ) -> Frontier:
        """steps: (rows, steps, dim) from the LSTM; trails: (rows, steps, depth)"""
        rows, length = history.words.shape
        parents = trails + length * torch.arange(rows, device=trails.device)[:, None, None]
        siblings = parents - trails + F.pad(trails[..., 1:], (0, 1))
        states = history.states.reshape(2 * rows * length, -1)
        queries = F.embedding(2 * parents, states) + F.embedding(2 * siblings + 1, states)
        queries = self.dropout(F.relu(queries + self.as_step(steps)[:, :, None]))
        sizes = [self.dim, _NUM_DISTANCES, _NUM_DISTANCES, _NUM_USES, 1]
        aims, by_parent, by_sibling, by_uses, end = self.point(queries).split(sizes, dim=3)

        num_words = uses.size(2)
        places = torch.arange(num_words, device=uses.device)
        classes = torch.bucketize(places - places[:, None], uses.new_tensor(_DISTANCES), right=True)
        distances, from_sibling = (classes[history.words.take(x)] for x in (parents, siblings))
        uses = uses.clamp_max(_NUM_USES - 1)
        scores = (aims.flatten(1, 2) @ pointers.keys.transpose(1, 2)).view_as(distances)
        scores = (
            scores * self.dim**-0.5
            + by_parent.gather(3, distances)
            + by_sibling.gather(3, from_sibling)
            + by_uses.gather(3, uses[:, :, None].expand_as(distances))
            + pointers.by_uses.transpose(1, 2).gather(1, uses)[:, :, None]
        ).float()

        is_empty = trails[..., 1:2] == 0
        is_open = torch.cat([is_empty, history.kinds.take(parents[..., 1:]) >= PLAIN], dim=2)
        allowed = is_open[..., None] & pointers.present[:, None, None]
        end = end[:, :, 0].float().masked_fill(is_empty, IMPOSSIBLE)
        scores = torch.cat([end, scores.masked_fill(~allowed, IMPOSSIBLE).flatten(2)], dim=2)
        return Frontier(scores.log_softmax(2), queries, distances, uses)

    def edges(
        self, pointers: Pointers, frontier: Frontier, chosen: tuple[Tensor, Tensor, Tensor, Tensor]
    ) -> Tensor:
        """The row, step, depth and word of some moves -> (moves, 3 * dim)"""
        row, step, depth, word = chosen
        parent = self.as_parent(frontier.queries[row, step, depth])
        relation = frontier.distances[chosen] * _NUM_USES + frontier.uses[row, step, word]
        child = pointers.as_child[row, word] + self.relations(relation)
        return self.dropout(torch.cat([parent, child, parent * child.tanh()], dim=1))

    def stems(self, edges: Tensor, forms: Tensor, hidden: Tensor) -> Tensor:
        """Log-probabilities, (moves, words + forms). What can be copied is not generated."""
        output = self.stem_output(self.dropout(F.relu(self.stem_hidden(edges))))
        query, by_place = output.tensor_split([-NUM_FORMS], dim=1)
        generated = F.linear(query, self.embedding.table).float()
        known = forms.masked_fill(hidden[:, None], UNK)
        copied = by_place + generated.gather(1, known)
        banned = (~self._is_stem).to(forms.device).expand_as(generated).scatter(1, forms, True)
        banned[:, UNK] = False
        banned = torch.cat([banned, forms == PAD], dim=1)
        scores = torch.cat([generated + self.stem_bias, copied], dim=1)
        return scores.masked_fill(banned, IMPOSSIBLE).log_softmax(1)

    def details(self, edges: Tensor, stems: Tensor, said: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probabilities of the roles, and those of the kinds."""
        inputs = torch.cat([edges, self.dropout(self.embedding(stems))], dim=1)
        hidden = self.dropout(F.relu(self.detail_hidden(inputs) + self.said(said)))
        output = self.detail_output(hidden).float()
        roles, kinds, trust = output.tensor_split([-NUM_KINDS - 1, -1], dim=1)
        self._has_sense = self._has_sense.to(stems.device)
        return roles.log_softmax(1), (kinds + trust * self._has_sense[stems]).log_softmax(1)

    def forward(self, moves: MoveBatch, reading: Reading) -> Likelihood:
        pointers = self.pointers(reading)
        words, kinds, made = moves["words"], moves["kinds"], moves["labels"] > 0
        is_copy = moves["labels"] >= self.dictionary.num_words
        hidden = pointers.hidden.gather(1, words)
        stems = moves["stems"].masked_fill(is_copy & hidden, UNK)
        at_words = pointers.as_node.gather(1, words[..., None].expand(-1, -1, self.dim))
        nodes = self.node(at_words, stems, kinds, moves["roles"])
        nodes = self.dropout(torch.cat([self.top.expand(len(nodes), 1, -1), nodes], dim=1))
        history = History(self.as_relative(nodes), F.pad(words, (1, 0)), F.pad(kinds, (1, 0)))
        num_words = pointers.present.size(1)
        uses = F.pad(F.one_hot(words, num_words).cumsum(1), (0, 0, 1, 0))
        frontier = self.frontier(pointers, history, self.lstm(nodes)[0], moves["trails"], uses)
        pointed = F.pad((1 + moves["depths"] * num_words + words) * made, (0, 1))
        total = _picked_and_mean(frontier.scores, pointed)  # (2, batch, moves + 1)

        row, step = made.nonzero(as_tuple=True)
        edges = self.edges(pointers, frontier, (row, step, moves["depths"][made], words[made]))
        of_stems = self.stems(edges, pointers.forms[row, words[made]], hidden[made])
        of_roles, of_kinds = self.details(edges, stems[made], moves["said"][made])
        rest = (
            _picked_and_mean(of_stems, moves["labels"][made])
            + _picked_and_mean(of_roles, moves["roles"][made]) * (step > 0)
            + _picked_and_mean(of_kinds, kinds[made])
        )
        picked, mean = total.permute(1, 2, 0).index_put((row, step), rest.T, True).unbind(2)
        is_copy = F.pad(is_copy, (0, 1))
        generated, copied = (picked.masked_fill(x, IMPOSSIBLE) for x in (is_copy, ~is_copy))
        return Likelihood(generated, copied, mean)


class Run:
    """The decoder one move at a time, with a row for each hypothesis."""

    def __init__(self, decoder: PointerDecoder, pointers: Pointers) -> None:
        self._decoder, self.pointers = decoder, pointers
        rows, self.num_words = pointers.present.shape
        self._uses = torch.zeros_like(pointers.present, dtype=torch.long)
        top, zeros = decoder.top.expand(rows, 1, -1), self._uses[:, :1]
        self._history = History(decoder.as_relative(top), zeros, zeros)
        self._step, self._state = decoder.lstm(top)

    def tensor(self, ids: Sequence[Any]) -> Tensor:
        return self._uses.new_tensor(ids)

    def frontier(self, trails: Sequence[tuple[int, ...]]) -> Frontier:
        depth = max(2, *map(len, trails))
        padded = self.tensor([trail + (0,) * (depth - len(trail)) for trail in trails])
        return self._decoder.frontier(
            self.pointers, self._history, self._step, padded[:, None], self._uses[:, None]
        )

    def advance(
        self, rows: Tensor, words: Tensor, stems: Tensor, kinds: Tensor, roles: Tensor
    ) -> None:
        decoder = self._decoder
        node = decoder.node(self.pointers.as_node[rows, words], stems, kinds, roles)[:, None]
        self.pointers = Pointers(*(each.index_select(0, rows) for each in self.pointers))
        latest = (decoder.as_relative(node), words[:, None], kinds[:, None])
        pairs = zip(self._history, latest, strict=True)
        self._history = History(*(torch.cat([x.index_select(0, rows), y], 1) for x, y in pairs))
        self._uses = self._uses[rows] + F.one_hot(words, self.num_words)
        self._step, self._state = decoder.lstm(node, tuple(x[:, rows] for x in self._state))


def _embedding(size: int, dim: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(size, dim) * 0.3, freeze=False)


def _picked_and_mean(scores: Tensor, ids: Tensor) -> Tensor:
    """The mean, for label smoothing, is over what is possible."""
    possible = (scores > IMPOSSIBLE / 2).float()
    mean = (scores * possible).sum(-1) / possible.sum(-1)
    return torch.stack([scores.gather(-1, ids[..., None]).squeeze(-1), mean])
