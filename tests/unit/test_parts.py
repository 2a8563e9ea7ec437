"""Large graphs are said in parts that lose nothing, and unknown roles are never lost in silence."""

import json
import warnings

import pytest
from hypothesis import given
from support.graphs import graphs, line, parse
from support.models import build, save

import fairseq_amr
from fairseq_amr.errors import InputError
from fairseq_amr.faithful.in_parts import InParts, plan
from fairseq_amr.faithful.rewording import reworded, unknown_roles
from fairseq_amr.graph.draft import Traced
from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.systems.neural.system import NeuralSystem

FIGS = " ".join(f":op{n} (f{n} / fig :quant {n})" for n in range(1, 10))
CLAUSES = " ".join(f":op{n} (g{n} / go :ARG0 (b{n} / boy))" for n in range(1, 5))


def parts(text, most_nodes=10_000, freely=True):
    found = plan(Traced.of(parse(text)), lambda g: len(g.nodes) <= most_nodes, freely=freely)
    return [line(part.graph) for part in found]


def test_a_conjunction_of_many_clauses_is_parted_only_by_a_faithful_search():
    assert parts(f"(a / and {CLAUSES} :time (n / now))") == ["(go :ARG0 (boy) :time (now))"] * 4
    assert len(parts(f"(a / and {CLAUSES})", freely=False)) == 1
    assert len(parts(f"(a / and {CLAUSES})", most_nodes=5, freely=False)) == 4


def test_a_long_list_is_said_in_groups_with_its_context():
    found = parts(f"(e / eat :ARG0 (b / boy :mod (o / old)) :ARG1 (a / and {FIGS}))")
    figs = "(and :op1 (fig :quant {}) :op2 (fig :quant {}) :op3 (fig :quant {}))"
    clause = "(eat :ARG0 (boy :mod (old)) :ARG1 {})"
    assert found == [clause.format(figs.format(n, n + 1, n + 2)) for n in (1, 4, 7)]


def test_a_shared_condition_and_a_quantified_subject_stay_whole_in_each_part():
    clauses = " ".join(f":op{n} (g{n} / go :ARG0 s)" for n in range(2, 5))
    first, condition = "(go :ARG0 (boy :mod (no))", ":condition (win :ARG0 (team) :ARG1 (cup)))"
    graph = f"(a / and :op1 (g / go :ARG0 (s / boy :mod (n / no))) {clauses}"
    graph += " :condition (w / win :ARG0 (t / team) :ARG1 (c / cup)))"
    assert parts(graph) == [f"{first} {condition}"] * 4


def test_a_large_branch_comes_back_with_its_negation_and_what_identifies_it():
    man = f"(m / man :mod (o / old) :ARG0-of (e / eat :ARG1 (o2 / or {FIGS})))"
    graph = f"(s / multi-sentence :snt1 (g / go :polarity - :ARG0 {man})"
    assert parts(graph + " :snt2 (r / regret :ARG0 m :ARG1 g))")[1] == (
        "(regret :ARG0 (man :mod (old)) :ARG1 (go :polarity -))"
    )


@pytest.mark.parametrize(
    "graph",
    [
        "(m / multi-sentence)",
        "(m / multi-sentence :snt1 (a / echo :ARG1 m) :snt2 (b / boy))",
        "(m / multi-sentence :snt1 (a / echo) :snt2 7)",
        f"(a / and :polarity - {CLAUSES})",
        f"(o / or {CLAUSES})",
        f"(e / eat :polarity - :ARG1 (a / and {FIGS}))",
        f"(w / win :condition (a / and {FIGS}))",
        f"(e / eat :ARG1 (a / and {FIGS} :mod (o / only)))",
        f"(b / buy :ARG1 (a / and {FIGS}) :ARG3 (d / dollar :quant 900))",
        f"(c / choose-01 :ARG2 (a / and {FIGS}))",
    ],
)
def test_a_graph_whose_parts_would_mean_something_else_stays_whole(graph):
    assert parts(graph) == [line(parse(graph))]


