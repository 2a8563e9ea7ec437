"""The worked examples of sections 2.1 and 2.2 of Jin's survey, and one for each other system."""

from itertools import groupby

import pytest
from support.graphs import parse

from fairseq_amr.systems.statistical.examples import Example, layout_of
from fairseq_amr.systems.statistical.lattice.generator import forest as nitrogen_forest
from fairseq_amr.systems.statistical.lattice.intersection import Lattice, shared
from fairseq_amr.systems.statistical.lexicon import Lexicon, train_lexicon
from fairseq_amr.systems.statistical.lm.kneser_ney import estimate
from fairseq_amr.systems.statistical.ltag.generator import (
    Anchored,
    CoAnchors,
    Supertag,
    arguments,
    frame_of,
    site_of,
    unravel,
)
from fairseq_amr.systems.statistical.phrase_based.generator import (
    crossings,
    linearize,
    load_linearizer,
    phrase_pairs,
    train_linearizer,
)
from fairseq_amr.systems.statistical.rules import RuleTable
from fairseq_amr.systems.statistical.search.cube_pruning import search_forest
from fairseq_amr.systems.statistical.search.derivations import best_derivations
from fairseq_amr.systems.statistical.search.forest import Cell, Edge, sentences
from fairseq_amr.systems.statistical.search.scorer import WEIGHTS, Scorer
from fairseq_amr.systems.statistical.snrg.generator import Snrg
from fairseq_amr.systems.statistical.snrg.generator import extract as snrg_extract
from fairseq_amr.systems.statistical.snrg.generator import forest as snrg_forest
from fairseq_amr.systems.statistical.tree import tree_of
from fairseq_amr.systems.statistical.tree_to_string.generator import extract
from fairseq_amr.systems.statistical.tsp import generator as tsp_generator

GO = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-01 :ARG0 b))"
KITE = "(w / want-01 :ARG1 (f / fly-01 :ARG0 (b / boy) :ARG1 (k / kite)) :ARG0 b)"
JOAN = '(s / see-01 :ARG0 (p / person :name (n / name :op1 "Joan")) :ARG1 (m / man {}) {})'


def example(graph, sentence):
    """In the sentence, `wants=want` says the concept with that lemma, and `boy=` says `boy`."""
    tree = tree_of(parse(graph))
    concepts = {each.lemma: each for each in tree.top_down()}
    tokens = [token.partition("=") for token in sentence.split()]
    spans = {
        concepts[lemma or word]: range(place, place + 1)
        for place, (word, sign, lemma) in enumerate(tokens)
        if sign
    }
    return Example(tree, [word for word, _, _ in tokens], spans)


def templates(counts):
    stored = counts.stored().items()
    return {source: lines.split("\n")[0].split(" ", 3)[3] for source, lines in stored}


def texts(forest):
    return {" ".join(words) for words in sentences(forest)}


def choice(*words):
    return Cell(Edge(each.split()) for each in words)


def test_figure_4_a_lattice_of_six_paths_is_ranked_by_the_language_model():
    forest = Cell([Edge([choice("a", "an", "the"), choice("otter", "otters"), "swam"])])
    lattice = Lattice(forest)

    def paths(state):
        return lattice.is_final(state) or sum(paths(to) for _, to in lattice.arcs[state])

    assert paths(lattice.start) == 6
    assert len({to for _, to in lattice.arcs[lattice.start]}) == 1  # the three articles rejoin
    lm = estimate(map(str.split, ["an otter swam", "an otter ate", "the otters swam"]), 2)
    ranked = best_derivations(search_forest(forest, Scorer(lm, WEIGHTS), 20), 10, 100)
    assert len(ranked) == 6
    assert {each.words[:2] for each in ranked[:2]} == {("an", "otter"), ("the", "otters")}


def test_only_the_ambiguous_sentence_has_both_readings_of_the_binoculars():
    readings = [
        ("", ":instrument (b / binoculars)"),
        (":ARG0-of (h / have-03 :ARG1 (b / binoculars))", ""),
    ]
    tool, owner = (nitrogen_forest(tree_of(parse(JOAN.format(*each)))) for each in readings)

    def says(forest, sentence):
        return bool(shared(forest, choice(sentence)).edges)

    for sentence, expected in {
        "Joan saw the man with the binoculars .": [True, True, True],
        "with the binoculars , Joan saw the man .": [True, False, False],
        "the man with binoculars was seen by Joan .": [False, True, False],
    }.items():
        assert [says(each, sentence) for each in (tool, owner, shared(tool, owner))] == expected


