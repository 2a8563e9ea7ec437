"""Graphs for tests: from text, and at random."""

from hypothesis import strategies as st

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.line import encode_line

AWKWARD = ["(", ")", ":ARG0", "#1", "<unk>", "</s>", "<0x41>", "<word>", "a b", "\\", '"', "n0", ""]
AWKWARD += ["￭", "⇧", "▁", "~e.1", "“", "\x85", "\\u0041", "-", "# ::id 3", "```"]
ROLES = [":ARG0", ":ARG1-of", ":mod", ":consist-of", ":op1", ":polarity", ":prep-on-behalf-of"]

characters = st.characters(exclude_categories=["Cs"], exclude_characters="\n\r\x00")
labels = st.one_of(st.sampled_from(AWKWARD), st.text(characters, max_size=6))


def parse(text):
    return single_entry(text, "test").parse().graph


@st.composite
def graphs(draw):
    """With re-entrancies, cycles, self-loops, repeated edges and any text in labels."""
    nodes = [Node(draw(labels))]
    edges = []
    for _ in range(draw(st.integers(0, 10))):
        concepts = st.sampled_from([i for i, node in enumerate(nodes) if not node.constant])
        source, role = draw(concepts), draw(st.sampled_from(ROLES))
        kind = draw(st.sampled_from(["concept", "constant", "re-entrancy"]))
        if role == ":polarity":  # only some values are legal
            edges.append(Edge(source, role, len(nodes)))
            nodes.append(Node("-", constant=True))
            continue
        edges.append(Edge(source, role, draw(concepts) if kind == "re-entrancy" else len(nodes)))
        if kind != "re-entrancy":
            nodes.append(Node(draw(labels), constant=kind == "constant"))
    return Graph.rooted(nodes, edges)


def shuffled(graph, chance):
    """The same graph, with every node's branches in a random order."""
    return Graph.rooted(graph.nodes, chance.sample(graph.edges, len(graph.edges)))


def line(graph):
    """Its line, as short as it can be read."""
    return " ".join(encode_line(graph)).replace("( ", "(").replace(" )", ")")
