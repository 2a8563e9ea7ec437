"""The baselines' encoders and the ablations against their equations, one vertex at a time."""

from collections import Counter

import pytest
import torch
from hypothesis import given, settings
from support.graphs import graphs, parse
from support.literal import LiteralModel
from support.models import DICTIONARY, PAIRS, batch, build, encode, output_bias, search

from fairseq_amr.errors import ModelError
from fairseq_amr.graph.linearization import linearize

# Of PAIRS, written out by hand.
LINEARISED = [
    "want :ARG0 boy :ARG1 ( go :ARG0 boy :polarity - )",
    "and :op1 ( person :name ( name :op1 Bolo :op2 Bolo ) ) :op2 ( person :ARG0 and :mod 17 )",
    "echo",
    "zither :ARG1 zither",
]


def text_of(graph, **options):
    return " ".join(token.text for token in linearize(graph, **options))


class Literal(LiteralModel):
    def token(self, text):
        if text[0] not in "():":
            return self.embed(text)
        symbols = self.weights["encoder.symbols.weight"]
        return symbols[{"(": -2, ")": -1}.get(text, DICTIONARY.role_id(text))]

    def bilstm(self, x):
        """With torch's own bidirectional LSTM."""
        dim, layers = (
            self.config.model_dim,
            1 + ("encoder.reader.forwards.1.bias_ih_l0" in self.weights),
        )
        lstm = torch.nn.LSTM(dim, dim, layers, bidirectional=True).double()
        for name, parameter in lstm.named_parameters():
            part, _, layer = name.removesuffix("_reverse").rpartition("_l")
            side = "backwards" if name.endswith("_reverse") else "forwards"
            parameter.data = self.weights[f"encoder.reader.{side}.{layer}.{part}_l0"]
        return torch.cat([lstm(torch.stack(x))[0], torch.stack(x)], dim=1)

    def transformer(self, x):
        x = [each + self.position(i) for i, each in enumerate(x)]
        for t in range(self.config.encoder_layers):
            layer = f"encoder.reader.layers.{t}"
            x = [each + self.multi_head(f"{layer}.attention", each, x) for each in x]
            x = [self.layer_norm(f"{layer}.attention_norm", each) for each in x]
            inner = [self.affine(f"{layer}.feed_forward.0", each).relu() for each in x]
            x = [
                self.layer_norm(
                    f"{layer}.final_norm", a + self.affine(f"{layer}.feed_forward.2", b)
                )
                for a, b in zip(x, inner, strict=True)
            ]
        return x

    def convolve(self, h, arcs):
        for t in range(self.config.encoder_layers):
            w = self.weights[f"encoder.convolution.updates.{t}.weight"].chunk(3, dim=1)
            before = list(h)
            for v, own in enumerate(before):
                total = self.weights[f"encoder.convolution.updates.{t}.bias"] + sum(
                    w[side] @ before[u] for u, side in neighbours(v, arcs)
                )
                gate = self.affine(f"encoder.convolution.highways.{t}", own).sigmoid()
                h[v] = gate * total.relu() + (1 - gate) * own
        return h

    def ggnn(self, labels, edges, distances):
        roles = self.weights["encoder.roles.weight"]
        h = [*map(self.embed, labels), *(roles[DICTIONARY.role_id(r)] for _, r, _ in edges)]
        positions = self.weights["encoder.positions.weight"]
        h = [each + positions[d] for each, d in zip(h, distances, strict=True)]
        arcs = [arc for e, (i, _, j) in enumerate(edges, len(labels)) for arc in ((i, e), (e, j))]
        weights = [
            *self.weights["encoder.gates.weight"].chunk(2),
            self.weights["encoder.candidate.weight"],
        ]

        def means(part, x):
            w, b = weights[part].chunk(3, dim=1), self.weights["encoder.biases"].chunk(3, 1)[part]
            return torch.stack(
                [
                    torch.stack([w[side] @ x[u] + b[side] for u, side in neighbours(v, arcs)]).mean(
                        0
                    )
                    for v in range(len(x))
                ]
            )

        h = torch.stack(h)
        for _ in range(self.config.encoder_layers):
            r, z = means(0, h).sigmoid(), means(1, h).sigmoid()
            h = (1 - z) * h + z * means(2, r * h).tanh()
        return h

    def single(self, labels, edges):
        h, roles = list(map(self.embed, labels)), self.weights["encoder.roles.weight"]
        for t in range(self.config.encoder_layers):
            layer = f"encoder.layers.{t}"
            joined = [torch.cat([h[i], roles[DICTIONARY.role_id(r)], h[j]]) for i, r, j in edges]
            triples = [self.affine(f"{layer}.triple", each) for each in joined]
            for v in range(len(h)):
                leaving, arriving = (
                    [r for r, edge in zip(triples, edges, strict=True) if edge[end] == v]
                    for end in (0, 2)
                )
                if self.config.inseparate_attention:
                    g = self.multi_head(f"{layer}.attention", h[v], leaving + arriving)
                else:
                    g_out = self.multi_head(f"{layer}.outgoing", h[v], leaving)
                    g_in = self.multi_head(f"{layer}.incoming", h[v], arriving)
                    s = self.affine(f"{layer}.fusion", torch.cat([g_out, g_in])).sigmoid()
                    g = s * g_out + (1 - s) * g_in
                inner = torch.nn.functional.gelu(self.affine(f"{layer}.feed_forward.0", g))
                update = self.affine(f"{layer}.feed_forward.2", inner)
                h[v] = self.layer_norm(f"{layer}.head_norm", h[v] + update)
        return h


