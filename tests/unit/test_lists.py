"""A long list keeps its order and each count its noun, and `default` copies awkward values."""

import pytest
from support.graphs import parse

import fairseq_amr
from fairseq_amr.graph.literals_of_lists import counted_lists
from fairseq_amr.grounding.report import report_on


def listed(*items):
    """Each item is a count and a noun, or a noun."""
    nodes = (" :quant ".join(item.split()[::-1]) for item in items)
    return "(a / and " + " ".join(f":op{n} (x{n} / {x})" for n, x in enumerate(nodes, 1)) + ")"


FRUIT = f"(b / buy-01 :ARG0 (i / i) :ARG1 {listed('3 apple', '5 pear', '2 plum', '7 fig')})"


@pytest.mark.parametrize(
    ("things", "faults"),
    [
        ("three apples, five pears, two plums and seven figs", set()),
        ("apples (3), pears (5), plums (2) and figs (7)", set()),
        ("five pears, three apples, two plums and seven figs", {"order"}),
        ("five apples, three pears, two plums and seven figs", {"number"}),
        ("three apples, pears, five, two plums and seven figs", {"number"}),
        ("three apples, five pears, plums and seven figs two", {"number"}),
    ],
)
def test_the_check_holds_a_list_to_its_order_and_its_counts(things, faults):
    report = report_on(parse(FRUIT), f"I bought {things}.")
    assert {each.kind for each in (*report.unsaid, *report.added)} == faults


def test_a_short_list_may_change_its_order():
    assert report_on(parse(listed("oak", "elm", "ash")), "Ash, oak and elm.").faithful


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (("1 mouse", "2 person", "3 box"), ["one mouse, two people and three boxes"]),
        (("1 mouse", "2 person", "300 box"), ["1 mouse, 2 people and 300 boxes"]),
        (("2 mouse", "milk", "3 zorb", "4 box"), ["two mice", "four boxes"]),
        (("2 mouse", "3 box"), []),
    ],
)
def test_counted_things_are_written_by_rule(items, expected):
    found = counted_lists(parse(listed(*items)))
    assert [each.wordings[0] for each in found.values()] == expected


def test_the_default_model_copies_lists_and_awkward_values():
    items = "21 rope, 2 bucket, 54 candle, 14 apple, 40 pear, 57 spoon, 19 onion"
    values = {
        listed(*items.split(", ")): items.replace(",", "s,").replace(", 19", " and 19") + "s",
        "(m / monetary-quantity :quant 7500000000 :unit (d / dollar))": "$7.5 billion",
        "(a / area-quantity :quant 74 :unit (s / square-foot))": "74 square feet",
        "(c / chair :quant 18500)": "18,500",
    }
    graphs = [f"(n / need-01 :polarity - :ARG0 (w / we) :ARG1 {each})" for each in values]
    sentences = fairseq_amr.load("default").generate(graphs)
    for wording, sentence in zip(values.values(), sentences, strict=True):
        assert wording in sentence
