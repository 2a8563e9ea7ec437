"""Faithful search over a pretrained model's subwords."""

from argparse import Namespace

import pytest
import torch
from support.models import DICTIONARY, FAITHFUL, TASK, fit
from support.pretrained import batch, build, write_base

from fairseq_amr.systems.neural.guide import Weights
from fairseq_amr.systems.pretrained.guide import SubwordGuide
from fairseq_amr.tokens.dictionary import EOS

NAMED = '(g / go :polarity - :ARG0 (p / person :name (n / name :op1 "Bolo" :op2 "Ék")))'
WEIGHTS = Weights(concept=1, essential=4, closing=10, stalls=((20, 100),))


@pytest.fixture(scope="module", params=["t5", "bart"])
def base(request, tmp_path_factory):
    return write_base(tmp_path_factory.mktemp(request.param), request.param)


def gains(base, text, graph=NAMED):
    """What the guide adds to the score of each subword of the text, and of its end."""
    model = build(base)
    (example,) = batch(model, [(graph, "")])["examples"]
    guide = SubwordGuide(model.subwords, DICTIONARY, WEIGHTS, [example])
    ids = [EOS, *model.subwords.encode(text, example.stand_ins), EOS]
    found = []
    for length in range(1, len(ids)):
        scores = torch.zeros(1, 1, model.subwords.num_words)
        guide.adjust(scores, torch.tensor([ids[:length]]), torch.tensor([0]))
        found.append(scores[0, 0, ids[length]].item())
    return found


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Bolo Ék went not", 9),
        ("Bolo Ék, Bolo Ék didn't go.", 9),
        ("Bolo went not", 5 - 40),  # a name that is broken off earns nothing
        ("Bolo went not.", 5 - 40 - 40),
        ("the boy", -90),
    ],
)
def test_a_sentence_earns_just_what_its_text_states(base, text, total):
    assert sum(gains(base, text)) == total


def test_a_name_is_paid_for_as_soon_as_it_begins(base):
    assert sum(gains(base, "Bolo Ék")[:2]) == 4


def test_a_long_run_that_says_nothing_is_charged(base):
    assert sum(gains(base, "Bolo Ék went not" + " the" * 3)) == 9
    assert sum(gains(base, "Bolo Ék went not" + " the" * 40)) < -100


def test_a_long_address_is_copied_at_no_cost(base):
    address = "a.b-" * 20 + "org"
    found = gains(base, f"{address} went", f'(g / go :ARG4 (u / url-entity :value "{address}"))')
    assert min(found[:-1]) >= -1  # a "g" gets the advance for "go", and gives it back
    assert sum(found) == 1 + 4  # it is owed, like a name


def test_a_huge_graph_is_owed_nothing_and_may_run_long(base):
    graph = f"(a / and {' '.join(f':op{n} {n}' for n in range(1, 400))})"
    assert not any(gains(base, "7 and the boy and " * 10 + "8.", graph))


def test_it_finds_a_sentence_that_is_outside_the_plain_beam(base):
    graph, model = "(g / go :polarity - :ARG0 (b / boy))", build(base, tuning="full")
    sample = batch(model, [(graph, "the boy go")] * 3 + [(graph, "the boy not go")])
    fit(model.train(), sample, loss_wanted=2.6 / sample["ntokens"])
    for task, sentence in ((TASK, "the boy go"), (FAITHFUL, "the boy not go")):
        generator = task.build_generator([model.eval()], Namespace(beam=1))
        (best, *_), *_ = task.inference_step(generator, [model], sample)
        assert DICTIONARY.sentence(best["tokens"].tolist()) == sentence


def test_a_reward_that_is_lost_and_earned_again_does_not_hide_a_stall(base):
    assert sum(gains(base, "Bolo Ék not" + " gox" * 15)) < -100


def test_the_end_of_a_name_earns_nothing_from_another_hypothesis_that_said_it_whole(base):
    model = build(base)
    (example,) = batch(model, [(NAMED, "")])["examples"]
    guide = SubwordGuide(model.subwords, DICTIONARY, WEIGHTS, [example])
    rows = [[EOS, *model.subwords.encode(e, example.stand_ins)] for e in ("Bolo Ék", "Bozo Ék")]
    for length in range(1, len(rows[0]) + 1):
        scores = torch.zeros(1, 2, model.subwords.num_words)
        guide.adjust(scores, torch.tensor(rows)[:, :length], torch.tensor([0]))
    whole, broken = (guide.owed(0, row[1:]) for row in rows)
    assert set(whole) < set(broken)