def neighbours(v, arcs):
    """Each with 0 for a parent, 1 for a child and 2 for the vertex itself."""
    return [*((a, 0) for a, b in arcs if b == v), *((b, 1) for a, b in arcs if a == v), (v, 2)]


def assert_encodes(model, row, expected):
    memory, literal = encode(model, batch(model, PAIRS)), Literal(model, DICTIONARY)
    outputs = torch.stack([literal.affine("encoder.output", each) for each in expected])
    assert torch.allclose(memory.states[row, memory.present[row]].double(), outputs, atol=1e-4)


@pytest.mark.parametrize(
    ("variant", "reader"), [("seq2seq", "bilstm"), ("linear_transformer", "transformer")]
)
def test_a_sequence_encoder_reads_the_linearisation(variant, reader):
    model = build(variant, encoder_layers=2)
    literal = Literal(model, DICTIONARY)
    for row, line in enumerate(LINEARISED):
        assert_encodes(model, row, getattr(literal, reader)(list(map(literal.token, line.split()))))


@pytest.mark.parametrize("tree", [False, True])
def test_gcn_seq_convolves_and_then_reads(tree):
    model = build("gcn_seq", split_reentrancies=tree)
    literal = Literal(model, DICTIONARY)
    tokens = ["want", ":ARG0", "boy", ":ARG1", "go", ":ARG0", "boy", ":polarity", "-"]
    second_boy = 6 if tree else 2
    arcs = [(0, 1), (1, 2), (0, 3), (3, 4), (4, 5), (5, second_boy), (4, 7), (7, 8)]
    states = literal.convolve(list(map(literal.token, tokens)), arcs)
    states[6] = states[second_boy]
    assert_encodes(model, 0, literal.bilstm(states))


@pytest.mark.parametrize(
    ("row", "distances"),  # of the nodes, and then of the roles
    [(0, [0, 2, 2, 4, 1, 1, 3, 3]), (2, [0]), (3, [0, 1])],
)
def test_ggnn_steps_over_the_levi_graph(row, distances):
    model, graph = build("ggnn"), parse(PAIRS[row][0])
    labels = [node.label for node in graph.nodes]
    assert_encodes(model, row, Literal(model, DICTIONARY).ggnn(labels, graph.edges, distances))


