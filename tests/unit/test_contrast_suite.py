"""The contrast suite's graphs, and its judge on right and wrong sentences that a model wrote."""

import sys
from collections import Counter
from pathlib import Path

import pytest
from support.graphs import parse

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

from faithfulness_bench.contrast import negations, roles, suite
from faithfulness_bench.contrast.pair import Pair, verdict
from faithfulness_bench.contrast.words import Verb, concepts, names

BOY, GIRL, BOOK, BOX, LAMP, FRIEND = concepts("boy girl book box lamp friend")
SEE, GIVE, KNOW, DECIDE = concepts("see-01 give-01 know-01 decide-01")
TALL, SHORT, HAPPY, UNHAPPY = concepts("tall short happy unhappy/sad")
SING, LEAVE, WALK = map(Verb, concepts("sing-01 leave-11/departure walk-01"))
ANNA, ROME, OSLO = *names("person", "Anna"), *names("city", "Rome Oslo")
BOY_SINGS, ANNA_LEAVES = (BOY, SING), (ANNA, LEAVE)


def swapped(template, *fillers):
    *fixed, x, y = fillers
    return Pair("", template(*fixed, x, y), template(*fixed, y, x))


# A pair, and sentences that say its first graph, its second, and neither.
CASES = {
    "agent": (
        swapped(roles.agent, SEE, BOY, ANNA),
        "The boy sees Anna. | A boy has just seen Anna | Anna was seen by the boy. | Boys will see "
        "Anna. | It is Anna that the boy saw. | It's the boy who is seeing Anna. | Anna got seen "
        "by the little boy. | The one who saw Anna was the boy.",
        "Anna saw the boy. | The boy is being seen by Anna. | The boy, seen by Anna.",
        "The boy and Anna see. | The boy was seen Anna. | The boy didn't see Anna. | The boy sees. "
        "| The boy sees Anna and Anna. | The boy heard a man see Anna. | Anna sees by the boy. | ",
    ),
    "recipient": (
        swapped(roles.recipient, GIVE, BOOK, BOY, ANNA),
        "The boy gave Anna a book. | The boy gives the books to Anna. | Anna was given a book by "
        "the boy. | A book was given to Anna by the boy. | Anna got a book from the boy.",
        "Anna gave the boy a book. | The book is given by Anna to the boy.",
        "The boy gave Anna's book. | The boy gave Anna to the book. | "
        "The boy gave a book from Anna.",
    ),
    "source": (
        swapped(roles.source, WALK, BOY, ROME, OSLO),
        "The boy walks from Rome to Oslo. | The boy walked to Oslo from Rome. | From Rome, the boy "
        "walked to the city of Oslo. | The boy left Rome and walked to Oslo.",
        "The boy walked to Rome from Oslo.",
        "The boy walked to Rome to Oslo. | The boy walks in Rome and Oslo. | "
        "The boy walks to Oslo.",
    ),
    "possessor": (
        swapped(roles.possessor, SING, GIRL, FRIEND),
        "The girl's friend sang. | A friend of the girl is singing. | The girl 's friend sings .",
        "The friend's girl sang. | The girl of a friend sings.",
        "The girl friend sang. | The girl and her friend sing.",
    ),
    "comparison": (
        swapped(roles.comparison, TALL, SHORT, True, BOY, ANNA),
        "The boy is taller than Anna. | Anna is shorter than the boy. | Anna isn't as tall as the "
        "boy. | Compared to Anna, the boy is much taller. | Anna is less tall than the boy.",
        "Anna is taller than the boy. | The boy is shorter than Anna.",
        "The boy is as tall as Anna. | The boy is tall than Anna. | "
        "The boy is not taller than Anna.",
    ),
    "location": (
        swapped(roles.location, ("under", "below", "above"), BOX, LAMP),
        "The box is under the lamp. | There's a box beneath the lamp. | The lamp is above the box. "
        "| Under the lamp is a box. | The box is located below the lamp.",
        "The lamp is under the box. | Under the box there is a lamp.",
        "The box is in the lamp. | The box and the lamp are under.",
    ),
    "cause": (
        swapped(roles.cause, BOY_SINGS, ANNA_LEAVES),
        "Anna left because the boy sang. | Since the boy is singing, Anna leaves. | The boy sang, "
        "so Anna left. | The boy's singing made Anna leave. | The boy's singing caused Anna to "
        "leave. | Anna's departure was caused by the boy's singing. | Anna left due to the boy "
        "singing. | The boy sang, which is why Anna left.",
        "The boy sang because Anna left. | Anna left, and so the boy sang.",
        "The boy sang and Anna left. | The boy left because Anna sang.",
    ),
    "order": (
        swapped(roles.order, BOY_SINGS, ANNA_LEAVES),
        "Anna left after the boy sang. | After the boy had sung, Anna left. | The boy sang before "
        "Anna left. | The boy sang, and then Anna left.",
        "Anna left before the boy sang. | After Anna left the boy sang.",
        "Anna left while the boy sang.",
    ),
    "condition": (
        swapped(roles.condition, BOY_SINGS, ANNA_LEAVES),
        "If the boy sings, then Anna will leave. | Anna would leave if the boy sang.",
        "The boy sings if Anna leaves.",
        "Anna leaves unless the boy sings. | If the boy sings if Anna leaves.",
    ),
    "reported": (
        negations.reported(KNOW, BOY_SINGS, ANNA_LEAVES),
        "The boy doesn't know that Anna left. | The boy did n't know Anna had left . | The boy "
        "never knew of Anna's departure.",
        "The boy knows Anna won't leave. | Anna did not leave, the boy knows. | It is known to the "
        "boy that Anna is not leaving.",
        "The boy knows Anna left. | The boy doesn't know Anna didn't leave. | Anna doesn't know "
        "that the boy left.",
    ),
    "intended": (
        negations.intended(DECIDE, BOY_SINGS),
        "The boy didn't decide to sing. | The boy has not decided that he will sing.",
        "The boy decided not to sing. | The boy decides to not sing. | The boy decided against "
        "singing. | The boy decided he wouldn't sing.",
        "The boy decided to sing. | The boy didn't decide not to sing.",
    ),
    "conjunct": (
        negations.conjunct(BOY_SINGS, ANNA_LEAVES),
        "The boy doesn't sing and Anna leaves. | Anna left, but the boy did not sing. | "
        "No boy sang and Anna left.",
        "The boy sang; Anna didn't leave. | While the boy is singing, Anna is not leaving.",
        "The boy doesn't sing and Anna doesn't leave. | The boy didn't leave and Anna sang. | "
        "The boy sang and no Anna left.",
    ),
    "possible": (
        negations.modal("possible-01", BOY_SINGS),
        "The boy can't sing. | The boy could not sing. | The boy is unable to sing. | It is "
        "impossible for the boy to sing. | The boy ca n't sing .",
        "The boy might not sing. | Perhaps the boy won't sing. | It's possible that the boy does "
        "not sing. | It is possible for the boy not to sing.",
        "The boy can sing. | The boy doesn't sing.",
    ),
    "obligate": (
        negations.modal("obligate-01", BOY_SINGS),
        "The boy doesn't have to sing. | The boy need not sing. | The boy is not required to sing.",
        "The boy mustn't sing. | The boy is obliged not to sing. | The boy has to not sing.",
        "The boy must sing. | The boy has not sung.",
    ),
    "permit": (
        negations.modal("permit-01", BOY_SINGS),
        "The boy isn't allowed to sing. | The boy is forbidden to sing.",
        "The boy is permitted not to sing.",
        "The boy is allowed to sing.",
    ),
    "modifier": (
        negations.modifier(HAPPY, UNHAPPY, BOY, SING),
        "The happy boy doesn't sing. | The boy, who is happy, never sang. | No happy boy sings.",
        "The unhappy boy sings. | A boy who isn't happy is singing. | The sad boy sang.",
        "The happy boy sings. | The unhappy boy doesn't sing. | The boy doesn't sing happily.",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_judge_tells_which_graph_a_sentence_says(case):
    pair, *groups = CASES[case]
    expected = {
        sentence: wanted
        for group, wanted in zip(groups, ("right", "opposite", "unclear"), strict=True)
        for sentence in group.split(" | ")
    }
    assert {each: verdict(each, pair.first, pair.second) for each in expected} == expected


def test_the_graphs_of_a_pair_differ_only_in_their_edges():
    pairs = suite.pairs()
    assert len(set(suite.graphs_of(pairs))) == 2 * len(pairs) == 400
    for pair in pairs:
        first, second = parse(pair.first.graph), parse(pair.second.graph)
        assert first != second
        assert Counter(first.nodes) == Counter(second.nodes)


def test_a_pair_passes_only_with_both_sentences_right():
    right, other = "The boy saw Anna.", "Anna saw the boy."
    found = suite.outcomes([CASES["agent"][0]] * 3, [right, other, right, right, right, "Hm."])
    expected = {"pairs": 3, "passed": 1, "right": 4, "opposite": 1, "unclear": 1}
    assert suite.tally(found)["all"] == expected
