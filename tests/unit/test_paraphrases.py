"""Paraphrases: the rules that rearrange, the filter of a system's alternatives, and the search."""

from random import Random

import pytest
from support.commands import DATA
from support.graphs import parse
from support.models import build, save

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.english.likeness import outline
from fairseq_amr.faithful.rearranging import rearrangements
from fairseq_amr.faithful.system import Attempt, Costs, Proposal, Request, System
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.grounding.report import report_on
from fairseq_amr.model import Model

CHASE = "(c / chase-01 :ARG0 (d / dog) :ARG1 (k / cat) {})"
ARRIVE = "(a / arrive-01 :ARG1 (p / parcel) :time (d / date-entity {}))"
TUESDAY = ARRIVE.format(":weekday (t / tuesday)")
RAIN = "(s / stay-01 :ARG1 (w / we) :ARG1-of (c / cause-01 :ARG0 (r / rain-01)))"
GIVE = "(g / give-01 :ARG0 (s / she) :ARG1 (b / book) :ARG2 (t / teacher))"
SENT = "(s / send-01 :ARG0 (h / she) :ARG1 (b / boy) :ARG2 (p / {}))"
ABSENT = "(c / come-01 :polarity - :ARG1 (h / he) {})"
ROSE = '(p / person :name (n / name :op1 "Rose"))'
TIRED = "(l / leave-11 :ARG0 (b / boy) :condition (t / tire-01 :ARG1 b))"


@pytest.mark.parametrize(
    ("graph", "sentence", "expected"),
    [
        (TUESDAY, "The parcel arrived on Tuesday.", ["On Tuesday, the parcel arrived."]),
        (TUESDAY, "On Tuesday, the parcel arrived.", ["The parcel arrived on Tuesday."]),
        (
            ARRIVE.format(':time "16:00"'),
            "The parcel arrives at 4 p.m.",
            ["At 4 p.m., the parcel arrives."],
        ),
        (RAIN, "We stayed because of the rain.", ["Because of the rain, we stayed."]),
        (TIRED, "The boy leaves if he is tired.", ["If he is tired, the boy leaves."]),
        (CHASE.format(""), "Dogs chase the cat.", ["The cat is chased by dogs."]),
        (CHASE.format(""), "A dog will chase cats.", ["Cats will be chased by a dog."]),
        (
            CHASE.format(":polarity -"),
            "The dog hasn't chased the cats.",
            ["The cats haven't been chased by the dog."],
        ),
        (
            f"(w / write-01 :ARG0 {ROSE} :ARG1 (l / letter))",
            "Rose wrote a letter.",
            ["A letter was written by Rose."],
        ),
        (GIVE, "She gave the book to the teacher.", ["She gave the teacher the book."]),
        (GIVE, "She gave the teacher a book.", ["She gave a book to the teacher."]),
        (
            "(c / contrast-01 :ARG1 (o / old :domain (k / car)) :ARG2 (r / run-01 :ARG1 k))",
            "The car is old, but it runs.",
            ["Although the car is old, it runs."],
        ),
        # Each of these would be spoilt.
        (TIRED, "If the boy is tired, he leaves.", []),
        (CHASE.format(":polarity -"), "The dog did not chase a cat.", []),
        (CHASE.format(""), "The dog chased after the cat.", []),
        (CHASE.format(":polarity (a / amr-unknown)"), "Did the dog chase the cat?", []),
        ("(h / have-03 :ARG0 (d / dog) :ARG1 (b / bone))", "The dog had a bone.", []),
        ("(c / cut-01 :ARG0 (m / man) :ARG1 (r / rope))", "The men cut the rope.", []),
        ("(w / wag-01 :ARG0 (d / dog) :ARG1 (t / tail :part-of d))", "The dog wags its tail.", []),
        ("(p / party :time (t / today))", "A party today.", []),
        (TUESDAY, "But the parcel arrived on Tuesday.", []),
        (CHASE.format(":polarity -"), "A dog did not chase the cat.", []),
        ("(f / find-01 :ARG0 (n / nobody) :ARG1 (k / key))", "Nobody found a key.", []),
        ("(l / look-05 :ARG0 (b / boy) :ARG1 (w / word))", "The boy looked the word up.", []),
        ("(m / make-01 :ARG0 (p / plan) :ARG1 (s / sense))", "The plan makes sense.", []),
        (SENT.format('city :name (n / name :op1 "Oslo")'), "She sent the boy to Oslo.", []),
        (GIVE.replace("teacher", "charity"), "She gave the book to charity.", []),
        (GIVE.replace("book", "that"), "She gave that to the teacher.", []),
        (ABSENT.format(":time (d / day :mod (e / every))"), "He does not come every day.", []),
        (ABSENT.format(":purpose (f / fight-01 :ARG0 h)"), "He did not come to fight.", []),
        (
            "(s / say-01 :ARG0 (h / he) :ARG1 (l / leave-11 :ARG0 (w / we)) :time (t / today))",
            "Today, he said we left.",
            [],
        ),
    ],
)
def test_rules_rearrange_only_what_is_safe(graph, sentence, expected):
    assert rearrangements(parse(graph), sentence) == expected