@given(graphs(), graphs())
def test_every_edge_is_in_some_part(first, second):
    shift = 1 + len(first.nodes)
    edges = [Edge(0, ":snt1", 1), Edge(0, ":snt2", shift), Edge(shift, ":topic", 1)]
    edges += (Edge(s + 1, role, t + 1) for s, role, t in first.edges)
    edges += (Edge(s + shift, role, t + shift) for s, role, t in second.edges)
    graph = Graph.rooted([Node("multi-sentence"), *first.nodes, *second.nodes], edges)
    found = plan(Traced.of(graph), lambda _: True, freely=True)
    kept = {(at[s], role, at[t]) for part, at in found for s, role, t in part.edges}
    assert len(found) == 2
    assert kept == {edge for edge in graph.edges if edge.source}


@pytest.mark.parametrize(("faults_in_parts", "expected"), [(0, [2, 2]), (1, [5])])
def test_a_faulty_sentence_is_replaced_by_its_parts_if_they_are_better(faults_in_parts, expected):
    graph = parse("(a / and :op1 (g / go :ARG0 (b / boy)) :op2 (e / eat :ARG0 (c / cat)))")
    in_parts = InParts(
        lambda found: enumerate(len(part.origins) for part in found),
        lambda size: 2 if size == 5 else faults_in_parts,
    )
    assert list(in_parts([[Traced.of(graph)]])) == [(0, expected)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save(build("cache_transition"), tmp_path_factory.mktemp("model"))


def test_a_graph_that_cannot_be_parted_is_an_error_with_its_line(folder, cli, write, monkeypatch):
    monkeypatch.setattr(NeuralSystem, "fits", lambda _, graph: len(graph.nodes) < 3)
    large = "(w / want :ARG0 (b / boy) :ARG1 (g / go))"
    with pytest.raises(InputError, match=r"graphs\[1\]:2: the graph is too large"):
        fairseq_amr.load(folder).generate(["(b / boy)", f"\n{large}"])
    source = write("in.amr", f"{large}\n\n(a / and {CLAUSES})\n")
    result = cli("generate", source, "--model", folder, "--keep-going", "--plain", status=1)
    assert "in.amr:1: the graph is too large" in result.err
    assert [bool(each) for each in result.out.splitlines()] == [False, True]


def test_the_report_and_the_run_of_a_parted_graph_are_in_the_users_terms(folder, cli, write):
    source = write("in.amr", f"(a / and {CLAUSES})")
    record = json.loads(cli("generate", source, "--model", folder, "--format", "jsonl").out)
    assert sorted(each["node"] for each in record["phrases"]) == list(range(1, 9))
    words, sentence = record["report"]["words"], record["sentence"]
    assert "".join(sentence[w["start"] : w["end"]] for w in words) == sentence.replace(" ", "")


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (
            "(d / date-entity :year 2012 :quarter 3)",
            "(date-entity :name (name :op1 third :op2 quarter :op3 of :op4 2012))",
        ),
        ("(d / date-entity :century 12)", "(date-entity :name (name :op1 12th :op2 century))"),
        ("(d / date-entity :year 2012)", "(date-entity :year 2012)"),
        ("(w / war :prep-against (c / cat))", "(war :mod (against :op1 (cat)))"),
        ("(g / go :tense past :quant 2000000)", "(go :quant 2\\_million)"),
    ],
)
def test_a_role_that_a_model_lacks_is_reworded(graph, expected):
    knows = {":year", ":name", ":mod", ":quant"}.__contains__
    assert line(reworded(parse(graph), knows).graph) == expected
    assert unknown_roles(parse(graph), knows) == ()


def test_a_role_that_cannot_be_reworded_is_warned_of(folder, cli, write):
    graph = "(g / go :subevent-of (e / echo))"
    message = "the model does not know :subevent-of"
    assert f"in.amr:1: {message}" in cli("generate", write("in.amr", graph), "--model", folder).err
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fairseq_amr.load(folder).generate([graph])
    assert any(f"graphs[0]: {message}" in str(each.message) for each in caught)
