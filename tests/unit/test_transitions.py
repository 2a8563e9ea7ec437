import random
from functools import cache
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import graphs, parse

from fairseq_amr.systems.cache_transition.decomposition import tree_decomposition
from fairseq_amr.systems.cache_transition.generation import Choice, Walk, oracle_choices
from fairseq_amr.systems.cache_transition.oracle import least_cache_size, oracle
from fairseq_amr.systems.cache_transition.phrases import cut
from fairseq_amr.systems.cache_transition.transitions import (
    Configuration,
    Pop,
    Push,
    neighbours_in,
    neighbours_of,
)

# Figure 2 of Jin's survey, "You try to be happy". It counts slots from 1.
FIGURE = [
    ("push 1", "1$", "$$y", "tobh", ""),
    ("push 1 2", "1$1$", "$yt", "obh", "yt"),
    ("push 1", "1$1$1$", "yto", "bh", "yt"),
    ("pop", "1$1$", "$yt", "bh", "yt"),
    ("push 1", "1$1$1$", "ytb", "h", "yt"),
    ("pop", "1$1$", "$yt", "h", "yt"),
    ("push 1 1 2", "1$1$1$", "yth", "", "yt yh th"),
    ("pop", "1$1$", "$yt", "", "yt yh th"),
    ("pop", "1$", "$$y", "", "yt yh th"),
    ("pop", "", "$$$", "", "yt yh th"),
]
LETTERS = "ytobh"
HAPPY = neighbours_of(5, [(0, 1), (0, 4), (1, 4)])


def action_of(text):
    numbers = [int(each) - 1 for each in text.split()[1:]]
    return Push(numbers[0], tuple(numbers[1:])) if numbers else Pop()


def spelled(vertices):
    return "".join("$" if each is None else LETTERS[each] for each in vertices)


def rebuilt(around, order, size):
    state = Configuration.start(order, size)
    for action in oracle(around, order, size):
        state = state.after(action)
    assert state.is_final
    return neighbours_of(len(order), state.edges)


def test_the_surveys_figure_row_by_row():
    state = Configuration.start(range(5), 3)
    for action, stack, cache_, buffer, edges in FIGURE:
        state = state.after(action_of(action))
        assert "".join(f"{slot + 1}{spelled([each])}" for slot, each in state.stack) == stack
        assert (spelled(state.cache), spelled(state.buffer)) == (cache_, buffer)
        assert set(map(spelled, state.edges)) == set(edges.split())
    assert state.is_final


def test_the_oracle_finds_the_figures_run_and_tree():
    run = list(oracle(HAPPY, range(5), 3))
    assert run == [action_of(row[0]) for row in FIGURE]
    bags = [(spelled(bag.vertices), bag.parent) for bag in tree_decomposition(range(5), 3, run)]
    assert bags == [("", None), ("y", 0), ("yt", 1), ("yto", 2), ("ytb", 2), ("yth", 2)]


@pytest.mark.parametrize(
    "action", [Pop(), Push(2), Push(-1), Push(0, links=(0,)), Push(0, links=(1,)), Push(0, (), 1)]
)
def test_an_impossible_action_is_refused(action):
    with pytest.raises(ValueError, match="cannot"):
        Configuration.start([0], 2).after(action)


def some_run_builds(edges, vertices, size):
    """Tries every run, on a model of the system that shares no code with ours."""

    @cache
    def search(stack, held, following):
        if following == vertices:
            return True
        if stack and search(stack[:-1], stack[-1], following):
            return True
        needed = {one for one, other in edges if other == following}
        for slot in range(size):
            kept = held[:slot] + held[slot + 1 :]
            if needed <= set(kept) and search((*stack, held), (*kept, following), following + 1):
                return True
        return False

    return search((), (None,) * size, 0)


def test_the_least_cache_size_is_that_of_brute_force():
    chance, sizes = random.Random(0), set()
    for _ in range(300):
        vertices, density = chance.randint(1, 7), chance.random()
        edges = [pair for pair in combinations(range(vertices), 2) if chance.random() < density]
        expected = next(size for size in range(1, 8) if some_run_builds(edges, vertices, size))
        assert least_cache_size(neighbours_of(vertices, edges), range(vertices)) == expected
        sizes.add(expected)
    assert sizes == set(range(1, 8))


