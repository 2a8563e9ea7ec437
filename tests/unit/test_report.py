"""The report on a sentence, and the names and numbers that it invents."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.graphs import graphs, labels, parse

from fairseq_amr.grounding import rules
from fairseq_amr.grounding.concepts import concepts_of
from fairseq_amr.grounding.matcher import Matcher
from fairseq_amr.grounding.report import report_on

ADA = '(p / person :wiki "Ada_Lovelace" :name (n / name :op1 "Ada"))'
TWO_NEGATIONS = (
    "(k / know-01 :polarity - :ARG0 (i / i) :ARG1 (s / sing-01 :polarity - :ARG0 (b / boy)))"
)
DATE = '(g / go-02 :time (d / date-entity :month 5 :day 3 :weekday (m / monday) :time "17:00"))'


def country(name):
    return f'(f / film :mod (c / country :name (n / name :op1 "{name}")))'


@pytest.mark.parametrize(
    ("graph", "sentence", "nodes"),
    [
        (f"(g / give-up-07 :ARG0 {ADA})", "Ada gave it up.", [4, 0, None, 0, None]),
        ("(m / mouse :quant 21)", "twenty-one mice", [1, 1, 1, 0]),
        (DATE, "Go on Monday, May 3rd", [0, None, 4, None, 2, 3]),
        (TWO_NEGATIONS, "The boy doesn't sing, I don't know", [None, 5, 4, 3, None, 2, 1, 0]),
        (
            "(p / possible-01 :ARG1 (w / wash-01 :ARG0 (h / he)))",
            "He can wash himself",
            [2, 0, 1, 2],
        ),
        ("(c / contrast-01 :ARG2 (d / decide-01))", "But a decision", [0, None, 1]),
        (country("Italy"), "Italian films", [3, 0]),
    ],
)
def test_each_word_has_the_node_that_it_says(graph, sentence, nodes):
    assert [word.node for word in report_on(parse(graph), sentence).words] == nodes


@pytest.mark.parametrize(
    ("graph", "sentence", "missing"),
    [
        (TWO_NEGATIONS, "I know the boy doesn't sing.", ("negation", "know", (1,))),
        (TWO_NEGATIONS, "I don't know the boy sings.", ("negation", "sing", (4,))),
        (
            "(t / try-01 :polarity - :ARG1 (g / go-02 :polarity -))",
            "Try not to go.",
            ("negation", "try", (1,)),
        ),
        (
            "(s / sing-01 :polarity - :ARG0 (b / boy :mod (h / happy :polarity -)))",
            "The unhappy boy sings.",
            ("negation", "sing", (1,)),
        ),
        (f"(s / sing-01 :ARG0 {ADA})", "She sings.", ("name", "Ada", (4,))),
    ],
)
def test_what_is_unsaid_has_its_nodes(graph, sentence, missing):
    report = report_on(parse(graph), sentence)
    assert report.unsaid == (missing,)
    assert not report.faithful


@settings(max_examples=60)
@given(graphs(), st.lists(st.one_of(labels, st.sampled_from(["not", "2", "😀"]))).map(" ".join))
def test_any_report_covers_its_sentence_and_agrees_with_coverage(graph, sentence):
    report = report_on(graph, sentence)
    assert all(sentence[word.start : word.end] == word.text for word in report.words)
    assert "".join(word.text for word in report.words) == "".join(sentence.split())
    missing = Matcher(graph).match(sentence).unsaid()
    assert [each.kind for each in report.unsaid] == [each.kind for each in missing]
    assert all(sentence[each.start : each.end] == each.text for each in report.added)


def test_a_word_that_repeats_is_offered_a_bounded_number_of_times():
    graph = parse("(a / and" + "".join(f" :op{i} (d{i} / dog)" for i in range(1, 101)) + ")")
    assert len(rules.matches(concepts_of(graph), ["dog"] * 100, most_repeats=5)) == 500
    assert len({word.node for word in report_on(graph, "dog " * 100).words} - {None}) > 90


@pytest.mark.parametrize(
    ("graph", "sentence", "texts"),
    [
        (f"(s / sing-01 :ARG0 {ADA})", 'Yesterday I said, "Does Ada Lovelace sing?"', []),
        (
            f"(s / sing-01 :ARG0 {ADA})",
            "Tom and Adam sing twice in May.",
            ["Tom", "Adam", "twice", "May"],
        ),
        (DATE, "Go on Monday, May 3rd, at 5 PM.", []),
        (DATE, "Go on Friday, June 4.", ["Friday", "June", "4"]),
        (country("France"), "The French one.", []),
        (country("Mexico"), "Mexican and German films.", ["German"]),
        ("(g / god :mod (i / internet))", "The God of the Internet.", []),
        ("(s / star :quant 1000000)", "1 million stars", []),
        ("(s / star :quant 2)", "Two hundred stars", ["Two hundred"]),
        ("(s / star :quant 300)", "Two hundred stars", ["Two hundred"]),
        ("(w / want-02)", "I want 2.", ["2"]),
        ('(g / gene :name (n / name :op1 "BRAF" :op2 "V600E"))', "BRAFV600E, not p53", ["p53"]),
    ],
)
def test_invented_names_and_numbers_are_found(graph, sentence, texts):
    added = report_on(parse(graph), sentence).added
    assert [each.text for each in added if each.kind in ("name", "number")] == texts