@pytest.mark.parametrize("inseparate", [False, True])
def test_the_ablations_follow_section_5_5_2(inseparate):
    model = build("paper", single_representation=True, inseparate_attention=inseparate)
    assert any("fusion" in name for name in model.state_dict()) != inseparate
    for row, (text, _) in enumerate(PAIRS):
        graph = parse(text)
        labels = [node.label for node in graph.nodes]
        assert_encodes(model, row, Literal(model, DICTIONARY).single(labels, graph.edges))


@pytest.mark.parametrize("variant", ["seq2seq", "linear_transformer", "ggnn"])
def test_only_labels_are_copied(variant):
    model = build(variant)
    getattr(model.decoder, "generator", model.decoder).gate.bias.data.fill_(-50)
    sample = batch(model, PAIRS[:2])
    words = DICTIONARY.symbols[: DICTIONARY.num_words] + list(sample["examples"][1].graph.slot_ids)
    likely = model(**sample["net_input"])[0][1, 0].exp() > 1e-9
    assert {words[i] for i in likely.nonzero()[:, 0]} == {"and", "person", "name", "Bolo", "17"}


@pytest.mark.parametrize(
    ("variant", "copying", "says_it"),
    [("seq2seq", "unk", True), ("seq2seq", "none", False), ("small", "none", False)],
)
def test_without_a_gate_a_rare_label_is_said_only_in_place_of_unk(variant, copying, says_it):
    model = build(variant, copying=copying)
    assert batch(model, [PAIRS[3]])["model_target"][0, 1] == DICTIONARY.unk()
    output_bias(model)[DICTIONARY.unk()] = 20
    (hypotheses,) = search(model, [PAIRS[3]], beam=3)
    assert any("zither" in DICTIONARY.string(found["tokens"]) for found in hypotheses) == says_it


@settings(max_examples=40)
@given(graphs())
def test_a_linearisation_has_every_edge_once_in_either_order(graph):
    for shuffled in (False, True):
        tokens = linearize(graph, shuffled=shuffled)
        edges = [
            (tokens[tokens[token.parent].parent].node, tokens[token.parent].text, token.node)
            for token in tokens[1:]
            if token.node is not None
        ]
        assert Counter(edges) == Counter(graph.edges)


def test_the_random_order_does_not_leak_the_written_one():
    children = [f":ARG{i} (c{i} / {word} :mod {i} :quant 7)" for i, word in enumerate("abcdef")]
    one, other = (parse(f"(r / root {' '.join(each)})") for each in (children, children[::-1]))
    assert text_of(one, shuffled=True) == text_of(other, shuffled=True)
    assert len({text_of(one), text_of(other), text_of(one, shuffled=True)}) == 3


def test_the_order_of_children_reaches_a_model_unless_it_is_random():
    reordered = ("(w / want :ARG1 (g / go :polarity - :ARG0 (b / boy)) :ARG0 b)", PAIRS[0][1])
    for order in ("annotated", "random"):
        model = build("seq2seq", child_order=order)
        scores, _ = model(**batch(model, [PAIRS[0], reordered])["net_input"])
        assert torch.allclose(scores[0], scores[1], atol=1e-4) == (order == "random")


@pytest.mark.parametrize(
    ("variant", "options", "message"),
    [
        ("paper", {"inseparate_attention": True}, "builds on --single-representation"),
        ("paper", {"copying": "unk"}, "--copying must be gate or none, not 'unk'"),
        ("ggnn", {"child_order": "random"}, "--child-order needs --graph-encoder bilstm, "),
        ("seq2seq", {"child_order": "sorted"}, "must be annotated or random"),
        ("seq2seq", {"split_reentrancies": True}, "needs --graph-encoder gcn_seq, not bilstm"),
    ],
)
def test_options_that_would_be_ignored_are_refused(variant, options, message):
    with pytest.raises(ModelError, match=message):
        build(variant, **options)
