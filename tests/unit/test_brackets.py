"""PENMAN as other tools write it, and the advice for a bracket that is missing."""

import json
import random
import re

import penman
import pytest
from support.graphs import parse

from fairseq_amr.alignment.links import Link
from fairseq_amr.alignment.notation import Written
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.errors import InputError
from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.graph.roles import uninverted

WANT = """\
(w / want-01
      :ARG0 (p / person :name (n / name :op1 "Ada")
            :mod (o / old))
      :ARG1 (g / go-02
            :ARG0 p
            :ARG4 (c / city
                  :poss p))
      :polarity -
      :time (t / today))"""


def error_of(text):
    with pytest.raises(InputError) as raised:
        parse(text)
    return raised.value


def triples(graph):
    turned = ((t, uninverted(r), s) if uninverted(r) else (s, r, t) for s, r, t in graph.edges)
    return sorted((graph.nodes[s], role, graph.nodes[t]) for s, role, t in turned)


@pytest.mark.parametrize("space", "\xa0\u202f\u2007")
def test_a_no_break_space_inside_a_value_belongs_to_it(space):
    graph = parse("(i / ice_cream :quant 10_000 :mod New_York~e.2)".replace("_", space))
    assert graph == parse('(i / "ice_cream" :quant "10_000" :mod "New_York")'.replace("_", space))
    assert decode_line(" ".join(encode_line(graph)).split()) == graph


def test_a_no_break_space_between_tokens_is_a_space():
    assert parse(f"{WANT} # a note".replace(" ", "\xa0")) == parse(WANT)
    assert parse("(c / cat\xa0# a note\n)") == parse("(c / cat)")


def test_whatever_penman_writes_after_a_shuffle_has_the_same_triples():
    shapes = set()
    for seed in range(60):
        graph = penman.decode(WANT)
        random.Random(seed).shuffle(graph.triples)
        text = penman.encode(graph, top="w", indent=None)
        shapes.update(re.findall(r"\(\w( :|\))", text))
        assert triples(parse(text)) == triples(parse(WANT)), text
    assert shapes == {")", " :"}


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("(a / and :op1 (g) :op2 (g / girl))", "(a / and :op1 (g / girl) :op2 g)"),
        (
            "(a :op1 (g / girl :mod (a / and) :poss (a)))",
            "(a / and :op1 (g / girl :mod a :poss a))",
        ),
    ],
)
def test_a_variable_in_brackets_is_a_reference(written, plain):
    assert parse(written) == parse(plain)


def test_alignments_can_point_below_such_a_reference():
    written = Written("(a / and :op1 (g :mod (t / tall~e.1)) :op2 (g / girl~e.2))")
    links = written.read_markers()
    assert links == [Link(1, 2), Link(2, 1)]
    for field in (written.jamr_field(links), written.isi_field(links)):
        assert written.read_field(field) == links


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(a / and :op1 (b / boy) :op2 (g))", "'g' has no '/ concept'"),
        ("(a / and :op1 (g / girl) :op2 (g / goat) :op3 (g))", "'g' is ambiguous"),
        *(
            (f"(a / and :op1 (b / boy) {role} g)", "'g' is never defined.*quotes")
            for role in (":op2", ":mod", ":poss", ":ARG1", ":time", ":location-of")
        ),
        ("(a / and :op1 (b / boy) :op2 i)", "'i' is never defined"),
    ],
)
def test_a_reference_needs_one_definition(text, cause):
    assert re.search(cause, error_of(text).cause)


@pytest.mark.parametrize(
    "text", [WANT, WANT.replace("      ", "\t"), penman.format(penman.parse(WANT), indent=2)]
)
def test_each_missing_bracket_is_placed_on_its_own_line(text):
    for found in re.finditer(r"\)", text):
        line = 1 + text.count("\n", 0, found.start())
        error = error_of(text[: found.start()] + text[found.end() :])
        if line == 1 + text.count("\n"):
            assert error.cause.endswith(f"1 ')' missing; by the indentation, on line {line}")
        else:
            assert (error.line, error.cause[:13]) == (line, "1 ')' missing")


def test_roles_may_hang_below_a_node_that_opened_in_the_middle_of_a_line():
    text = "(w / want\n  :ARG0 (p / man :name (n / name\n    :op1 1))\n  :ARG1 (g / go\n  :mod 2)"
    assert error_of(text).line == 4


def test_the_first_of_several_places_is_named():
    error = error_of(WANT.replace("old))", "old").replace("p))", "p)"))
    assert error.line == 3
    assert re.fullmatch(r"2 '\)' missing: .*'o / old'.*':ARG1'.*; 1 more .*", error.cause)


@pytest.mark.parametrize("layout", [" ", "\n", "\n  "])
def test_no_place_is_guessed_where_the_indentation_shows_none(layout):
    error = error_of(re.sub(r"\n +", layout, WANT.replace("p))", "p)")))
    assert error.line == 1
    assert error.cause == "the graph that starts here is never closed: 1 ')' missing"


def test_in_json_the_message_names_the_node(write):
    path = write("f.jsonl", "\n" + json.dumps({"amr": WANT.replace("p))", "p)")}))
    with pytest.raises(InputError, match=r":2: .*'g / go-02' ends before ':polarity'"):
        list(read_entries(path))


def test_each_missing_opening_bracket_is_called_that():
    for found in re.finditer(r"\((\w / [\w-]+)", WANT):
        error = error_of(WANT[: found.start()] + WANT[found.start() + 1 :])
        assert error.line == 1 + WANT.count("\n", 0, found.start())
        assert error.cause == f"a '(' is missing before {found[1]!r}"


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("b/boy)", "'(' is missing"),
        ("b / boy", "needs '(' and ')'"),
        ("km/h", "double quotes"),
        ("m/s", "double quotes"),
        ("1 / 2", "double quotes"),
    ],
)
def test_quotes_are_advised_only_for_a_value(value, advice):
    assert advice in error_of(f"(r / run-02 :mod {value})").cause