class Reciter(System):
    """Proposes the sentences that it was given for a graph's top concept, each worse in turn."""

    costs, attempts, canonical = Costs(10, 1, 0), (Attempt(),), True

    def __init__(self, sentences):
        self._sentences = sentences

    def propose(self, graphs, request, attempt):
        for index, graph in enumerate(graphs):
            found = self._sentences[graph.nodes[0].label][: max(request.nbest, 1)]
            yield index, [Proposal(sentence=each, score=-n) for n, each in enumerate(found)]

    def combined(self, parts):
        return sum(each.score for each in parts), {}


def said(sentences, graph, count):
    return Model(Reciter(sentences)).generate([graph], paraphrases=count)[0]


SOON = "(a / arrive-01 :ARG1 (p / parcel :poss (y / you)) :time (s / soon))"


@pytest.mark.parametrize(
    "junk",
    [
        "Soon your parcel arrived.com.",
        "Soon your parcel arrived",
        "Soon your parcel arrived on.",
        'Soon "your parcel arrived.',
        "soon your parcel arrived.",
        "Soon your your parcel arrived.",
        "Soon your parcel arrived soon.",
        "Soon a your parcel arrived.",
        "Soon your parcel will arrive.",
        "Soon your parcels arrived.",
        "Soon he arrived at your parcel.",
        "Soon your parcel never arrived.",
        "How soon your parcel arrived.",
        "Your parcel, arrived soon.",
        "Your parcel had arrived soon.",
    ],
)
def test_junk_is_no_paraphrase(junk):
    best, other = "Your parcel arrived soon.", "Your parcel soon arrived."
    assert said({"arrive-01": [best, junk, other]}, SOON, 3) == [best, other]


def test_a_best_sentence_that_fails_the_check_gives_way():
    sentences = ["The parcel arrived soon.", "Your parcel soon arrived."]
    assert said({"arrive-01": sentences}, SOON, 1) == sentences[1:]


def test_every_part_of_a_graph_is_varied():
    sentences = {
        "give-01": ["She gave the book to the teacher."],
        "chase-01": ["The dog chased the cat."],
    }
    graph = f"(m / multi-sentence :snt1 {GIVE} :snt2 {CHASE.format('')})"
    found = said(sentences, graph, 9)
    assert found[:2] == [
        "She gave the book to the teacher. The dog chased the cat.",
        "She gave the teacher the book. The cat was chased by the dog.",
    ]
    assert len(found) == len(set(found)) == 4


@pytest.mark.parametrize("kind", ["small", "cache_transition"])
def test_a_detour_keeps_the_search_from_the_best_sentence(kind, tmp_path):
    system = fairseq_amr.load(save(build(kind), tmp_path))._system
    graph = system.as_seen(canonical(parse("(g / go :ARG0 (b / boy))")).graph)
    request = Request(beam=2, paraphrases=2)
    ((_, (best, *_)),) = system.propose([graph], request, Attempt(steering=1.0))
    others = [each.sentence for each in system.alternatives(graph, best, request, Random(0))]
    assert others
    assert best.sentence not in others


def test_a_statistical_system_starts_from_its_best_sentence():
    stored = DATA / "stored" / "grammar-v2"
    model = fairseq_amr.load(stored / "snrg")
    graphs = [entry.penman for entry in read_entries(stored / "test.amr")]
    found = model.generate_scored(graphs, paraphrases=3)
    for (best,), wordings in zip(model.generate_scored(graphs), found, strict=True):
        assert all(each.report.faithful for each in wordings)
        assert wordings[:1] == [best] or not best.report.faithful
    assert any(found)


def test_paraphrases_depend_only_on_the_graph_and_the_seed():
    model = fairseq_amr.load("default")
    graphs = [CHASE.format(":time (y / yesterday)"), RAIN, GIVE, SOON]
    found = model.generate(graphs, paraphrases=3, seed=5)
    assert [each[0] for each in found] == model.generate(graphs)
    assert model.generate(graphs[::-1], paraphrases=3, seed=5, batch_size=1) == found[::-1]
    assert len(found[0]) == 3
    for graph, sentences in zip(graphs, found, strict=True):
        assert len(set(map(outline, sentences))) == len(sentences)
        assert all(report_on(parse(graph), each).faithful for each in sentences)
    by_seed = {model.generate(graphs[:1], paraphrases=2, seed=n)[0][1] for n in range(6)}
    assert len(by_seed) > 1