@given(graphs(), st.randoms(use_true_random=False))
def test_a_run_rebuilds_its_graph_and_is_a_tree_decomposition(graph, chance):
    around, order = neighbours_in(graph), list(range(len(graph.nodes)))
    chance.shuffle(order)
    size = least_cache_size(around, order)
    assert rebuilt(around, order, size) == around
    assert size == 1 or rebuilt(around, order, size - 1) != around

    bags = tree_decomposition(order, size, oracle(around, order, size))
    assert max(len(bag.vertices) for bag in bags) == size
    for source, _, target in graph.edges:
        assert any({source, target} <= set(bag.vertices) for bag in bags)
    for vertex in order:  # its bags are a subtree: just one lacks a parent among them
        holding = {index for index, bag in enumerate(bags) if vertex in bag.vertices}
        assert sum(bags[index].parent not in holding for index in holding) == 1


@given(graphs(), st.integers(1, 4), st.randoms(use_true_random=False))
def test_generation_passes_through_the_parsers_caches_even_if_they_are_small(graph, size, chance):
    around, order = neighbours_in(graph), list(range(len(graph.nodes)))
    chance.shuffle(order)
    state, expected = Configuration.start(order, size), []
    for action in oracle(around, order, size):
        state = state.after(action)
        expected.append(state.cache if isinstance(action, Push) else "pop")
    walk, actual = Walk.start(around, size), []
    for choice in oracle_choices(around, order, size):
        walk = walk.after(choice)
        actual += [walk.state.cache] + ["pop"] * walk.pops
    assert actual == expected


@given(graphs(), st.integers(1, 4), st.randoms(use_true_random=False))
def test_any_choices_end_in_the_final_configuration(graph, size, chance):
    walk = Walk.start(neighbours_in(graph), size)
    for _ in graph.nodes:
        choice = Choice(chance.choice(walk.settled.buffer), chance.randrange(size))
        walk = walk.after(choice)
        with pytest.raises(ValueError):
            walk.after(choice)
    assert walk.settled.is_final


@pytest.mark.parametrize(
    ("graph", "sentence", "links", "expected"),
    [
        ("(g / quit :ARG0 (b / boy))", "a boy gave up", "1-1 0-2 0-3", "boy:a boy|quit:gave up"),
        ("(g / quit :ARG1 (i / it))", "give it up now", "0-0 0-2 1-1", "quit:give|it:it up now"),
        ("(p / person :ARG0-of (t / teach))", "a teacher", "0-1 1-1", "person:|teach:a teacher"),
        ("(g / go :ARG0 (y / you) :mod (h / home))", "go home", "0-0 2-1", "go:go|you:|home:home"),
        ("(a / and :op1 (x / x) :op2 (y / y))", "y x", "1-1 2-0", "and:|y:y|x:x"),
        ("(a / a :mod (b / b))", "no links", "", "a:|b:no links"),
    ],
    ids=["one to many", "a gap", "many to one", "a silent leaf", "a silent head", "nothing"],
)  # fmt: skip
def test_phrases(graph, sentence, links, expected):
    graph, words = parse(graph), sentence.split()
    phrases = cut(graph, [tuple(map(int, link.split("-"))) for link in links.split()], len(words))
    said = [f"{graph.nodes[n].label}:{' '.join(words[start:end])}" for n, start, end in phrases]
    assert "|".join(said) == expected


@given(graphs(), st.integers(0, 8), st.randoms(use_true_random=False))
def test_phrases_hold_each_concept_and_each_word_once(graph, length, chance):
    nodes = range(len(graph.nodes))
    links = [(node, word) for node in nodes for word in range(length) if chance.random() < 0.2]
    phrases = cut(graph, links, length)
    assert sorted(phrase.node for phrase in phrases) == list(nodes)
    assert [word for _, start, end in phrases for word in range(start, end)] == list(range(length))
