"""Ranking by the check of relations, with a system and a check whose answers are known."""

from dataclasses import replace

from fairseq_amr.faithful.system import Attempt, Costs, Proposal, System
from fairseq_amr.grounding.report import Doubt
from fairseq_amr.model import Model

GRAPH = "(w / watch-01 :ARG0 (c / cat :mod (o / old)) :ARG1 (d / dog))"
DOUBTED, TRUSTED = "The old cat watches the dog.", "The dog is watched by the old cat."


class Fixed(System):
    costs, attempts, canonical = Costs(10.0, 6.0, 2.0), (Attempt(),), True

    def __init__(self, scores):
        self.scores = scores

    def propose(self, graphs, request, attempt):
        found = [Proposal(sentence=text, score=s, length=10) for text, s in self.scores.items()]
        return ((index, found) for index in range(len(graphs)))

    def combined(self, parts):
        return parts[0].score, {}


class Check:
    """It doubts one sentence, and remembers what it was asked."""

    def __init__(self):
        self.asked = []

    def __call__(self, proposals):
        self.asked += [each.sentence for each in proposals]
        doubt = Doubt(0, ":ARG0", 1, "who watches is unclear")
        return [
            replace(
                each, report=replace(each.report, doubted=(doubt,) * (each.sentence == DOUBTED))
            )
            for each in proposals
        ]


def best_of(scores, **options):
    check = Check()
    ((best,),) = Model(Fixed(scores), verify=check).generate_scored([GRAPH], **options)
    return best, check.asked


def test_a_close_runner_up_beats_a_doubted_sentence():
    best, _ = best_of({DOUBTED: -0.5, TRUSTED: -0.6})
    assert (best.sentence, best.report.faithful) == (TRUSTED, True)


def test_a_far_one_does_not_and_the_report_keeps_the_doubt():
    best, asked = best_of({DOUBTED: -0.5, TRUSTED: -1.5})
    assert (best.sentence, best.report.faithful, asked) == (DOUBTED, False, [DOUBTED])


def test_a_runner_up_that_lacks_a_word_does_not():
    best, _ = best_of({DOUBTED: -0.5, "The cat watches the dog.": -0.51})
    assert best.sentence == DOUBTED


def test_no_runner_up_is_checked_behind_a_trusted_sentence():
    assert best_of({TRUSTED: -0.5, DOUBTED: -0.6})[1] == [TRUSTED]


def test_no_runner_up_is_checked_behind_the_first_one_that_is_trusted():
    scores = {DOUBTED: -0.5, TRUSTED: -0.6, "An old cat watches a dog.": -0.7}
    assert best_of(scores)[1] == [DOUBTED, TRUSTED]


def test_a_list_is_filled_from_behind_a_doubted_sentence():
    third, fourth = "An old cat watches a dog.", "Old cats watch dogs."
    check, system = Check(), Fixed({DOUBTED: -0.5, TRUSTED: -0.6, third: -0.7, fourth: -0.75})
    (found,) = Model(system, verify=check).generate_scored([GRAPH], nbest=2)
    assert [each.sentence for each in found] == [TRUSTED, third]
    assert fourth not in check.asked


def test_a_plain_search_reports_the_doubt_and_keeps_its_order():
    best, _ = best_of({DOUBTED: -0.5, TRUSTED: -0.6}, faithful=False)
    assert (best.sentence, best.score, len(best.report.doubted)) == (DOUBTED, -0.5, 1)


def test_a_doubted_sentence_is_no_paraphrase():
    model = Model(Fixed({TRUSTED: -0.5, DOUBTED: -0.6}))
    assert DOUBTED in model.generate([GRAPH], paraphrases=5)[0]
    model = Model(Fixed({TRUSTED: -0.5, DOUBTED: -0.6}), verify=Check())
    assert DOUBTED not in model.generate([GRAPH], paraphrases=5)[0]