def test_figure_5_loses_the_reentrancy_and_gives_the_surveys_four_rules():
    kite = example(KITE, "the boy= wants=want to fly= the kite= .=")
    assert str(kite.tree.children[0]) == "(want-01 :ARG0 boy :ARG1 (fly-01 :ARG1 kite))"
    tables = extract([kite], [layout_of(kite)])
    basic = {source.split()[0]: target for source, target in templates(tables["basic"]).items()}
    assert basic == {
        ".": "1| 0|.",
        "want-01": "|the 1| 0|wants |to 2|",
        "fly-01": "0|fly |the 1|",
        "kite": "0|kite",
        "boy": "0|boy",
    }
    assert templates(tables["abstract"])["VBZ :ARG0 noun :ARG1 verb"] == "|the 1| 0| |to 2|"


def test_figure_6_is_derived_by_rules_that_see_the_reentrancy():
    go = example(GO, "the boy= wants=want to go= .=")
    induced = snrg_extract([go], [layout_of(go)]).stored()
    wanted = ["(want-01 :ARG0 X.noun)", "(X.verb :ARG1 (go-01 :ARG0 #))"]
    table, lexicon = RuleTable({s: induced[s] for s in wanted}), Lexicon(train_lexicon([go]))
    scorer = Scorer(estimate([go.words], 3), Snrg.WEIGHTS)

    def derive(graph):
        tree = tree_of(parse(graph))
        forest = snrg_forest(tree, table, lexicon.choices(tree), {c: {} for c in tree.top_down()})
        (best,) = best_derivations(search_forest(forest, scorer, 50), 1, 1)
        return best

    best = derive(GO)
    assert " ".join(best.words) == "the boy wants to go ."
    steps = [(step["rule"], step["input"], step["output"]) for step in best.steps()]
    assert steps[:3] == [
        ("concept", "boy", ["boy"]),
        ("induced", wanted[0], ["the", 0, "wants"]),
        ("induced", wanted[1], [1, "to", "go"]),
    ]
    assert "to" not in derive(GO.replace(" :ARG0 b)", ")")).words


def test_learned_linearizers_undo_the_crossings_of_the_depth_first_one():
    kite = example(KITE, "the boy= wants=want to fly= the kite= .=")
    phrases = list(layout_of(kite).values()) * 20
    found = {
        name: crossings(kite, load_linearizer(train_linearizer(name, phrases)))
        for name in ("depth-first", "majority", "classifier")
    }
    assert found == {"depth-first": 3, "majority": 0, "classifier": 0}


def test_phrase_pairs_are_consistent_with_the_alignment():
    go = example(GO, "the boy= wants=want to go= .=")
    layout = layout_of(go)

    def pairs(name):
        tokens = linearize(go.tree, load_linearizer(train_linearizer(name, layout.values())))
        found = sorted(phrase_pairs(go, layout, tokens))
        return {s: [" ".join(t) for _, t in each] for s, each in groupby(found, lambda p: p[0])}

    in_order = pairs("majority")
    assert in_order["boy"] == ["0|boy", "|the 0|boy"]
    assert in_order["want-01 :ARG1>verb go-01"] == ["0|wants |to 2|go"]
    assert in_order[":ARG0<noun"] == [""]
    assert "boy :ARG1>verb go-01" not in pairs("depth-first")  # "wants" stands between


def test_a_tsp_rule_needs_an_unbroken_phrase():
    kite = example(KITE, "the boy= wants=want to fly= the kite= .=")
    passive = example("(f / fly-01 :ARG0 (b / boy) :ARG1 (k / kite))", "kite= boy= flies=fly .=")
    assert templates(tsp_generator.extract([kite]))["(fly-01 :ARG1 kite)"] == "0|fly |the 1|kite"
    assert templates(tsp_generator.extract([passive]))["(fly-01 :ARG1 kite)"] == ""


@pytest.fixture
def estimate_example():
    graph = """(b / be-01 :ARG1 (e / estimate :mod (c / cost) :mod (n / new))
                 :ARG2 (l / low) :time (t / today))"""
    return example(graph, "new= cost= estimate= is=be low= today= .=")


def test_induced_elementary_trees_derive_their_sentence_and_permute_adjuncts(estimate_example):
    layout, trees = layout_of(estimate_example), {}
    for word, phrase in layout.items():
        adjoins = word.parent and word not in arguments(word.parent)
        site = site_of(word, layout[word.parent]) if adjoins else None
        anchor = choice(" ".join(estimate_example.form(word)))
        trees[word] = Anchored(
            Supertag(phrase.tag, frame_of(phrase), site), anchor, [CoAnchors((), (), 0)]
        )
    shapes = {word.lemma: each.supertag.bracketed() for word, each in trees.items()}
    assert shapes["new"] == "(X (XP (X JJ◇)) X*)"
    assert shapes["today"] == "(XP XP* (XP (X NN◇)))"
    assert shapes["be"] == "(XP :ARG1↓ (X VBZ◇) :ARG2↓)"
    assert texts(unravel(estimate_example.tree, trees)) == {
        "new cost estimate is low today .",
        "cost new estimate is low today .",
    }
