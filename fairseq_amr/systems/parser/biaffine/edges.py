"""How nodes are joined: biaffine scores for all pairs, after Dozat and Manning (2017, 2018).

Three things are scored: each node's parent as the graph would be written, whether two nodes are
joined at all, and if so by which role in which direction. None depends on another edge, so the
probability of any edge of any graph can be read off in one pass.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.nn.mixture import IMPOSSIBLE

_DISTANCES = (1, 2, 3, 4, 5, 7, 10, 15, 25)  # in words: where each bucket starts
_BUCKETS = 2 * len(_DISTANCES) + 1
_MOST_TWINS = 2
_HEADS = 8


class Joints(NamedTuple):
    states: Tensor  # (batch, nodes, dim)
    distances: Tensor  # (batch, nodes, nodes) buckets
    parents: Tensor  # (batch, child, parent) log-probabilities; the root is its own parent
    joined: Tensor  # (batch, nodes, nodes) symmetric logits


class NodeLayer(nn.Module):
    """A Transformer layer over nodes, whose attention knows how far apart their words are."""

    def __init__(self, dim: int, dropout: float) -> None:
        super().__init__()
        self.attending = nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, 3 * dim))
        self.by_distance = nn.Embedding(_BUCKETS, _HEADS)
        self.attended = nn.Sequential(nn.Linear(dim, dim), Dropout(dropout))
        self.feed_forward = nn.Sequential(
            *(nn.LayerNorm(dim), nn.Linear(dim, 2 * dim), nn.GELU()),
            *(nn.Linear(2 * dim, dim), Dropout(dropout)),
        )

    def forward(self, states: Tensor, distances: Tensor, present: Tensor) -> Tensor:
        # (3, batch, heads, nodes, dim / heads)
        heads = self.attending(states).unflatten(2, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        queries, keys, values = heads.unbind(0)
        bias = self.by_distance(distances).permute(0, 3, 1, 2)
        bias = bias.masked_fill(~present[:, None, None], -torch.inf)
        mixed = F.scaled_dot_product_attention(queries, keys, values, attn_mask=bias)
        states = states + self.attended(mixed.transpose(1, 2).flatten(2))
        return states + self.feed_forward(states)


class EdgeScorer(nn.Module):
    def __init__(
        self, *, dim: int, label_dim: int, layers: int, roles: int, dropout: float
    ) -> None:
        super().__init__()
        self.of_word, self.of_label = nn.Linear(dim, dim), nn.Linear(label_dim, dim)
        self.of_twins = nn.Embedding(_MOST_TWINS + 1, dim, padding_idx=0)
        self.layers = nn.ModuleList(NodeLayer(dim, dropout) for _ in range(layers))
        self.norm = nn.Sequential(nn.LayerNorm(dim), Dropout(dropout))
        self.sides = nn.Linear(dim, 3 * dim)
        self.pair_distance = nn.Embedding(_BUCKETS, dim // 2)
        self.pair_scores, self.root = nn.Linear(dim // 2, 2), nn.Linear(dim, 1)
        self.role_sides = nn.Linear(dim, 3 * dim)
        self.role_distance = nn.Embedding(_BUCKETS, dim)
        self.role_product = nn.Linear(dim // 2, dim, bias=False)
        self.role_scores = nn.Linear(dim, roles)

    def forward(self, words: Tensor, nodes: Tensor, labels: Tensor) -> Joints:
        """(batch, words, dim), `GraphTables.nodes`, (batch, nodes, label_dim)"""
        owners, keys, _, twins = nodes[..., :4].unbind(2)
        present, rows = owners >= 0, torch.arange(len(nodes), device=nodes.device)[:, None]
        apart = owners[:, None] - owners[..., None]
        steps = torch.bucketize(apart.abs(), owners.new_tensor(_DISTANCES), right=True)
        distances = len(_DISTANCES) + apart.sign() * steps

        states = self.of_word(words[rows, owners]) + self.of_label(labels)
        states = states + self.of_twins(twins.clamp(0, _MOST_TWINS))
        for layer in self.layers:
            states = layer(states, distances, present)
        states = self.norm(states)

        child, parent, one, other, left, right = self.sides(states).chunk(6, dim=2)
        pairs = (left[:, :, None] + right[:, None] + self.pair_distance(distances)).relu_()
        as_parent, as_joined = self.pair_scores(pairs).unbind(3)
        scale = child.size(2) ** -0.5
        parents = (scale * child @ parent.mT + as_parent).float()
        parents = parents.diagonal_scatter(self.root(states)[..., 0].float(), dim1=1, dim2=2)
        is_concept = present & (keys % 2 == 0)
        parents = parents.masked_fill(~is_concept[:, None], IMPOSSIBLE).log_softmax(2)
        joined = (scale * one @ other.mT + as_joined).float()
        return Joints(states, distances, parents, (joined + joined.mT) / 2 - 2)

    def roles(self, joints: Joints, graph: Tensor, one: Tensor, other: Tensor) -> Tensor:
        """Give the log-probabilities of joined pairs' roles: (pairs, 2, roles).

        The middle axis is the direction: from `one` to `other`, and then back.
        """
        dim, count = joints.states.size(2), joints.states.size(1)
        sides = self.role_sides(joints.states).flatten(0, 1).split([3 * dim // 2] * 2, dim=1)
        sources, targets = torch.stack([one, other], dim=1), torch.stack([other, one], dim=1)
        source, target = (
            F.embedding(graph[:, None] * count + nodes, side)
            for nodes, side in zip((sources, targets), sides, strict=True)
        )
        hidden = source[..., :dim] + target[..., :dim]
        hidden = hidden + self.role_product(source[..., dim:] * target[..., dim:])
        hidden = hidden + self.role_distance(joints.distances[graph[:, None], sources, targets])
        scores = self.role_scores(F.gelu(hidden)).float()
        return scores.flatten(1).log_softmax(1).view_as(scores)

    def loss(self, joints: Joints, nodes: Tensor, edges: Tensor) -> Tensor:
        """Sum it over the batch. Any parent of a re-entrant node is a right one."""
        present = nodes[..., 0] >= 0
        graph, row = (edges[..., 0] >= 0).nonzero(as_tuple=True)
        parent, child, source, role, target = edges[graph, row].unbind(1)
        is_parent = torch.zeros_like(joints.parents, dtype=torch.bool)
        is_parent[graph, child, parent] = True
        of_parents = -joints.parents.masked_fill(~is_parent, IMPOSSIBLE).logsumexp(2)[present]

        pairs = (present[:, None] & present[..., None]).triu(1)
        is_joined = (is_parent | is_parent.mT)[pairs].float()
        of_joints = F.binary_cross_entropy_with_logits(
            joints.joined[pairs], is_joined, reduction="sum"
        )
        real = row > 0
        roles = self.roles(joints, graph[real], source[real], target[real])[:, 0]
        return of_parents.sum() + of_joints + F.nll_loss(roles, role[real], reduction="sum")
