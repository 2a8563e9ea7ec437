"""The matcher, on model-written right and wrong sentences for each kind of content."""

import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.commands import DATA
from support.graphs import parse

from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.english.numerals import numerals_in
from fairseq_amr.english.sentence import Words
from fairseq_amr.grounding.matcher import Matcher, matcher_of
from fairseq_amr.grounding.report import report_on


def came(time):
    return f"(c / come-01 :ARG1 (b / bus) :time (d / date-entity {time}))"


def sold(thing):
    return f"(s / sell-01 :ARG0 (i / i) :ARG1 {thing})"


WEEKS = "(q / temporal-quantity :quant 3 :unit (w / week))"
CASES = [
    # A graph, its right sentences, and its wrong ones.
    (
        "(d / die-01 :ARG1 (k / king))",
        ["The death of the king."],
        ["The king.", "The dye of kings."],
    ),
    ("(s / state)", ["The states."], ["The station."]),
    ("(g / go-02 :polarity - :time (e / ever))", ["Never go."], ["Ever go.", "Do not go."]),
    (came(":month 3"), ["The bus came in March."], ["The bus came in the market."]),
    (
        came(":day 15 :month 6"),
        ["The bus came on June 15.", "The bus came on the fifteenth of June.", "Buses come 15/6."],
        ["The bus came on June 6.", "The bus came in June for 15."],
    ),
    (came(":weekday (s / sunday)"), ["The bus came on Sunday."], ["the bus came on friday"]),
    (
        came(':time "17:30"'),
        ["The bus came at 5:30 p.m.", "The bus came at half past five.", "The bus came at 17:30."],
        ["The bus came at 5:30 am.", "The bus came at 5."],
    ),
    (came(":year 2012 :quarter 3"), ["Buses came in Q3 2012."], ["Buses came in March 2012."]),
    (came(":decade 1990"), ["The bus came in the nineties."], ["The bus came in 1990."]),
    (came(":century 12"), ["Buses came in the twelfth century."], ["Twelve buses came."]),
    (
        sold("(c / car :quant (p / percentage-entity :value 50))"),
        ["I sold 50% of the cars.", "I sold fifty per cent of the cars.", "I sold half the cars."],
        ["I sold 50 cars."],
    ),
    (
        sold("(c / car :quant 20)"),
        ["I sold twenty cars."],
        ["I sold twenty-six cars.", "I sold 20% of the cars.", "I sold at least 20 cars."],
    ),
    (
        "(m / monetary-quantity :quant 7500000 :unit (d / dollar))",
        ["$7.5 million", "$7.5m", "7,500,000 dollars", "seven and a half million dollars"],
        ["$7.5 billion", "€7.5 million", "7.5 million"],
    ),
    (
        "(d / distance-quantity :quant -2.5 :unit (k / kilometer))",
        ["-2.5 km"],
        ["2.5 km", "-2.5 m"],
    ),
    (
        sold("(c / car :quant (a / at-most :op1 12))"),
        ["I sold at most 12 cars.", "I sold no more than twelve cars.", "I sold 12 cars or fewer."],
        ["I sold at least twelve cars.", "I sold 12 cars.", "I sold more than 12 cars."],
    ),
    (
        sold("(c / car :quant (b / between :op1 3000000 :op2 5000000))"),
        ["I sold between 3 and 5 million cars.", "I sold 3 to 5 million cars."],
        ["I sold between 5 million and 3 million cars.", "I sold between 3 and 5 cars."],
    ),
    (
        sold("(c / car :ord (o / ordinal-entity :value 3))"),
        ["I sold the third car.", "I sold car number 3."],
        ["I sold three cars."],
    ),
    (
        sold("(a / and :op1 (c / car :quant 2) :op2 (v / van :quant 7))"),
        ["I sold seven vans and two cars."],
        ["I sold 7 cars and 2 vans.", "I sold 2, 7 vans and cars.", "I sold 2 cars, 7 vans and 2."],
    ),
    ("(s / sing-01 :frequency 4)", ["Sing four times."], ["Sing four."]),
    (
        f"(c / come-01 :ARG1 (b / bus) :time (a / after :op1 (n / now) :quant {WEEKS}))",
        ["The bus comes in three weeks.", "The bus comes three weeks from now."],
        ["The bus came three weeks ago.", "The bus comes in three days."],
    ),
    ("(g / go-02 :prep-without (h / hat))", ["Go without a hat."], ["Go with a hat."]),
    ("(c / close-01 :mode imperative :polite -)", ["Close it."], ["Please close it."]),
    (
        "(b / bark-01 :ARG0 (d / dog) :condition (w / wake-01 :ARG1 (c / cat)))",
        ["If the cat wakes, the dog barks.", "The dog barks when the cat wakes."],
        ["If the dog barks, the cat wakes.", "The dog barks because the cat wakes."],
    ),
    (
        "(k / know-01 :polarity - :ARG0 (i / i) :ARG1 (s / sing-01 :ARG0 (b / boy)))",
        ["I don't know that the boy sings."],
        ["I know that the boy does not sing.", "I know that the boy sings."],
    ),
    (
        "(p / possible-01 :ARG1 (s / sleep-01 :polarity - :ARG0 (i / i)))",
        ["I might not sleep."],
        ["I cannot sleep.", "I can not sleep."],
    ),
    (
        "(d / die-01 :ARG1 (p / person :quant (l / less-than :op1 100)))",
        ["Fewer than 100 people died.", "Under 100 people died."],
        ["More than 100 people died."],
    ),
    (
        "(t / take-01 :ARG1 (m / mass-quantity :quant 5 :unit (g / milligram)))",
        ["Take 5mg."],
        ["Take under 5 mg.", "Avoid taking 5 mg."],
    ),
    (
        "(l / love-01 :ARG0 (h / he) :ARG1 (s / she))",
        ["He loves her.", "She is loved by him."],
        ["She loves him.", "He is loved by her.", "Does he love her?", "He should love her."],
    ),
    (
        "(c / cause-01 :polarity - :ARG0 (s / smoke-02 :ARG0 (h / he)) :ARG1 (d / die-01 :ARG1 h))",
        ["He died, but not because he smoked.", "His smoking did not cause his death."],
        ["He did not die, because he smoked.", "Because he did not smoke, he died."],
    ),
    (
        "(i / instead-of-91 :ARG1 (d / drive-01 :ARG0 (s / she)) :ARG2 (w / walk-01 :ARG0 s))",
        ["She drove instead of walking."],
        ["Instead of driving, she walked."],
    ),
    (
        "(v / vote-01 :prep-for (p / plan) :prep-against (b / budget))",
        ["Vote for the plan and against the budget."],
        ["Vote against the plan and for the budget."],
    ),
    (
        "(g / go-02 :polarity - :ARG0 (b / boy))",
        ["The boy failed to go."],
        ["The boy only went.", "The boy did not go - - - -"],
    ),
    ("(o / obligate-01 :polarity - :ARG2 (g / go-02))", ["It need not go."], ["It must not go."]),
    ("(h / happy-01 :ARG1 (i / i))", ["I am happy."], ["I am unhappy.", "You are happy."]),
    (
        '(f / film :mod (c / country :name (n / name :op1 "Australia")))',
        ["An Australian film."],
        ["An Austrian film.", "An Australian film about Peru."],
    ),
    ("(d / dog :age (a / amr-unknown))", ["How old is the dog?"], ["Who is the dog?"]),
    (
        "(p / possible-01 :ARG1 (w / wash-01))",
        ["It can be washed.", "Washable."],
        ["It is washed."],
    ),
    (
        sold("(c / car :refer-number plural) :tense future"),
        ["I will sell the cars."],
        ["I sold the cars.", "I will sell the car.", "I will sell plural cars."],
    ),
    (
        sold("(c / car)"),
        ["I sold the car."],
        ["I sold the car and a horse.", "I sold the car the car the car.", "I sold a big red car."],
    ),
    (
        "(s / sell-01 :ARG0 (p / person :refer-person 1st) :aspect state :modstr FullNeg)",
        ["I do not sell."],
        ["I sell.", "The 1st does not sell."],
    ),
]


