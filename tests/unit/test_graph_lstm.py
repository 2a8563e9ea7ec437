"""The model against Song et al.'s (2018) equations, one node, letter and word at a time."""

import pytest
import torch
from support.graphs import parse
from support.literal import LiteralModel
from support.models import DICTIONARY, PAIRS, WORDS, batch, build, encode


class LiteralLstm(LiteralModel):
    def lstm(self, name, suffix, x, h, c):
        w_x, w_h, b_x, b_h = (
            self.weights[f"{name}.{part}{suffix}"]
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        i, f, g, o = (w_x @ x + b_x + w_h @ h + b_h).chunk(4)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        return o.sigmoid() * c.tanh(), c

    def label(self, text):
        h = c = torch.zeros(self.config.model_dim // 2).double()
        for byte in text.encode():
            letter = self.weights["encoder.characters.table.weight"][byte]
            h, c = self.lstm("encoder.characters.lstm", "_l0", letter, h, c)
        return self.affine("encoder.node", torch.cat([self.embed(text), h]))

    def encode(self, labels, edges):
        x = [self.label(text) for text in labels]
        zero, roles = torch.zeros_like(x[0]), self.weights["encoder.roles.weight"]
        cells, states = list(x), [each.tanh() for each in x]
        for _ in range(self.config.encoder_layers):
            before = list(states)
            for j in range(len(x)):
                parents = [(i, role) for i, role, target in edges if target == j]
                children = [(k, role) for source, role, k in edges if source == j]
                of_states, of_edges = [], []
                for side in (parents, children):
                    joined = [torch.cat([roles[DICTIONARY.role_id(r)], x[k]]) for k, r in side]
                    of_edges.append(sum((self.affine("encoder.edge", e) for e in joined), zero))
                    of_states.append(sum((before[k] for k, _ in side), zero))
                gates = self.affine("encoder.edge_gates", torch.cat(of_edges))
                f, i, o, u = (
                    gates + self.affine("encoder.state_gates", torch.cat(of_states))
                ).chunk(4)
                cells[j] = f.sigmoid() * cells[j] + i.sigmoid() * u.tanh()
                states[j] = o.sigmoid() * cells[j].tanh()
        return [self.affine("encoder.output", torch.cat(p)) for p in zip(states, x, strict=True)]

    def probabilities(self, words, labels, nodes):
        nodes = torch.stack(nodes)
        c = nodes.mean(0)
        h, context, coverage = c.tanh(), torch.zeros_like(c), torch.zeros(len(nodes)).double()
        for previous, word in zip(["</s>", *words], [*words, "</s>"], strict=True):
            e = self.embed(previous)
            h, c = self.lstm("decoder.lstm", "", torch.cat([e, context]), h, c)
            hidden = [
                self.affine("decoder.key", node)
                + self.affine("decoder.query", h)
                + covered * self.weights["decoder.coverage"]
                for node, covered in zip(nodes, coverage, strict=True)
            ]
            alpha = torch.cat(
                [self.affine("decoder.score", each.tanh()) for each in hidden]
            ).softmax(0)
            context, coverage = alpha @ nodes, coverage + alpha
            logits = self.affine(
                "decoder.output", self.affine("decoder.readout", torch.cat([h, context]))
            )
            theta = self.affine("decoder.gate", torch.cat([h, context, e])).sigmoid()
            generated = logits.softmax(0)[self.words.index(word)] if word in self.words else 0
            copied = sum(a for a, label in zip(alpha, labels, strict=True) if label == word)
            yield (theta * generated + (1 - theta) * copied).item()


def test_encoder_and_decoder_follow_the_equations():
    model = build("graph_lstm", share_all_embeddings=False)
    literal, sample = LiteralLstm(model, DICTIONARY), batch(model, PAIRS)
    states = encode(model, sample).states
    scores = model(**sample["net_input"])[0].gather(2, sample["model_target"][..., None])
    for row, (text, sentence) in enumerate(PAIRS):
        graph = parse(text)
        labels = [node.label for node in graph.nodes]
        nodes = literal.encode(labels, graph.edges)
        assert torch.allclose(states[row, : len(nodes)].double(), torch.stack(nodes), atol=1e-5)
        words = [word if word in WORDS + labels else "<unk>" for word in sentence.split()]
        expected = list(literal.probabilities(words, labels, nodes))
        assert scores[row, : len(expected), 0].exp().tolist() == pytest.approx(expected, rel=1e-3)
