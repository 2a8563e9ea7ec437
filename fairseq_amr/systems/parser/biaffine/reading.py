"""Runs the network on sentences: first for their nodes, and then for the edges between nodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F

from fairseq_amr.graph.graph import Node
from fairseq_amr.systems.parser.batch import stacked
from fairseq_amr.systems.parser.biaffine.arborescence import Scores
from fairseq_amr.systems.parser.biaffine.nodes import END
from fairseq_amr.systems.parser.biaffine.pairs import ABSENT, Placed, Sentence, SentenceBatch

_MOST_NODES_OF_A_WORD = 6


@dataclass(frozen=True)
class EdgeScores:
    """Log-probabilities for the nodes of one sentence."""

    nodes: Sequence[Placed]
    parents: Scores  # (child, parent) as the graph would be written; the root is its own parent
    joined: Scores  # (node, node) that there is an edge in either direction
    roles: Scores  # (source, target, role) given that there is one


class Reading:
    """A batch of sentences that the network has read."""

    @torch.inference_mode()
    def __init__(self, network: Any, sentences: Sequence[Sentence], batch: SentenceBatch) -> None:
        self._network, self._sentences, self._batch = network, sentences, batch
        self._words = network.read(batch)

    @torch.inference_mode()
    def nodes(self) -> list[list[Placed]]:
        """Let each word say its likeliest label until it ends. Every sentence gets a concept."""
        network, offers, states = self._network, self._batch["offers"], self._words
        tagger, lexicon = network.decoder.nodes, network.lexicon
        generated, twins = tagger.generated.tolist(), tagger.choice_of(offers[..., 1])
        going = self._batch["words"][..., 0] != ABSENT
        words = torch.arange(going.size(1), device=going.device).expand_as(going)
        said = states.new_zeros(*going.shape, network.config.encoder_embed_dim)
        found: list[list[Placed]] = [[] for _ in self._sentences]
        for _ in range(_MOST_NODES_OF_A_WORD):
            chances = tagger(states, words, said, offers).exp()
            # A label that is both offered and generated has the two chances together.
            offered = chances[..., len(generated) :] * (twins != END)[:, None]
            choices = chances.scatter_add(2, twins[:, None].expand_as(offered), offered).argmax(2)
            going = going & (choices != END)
            if not going.any():
                break
            features = []
            for (row, word), choice in zip(
                going.nonzero().tolist(), choices[going].tolist(), strict=True
            ):
                if choice < len(generated):
                    node = lexicon.node(generated[choice])
                else:
                    node = self._sentences[row].offered[choice - len(generated)].node
                found[row].append(Placed(word, node))
                features.append(lexicon.features(node))
            said[going] += network.encoder.embedding(words.new_tensor([features]))[0]
        return [sorted(_with_a_concept(each), key=lambda node: node.word) for each in found]

    @torch.inference_mode()
    def edges(
        self, nodes: Sequence[Sequence[Placed]], rows: Sequence[int] = ()
    ) -> list[EdgeScores]:
        """Score the edges among nodes. `rows` names their sentences, if not each in turn."""
        rows = list(rows or range(len(nodes)))
        network, scorer = self._network, self._network.decoder.edges
        pairs = zip((self._sentences[row] for row in rows), nodes, strict=True)
        table = stacked(
            [sentence.node_table(own, network.lexicon) for sentence, own in pairs], ABSENT
        )
        table = table.to(self._words.device)
        joints = scorer(self._words[rows], table, network.encoder.embedding(table[..., 4:]))
        present = table[..., 0] != ABSENT
        graph, one, other = (present[:, None] & present[..., None]).triu(1).nonzero(as_tuple=True)
        both_ways = scorer.roles(joints, graph, one, other)
        roles = both_ways.new_full((*joints.joined.shape, both_ways.size(2)), -torch.inf)
        roles[graph, one, other], roles[graph, other, one] = both_ways.unbind(1)
        tables = [
            each.cpu().numpy() for each in (joints.parents, F.logsigmoid(joints.joined), roles)
        ]
        return [
            EdgeScores(own, *(each[row, : len(own), : len(own)] for each in tables))
            for row, own in enumerate(nodes)
        ]


def _with_a_concept(nodes: list[Placed]) -> list[Placed]:
    if any(not each.node.constant for each in nodes):
        return nodes
    return [*nodes, Placed(0, Node("thing" if nodes else "amr-empty"))]
