"""Every way of writing a meaning gives one graph, which still points at the user's nodes."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import graphs, line, parse, shuffled

from fairseq_amr.errors import InputError
from fairseq_amr.graph import inventory
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.tokens.settings import Settings

SING = "(s / sing-01 :ARG0 (b / boy){})"
LABELS = ["dog", "dog", "see-01", "and", "have-condition-91", "have-mod-91", "cause-01", "it"]
ROLES = [":ARG0", ":ARG1", ":ARG2", ":ARG1-of", ":mod", ":mod", ":condition-of", ":same-as", ":op1"]


def plain(text):
    return line(canonical(parse(text)).graph)


@st.composite
def tangles(draw):
    """Few labels and roles, so that branches tie and rewritings meet."""
    nodes, edges = [Node(draw(st.sampled_from(LABELS)))], []
    for _ in range(draw(st.integers(0, 14))):
        old = st.integers(0, len(nodes) - 1)
        target = draw(st.one_of(st.just(len(nodes)), st.just(len(nodes)), old))
        edges.append(Edge(draw(old), draw(st.sampled_from(ROLES)), target))
        if target == len(nodes):
            nodes.append(Node(draw(st.sampled_from(LABELS))))
    return Graph.rooted(nodes, edges)


@given(st.one_of(graphs(), tangles()), st.randoms(use_true_random=False))
def test_the_written_order_does_not_matter(graph, chance):
    assert canonical(shuffled(graph, chance)).graph == canonical(graph).graph


def test_branches_that_differ_only_in_what_they_share_are_told_apart():
    graph = parse(
        "(a / see-01 :mod (x / dog :poss (p / boy)) :mod (y / dog :poss (q / boy))"
        " :mod (z / dog :poss p) :ARG1 (r / run-02 :ARG0 y))"
    )
    assert len({canonical(shuffled(graph, random.Random(n))).graph for n in range(30)}) == 1


@given(graphs())
def test_plain_amr_is_only_reordered(graph):
    result, origins = canonical(graph)
    assert [graph.nodes[origin] for origin in origins] == list(result.nodes)
    edges = (Edge(origins[s], role, origins[t]) for s, role, t in result.edges)
    assert sorted(edges) == sorted(graph.edges)


@pytest.mark.parametrize("frame", sorted(inventory.REIFICATIONS))
def test_each_reification_becomes_its_role(frame):
    role, source, target = inventory.REIFICATIONS[frame]
    value = "-" if role == ":polarity" else "(v / value)"
    expected = plain(SING.format(f" {role} {value}"))
    assert plain(f"(h / {frame}-91 {target} {value} {source} {SING.format('')})") == expected
    assert plain(SING.format(f" {source}-of (h / {frame}-91 {target} {value})")) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        # Reifications, and what keeps one.
        ("(b / boat :ARG1-of (o / own-01 :ARG0 (i / i)))", "(boat :poss (i))"),
        ("(i / i :ARG0-of (o / own-01 :ARG1 (b / boat)))", "(i :ARG0-of (own-01 :ARG1 (boat)))"),
        ("(h / have-mod-91 :ARG1 (d / dog) :ARG2 (b / big))", "(big :domain (dog))"),
        (
            "(h / have-part-91 :ARG1 (c / car) :ARG2 (r / roof))",
            "(have-03 :ARG0 (car) :ARG1 (roof))",
        ),
        (
            "(k / know-01 :ARG1 (b / be-located-at-91 :ARG1 (c / cat) :ARG2 (m / mat)))",
            "(know-01 :ARG1 (be-located-at-91 :ARG1 (cat) :ARG2 (mat)))",
        ),
        (
            "(h / have-manner-91 :polarity - :ARG1 (s / sing-01) :ARG2 (l / loud))",
            "(have-manner-91 :polarity - :ARG1 (sing-01) :ARG2 (loud))",
        ),
        (
            "(h / have-polarity-91 :ARG1 (s / sing-01) :ARG2 — :time (t / today))",
            "(sing-01 :polarity - :time (today))",
        ),
        (
            "(h / have-part-91 :polarity - :ARG1 (c / car) :ARG2 (r / roof))",
            "(have-03 :polarity - :ARG0 (car) :ARG1 (roof))",
        ),
        # The main clause goes on top, where that keeps the sense.
        ("(r / rain-01 :condition-of (s / stay-01))", "(stay-01 :condition (rain-01))"),
        (
            "(r / rain-01 :ARG2-of (h / have-concession-91 :ARG1 (s / stay-01)))",
            "(stay-01 :concession (rain-01))",
        ),
        ("(r / rain-01 :cause-of (s / stay-01))", "(cause-01 :ARG0 (rain-01) :ARG1 (stay-01))"),
        (
            "(w / want-01 :ARG1 (r / rain-01 :condition-of (g / grow-01)))",
            "(want-01 :ARG1 (rain-01 :condition-of (grow-01)))",
        ),
        # UMR.
        ("(s / sing-01 :modstr FullNeg :aspect Activity)", "(sing-01 :polarity -)"),
        ("(s / sing-01 :polarity - :modal-strength full-negative)", "(sing-01 :polarity -)"),
        ("(s / sing-01 :modstr NeutNeg)", "(possible-01 :ARG1 (sing-01 :polarity -))"),
        ("(s / sing-01 :modstr PrtAff)", "(sing-01 :mod (probable))"),
        ("(s / sing-01 :mode imperative :modstr PrtAff)", "(sing-01 :mode imperative)"),
        ("(p / person :ref-person 1st :ref-number Dual)", "(we)"),
        ("(p / thing :refer-person 3rd :refer-number singular)", "(it)"),
        ("(d / dog :pl +)", "(dog :refer-number plural)"),
        ("(d / dog :refer-number paucal)", "(dog :refer-number plural)"),
        (
            "(g / give-01 :recipient (c / cat) :theme (f / fig) :actor (i / i) :place (h / here))",
            "(give-01 :ARG0 (i) :ARG1 (fig) :ARG2 (cat) :location (here))",
        ),
        (
            "(p / person :ARG1-of (h / have-rel-role-92 :ARG2 (i / i) :ARG3 (s / son)))",
            "(person :ARG0-of (have-rel-role-91 :ARG1 (i) :ARG2 (son)))",
        ),
        ("(w / want-01 :ARG1 (g / go-02 :modpred w))", "(want-01 :ARG1 (go-02))"),
        (
            "(a / annoy :experiencer (i / i) :stimulus (n / noise))",
            "(annoy :ARG0 (noise) :ARG1 (i))",
        ),
        (
            "(h / have-modal-strength-91 :ARG1 (s / sell-01) :ARG2 full-negative :aspect state)",
            "(sell-01 :polarity -)",
        ),
        ("(e / everyone :subtraction (i / i))", "(everyone :ARG2-of (except-01 :ARG1 (i)))"),
        ("(g / go-02 :polite -)", "(go-02)"),
        ("(g / go-02 :polarity umr-unknown)", "(go-02 :polarity (amr-unknown))"),
        # docAMR.
        (
            "(d / document :snt1 (e / eat-01 :ARG0 (c / cat))"
            " :snt2 (n / nap-01 :ARG0 (i / it :same-as c)))",
            "(multi-sentence :snt1 (eat-01 :ARG0 (cat)) :snt2 (nap-01 :ARG0 #2))",
        ),
        ("(d / document :mod (o / old))", "(document :mod (old))"),
    ],
)
def test_rewritings(written, expected):
    assert plain(written) == expected
    assert canonical(canonical(parse(written)).graph).graph == canonical(parse(written)).graph


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ("(g / go-02\n :polarity false)", ":polarity must be -, \\+ or amr-unknown, not 'false'"),
        ("(g / go-02\n :polarity (n / never))", ":polarity must be"),
        ("(h / have-polarity-91 :ARG1 (g / go-02)\n :ARG2 no)", ":polarity must be"),
        ("(g / go-02\n :polarity (n / -))", "write `:polarity -` without brackets"),
        ("(g / go-02\n :modstr FulNeg)", ":modal-strength must be"),
    ],
)
def test_a_value_that_could_reverse_a_sentence_is_never_guessed_at(graph, cause):
    with pytest.raises(InputError, match=f"test:2: {cause}"):
        parse(graph)


def test_a_negation_at_umrs_document_level_is_kept():
    layers = "# :: snt1\n# sentence level graph:\n(s1s / sell-01)\n# document level annotation:\n"
    layers += "(s1s0 / sentence :modal ((root :modal author) (author :{} s1s)))"
    assert plain(layers.format("full-negative")) == "(sell-01 :polarity -)"
    assert line(parse(layers.format("full-affirmative"))) == "(sell-01)"


def test_prepare_is_canonical_unless_it_is_asked_for_the_written_order(cli, write, tmp_path):
    corpus = write("a.amr", "# ::snt I see it.\n(s / see-01 :ARG1 (t / it) :ARG0 (i / i))\n")
    for flags, first in (([], ":ARG0"), (["--as-written"], ":ARG1")):
        cli("prepare", "--train", corpus, "--out", tmp_path / first[1:], *flags)
        assert (tmp_path / first[1:] / "train.graph").read_text().split()[2] == first
        assert Settings.read(tmp_path / first[1:]).canonical == (not flags)


def test_a_graph_at_the_limits_whose_branches_all_tie_is_still_ordered():
    edges = [Edge(0, ":mod", node) for node in range(1, 10_000)]
    graph = Graph.rooted([Node("dog")] * 10_000, edges)
    assert canonical(graph).graph == graph
