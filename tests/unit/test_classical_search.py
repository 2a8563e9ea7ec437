"""Each search against brute force."""

from itertools import combinations, pairwise, permutations, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fairseq_amr.systems.statistical.lattice.intersection import shared
from fairseq_amr.systems.statistical.lm.kneser_ney import estimate
from fairseq_amr.systems.statistical.ordering import best_orders
from fairseq_amr.systems.statistical.phrase_based.decoder import (
    DISTORTION,
    DISTORTION_LIMIT,
    decode,
)
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.derivations import best_derivations
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, bottom_up, sentences
from fairseq_amr.systems.statistical.search.scorer import LENGTH, LM, Scorer
from fairseq_amr.systems.statistical.tsp.tour import shortest_tour
from fairseq_amr.systems.statistical.tuning import Candidates, Mert

TEXT = ["abc", "abca", "bcb", "cab", "aab", "c", "bbca", "abcc"]
WEIGHTS = {LM: 0.8, LENGTH: 0.3, DISTORTION: -0.2, "own": 1.0}
EXHAUSTIVE = 10**5

words = st.sampled_from("abcz")
features = st.fixed_dictionaries({"own": st.floats(-2, 2)})
scorers = st.sampled_from([Scorer(estimate(TEXT, order), WEIGHTS) for order in (1, 2, 3, 4)])
seeds = st.integers(0, 10**6).map(np.random.default_rng)


@st.composite
def forests(draw, words=words):
    cells, counts = [], {}
    for _ in range(draw(st.integers(1, 5))):
        symbols = st.lists(st.one_of(words, *map(st.just, cells)), max_size=3)
        cells.append(
            Cell(draw(st.lists(st.builds(Edge, symbols, features), min_size=1, max_size=3)))
        )
    for cell in bottom_up(cells[-1]):
        counts[cell] = sum(np.prod([counts[tail] for tail in e.tails]) for e in cell.edges)
    assume(counts[cells[-1]] <= 500)
    return cells[-1]


def all_derivations(cell):
    for edge in cell.edges:
        choices = (all_derivations(p) if isinstance(p, Cell) else [(p, 0)] for p in edge.parts)
        for parts in product(*choices):
            yield sum((w for w, _ in parts), ()), edge.features["own"] + sum(s for _, s in parts)


def check_k_best(goal, derivations, scorer):
    best = {}
    for sentence, score in derivations:
        score += WEIGHTS[LM] * scorer.lm.sentence(sentence) + WEIGHTS[LENGTH] * len(sentence)
        best[sentence] = max(score, best.get(sentence, score))
    found = best_derivations(goal, 10, EXHAUSTIVE)
    assert [each.score for each in found] == pytest.approx(sorted(best.values())[::-1][:10])
    for each in found:
        rescored = sum(WEIGHTS[name] * value for name, value in each.features(scorer.lm).items())
        assert each.score == pytest.approx(best[each.words]) == pytest.approx(rescored)


@given(forests(), scorers)
def test_cube_pruning_finds_the_k_best_sentences(forest, scorer):
    check_k_best(search_forest(forest, scorer, EXHAUSTIVE), all_derivations(forest), scorer)


@st.composite
def phrase_tables(draw, sizes):
    size = draw(sizes)
    edges = st.lists(st.builds(Edge, st.lists(words, max_size=2), features), min_size=1, max_size=2)
    spans = combinations(range(size + 1), 2)
    return size, {(a, b): draw(edges) for a, b in spans if b == a + 1 or draw(st.booleans())}


def all_translations(phrases, left, end=0):
    if not left:
        yield (), 0
    for (start, stop), edges in phrases.items():
        if left.issuperset(range(start, stop)):
            rests = list(all_translations(phrases, left.difference(range(start, stop)), stop))
            for edge, (rest, score) in product(edges, rests):
                jump = WEIGHTS[DISTORTION] * abs(start - end)
                yield sum(edge.parts, ()) + rest, score + edge.features["own"] + jump


@given(phrase_tables(st.integers(1, 4)), scorers)
def test_stack_decoding_finds_the_k_best_sentences(table, scorer):
    size, phrases = table
    everything = all_translations(phrases, set(range(size)))
    check_k_best(decode(phrases, scorer, EXHAUSTIVE), everything, scorer)


@given(st.integers(1, 30), st.integers(1, 3))
def test_a_decoder_that_loves_to_jump_keeps_the_limit_and_covers_all(size, beam):
    phrases = {(n, n + 1): [Edge([str(n)])] for n in range(size)}
    scorer = Scorer(estimate(TEXT, 2), WEIGHTS | {DISTORTION: 5.0})
    (best,) = best_derivations(decode(phrases, scorer, beam), 1, 1)
    order = list(map(int, best.words))
    assert sorted(order) == list(range(size))
    assert all(abs(b - a - 1) <= DISTORTION_LIMIT for a, b in pairwise([-1, *order]))


@settings(max_examples=60)
@given(st.integers(1, 5), st.lists(st.sets(st.integers(1, 5), min_size=2), max_size=4), seeds)
def test_the_tour_is_the_shortest_that_covers_each_group_once(size, larger, random):
    groups = [{n} for n in range(size + 1)] + [each for each in larger if max(each) <= size]
    costs = random.integers(0, 30, (len(groups), len(groups))) / 10

    def length(tour):
        return sum(costs[road] for road in pairwise([0, *tour, 0]))

    def is_tour(cities):
        return sorted(n for city in cities for n in groups[city]) == list(range(1, size + 1))

    subsets = (each for n in range(size + 1) for each in combinations(range(len(groups)), n))
    tours = [tour for cities in filter(is_tour, subsets) for tour in permutations(cities)]
    found = shortest_tour(groups, costs)
    assert is_tour(found)
    assert length(found) == pytest.approx(min(map(length, tours)))


@given(st.integers(1, 5), seeds)
def test_the_best_orders_are_the_best_permutations(size, random):
    precedence = {pair: random.normal() for pair in permutations(range(size), 2)}
    scores = [sum(map(precedence.get, combinations(p, 2))) for p in permutations(range(size))]
    found = best_orders(list(range(size)), precedence, 4)
    assert [order.score for order in found] == pytest.approx(sorted(scores, reverse=True)[:4])


@given(forests(st.sampled_from("ab")), forests(st.sampled_from("ab")))
def test_intersection_gives_the_sentences_of_both_forests(one, other):
    assert sentences(shared(one, other)) == sentences(one) & sentences(other)


@settings(max_examples=40)
@given(seeds)
def test_no_point_on_a_line_beats_merts_choice(random):
    def candidates(corpus):
        lengths = random.integers(5, 12, (6, 1))
        matches = random.integers(0, lengths - np.arange(4))
        statistics = np.hstack([lengths, np.full((6, 1), 9), matches, lengths - np.arange(4)])
        return Candidates(corpus, random.normal(size=(6, 3)), statistics)

    mert = Mert([candidates(number % 2) for number in range(8)])
    weights, direction = random.normal(size=(2, 3))
    step, bleu = mert.line_search(weights, direction, reach=2)
    assert mert.bleu(weights + step * direction) == pytest.approx(bleu)
    assert bleu > max(mert.bleu(weights + s * direction) for s in np.linspace(-2, 2, 101)) - 1e-9