@pytest.mark.parametrize(("graph", "right", "wrong"), CASES)
def test_right_sentences_pass_and_wrong_ones_fail(graph, right, wrong):
    verdicts = {each: report_on(parse(graph), each).faithful for each in right + wrong}
    assert verdicts == dict.fromkeys(right, True) | dict.fromkeys(wrong, False)


@pytest.mark.parametrize(("graph", "right", "wrong"), CASES)
def test_no_word_is_linked_to_a_node_that_is_listed_as_unsaid(graph, right, wrong):
    for sentence in right + wrong:
        report = report_on(parse(graph), sentence)
        missing = {n for each in report.unsaid if each.kind != "relation" for n in each.nodes}
        assert missing.isdisjoint(word.node for word in report.words), sentence


def test_a_report_numbers_the_nodes_as_they_were_written():
    graph = parse(
        "(h / have-polarity-91 :ARG2 - :ARG1 (s / sue-02 :ARG1 (n / nurse) :ARG0 (i / i)))"
    )
    report = report_on(graph, "I sued Tom.")
    assert [word.node for word in report.words] == [4, 2, None, None]
    assert report.unsaid == (("negation", "sue", (1,)), ("concept", "nurse", (3,)))
    assert report.to_json()["added"] == [{"kind": "name", "text": "Tom", "start": 7, "end": 10}]


def test_the_strict_setting_takes_only_words_that_can_mean_nothing_else():
    found = Matcher(parse("(h / have-03 :ARG0 (i / i) :ARG1 (c / cat))")).match("My cat.")
    assert (found.unsaid(), [item.text for item in found.unsaid(strict=True)]) == ([], ["have"])


def spelled(number):
    """An independent way from a number to its words."""
    small = "zero one two three four five six seven eight nine ten eleven twelve thirteen"
    small += " fourteen fifteen sixteen seventeen eighteen nineteen"
    tens = "- - twenty thirty forty fifty sixty seventy eighty ninety"
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{spelled(number // size)} {name}" + (f" and {spelled(rest)}" if rest else "")
    if number < 20:
        return small.split()[number]
    return tens.split()[number // 10] + (f"-{spelled(number % 10)}" if number % 10 else "")


@given(st.integers(0, 10**9 - 1))
def test_a_number_in_words_is_read_whole(number):
    words = Words(spelled(number))
    assert numerals_in(words)[0][:3] == (0, len(words), number)


@pytest.mark.parametrize("path", sorted((DATA / "meaning").glob("[34]*")), ids=lambda p: p.stem)
def test_the_right_sentences_of_the_meaning_files_pass(path):
    for entry in read_entries(path):
        if "<next_sent>" not in entry.sentences[0]:
            assert report_on(entry.graph, entry.sentences[0]).faithful, entry.sentences[0]


def test_equal_graphs_share_a_matcher_for_only_as_long_as_they_are_in_use():
    graph = parse("(z / zither :quant 17)")
    shared = weakref.ref(matcher_of(graph))
    assert matcher_of(parse("(y / zither :quant 17)")) is shared()
    del graph
    assert shared() is None
