import json

import pytest

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.errors import AmrError
from fairseq_amr.grounding.agreement import agree
from fairseq_amr.pipeline import Steps
from fairseq_amr.self_training.choice import choose_pairs
from fairseq_amr.self_training.sentences import HeldOut, usable_sentences
from fairseq_amr.self_training.silver import sample

BOOK = """The licence is here.
*** START OF THIS PROJECT GUTENBERG EBOOK ***

CHAPTER I. The Fox

“I _won’t_ go. You may
stay,” said Mr. Fox. The hen didn’t
mind. It was late.

It was
late! Tha’ knows it
well.

*** END OF THIS PROJECT GUTENBERG EBOOK ***
The licence is here too.
"""


@pytest.fixture
def held_out(write):
    return HeldOut([write("dev.amr", "# ::snt the hen did n't mind . We left .\n(m / mind-01)")])


def test_a_book_gives_clean_sentences_once_and_none_that_is_held_out(write, held_out):
    assert list(usable_sentences([write("book.txt", BOOK)], HeldOut([]), 30)) == [
        "I won't go.",
        '"You may stay," said Mr. Fox.',
        "The hen didn't mind.",
        "It was late.",
    ]
    lines = write("lines.txt", "The hen didn't mind! We left.\nThe hen left.\n")
    assert list(usable_sentences([lines], held_out, 30)) == ["The hen left."]


def test_each_sentence_of_a_held_out_passage_is_held_out(held_out):
    assert "“The hen didn’t mind.”" in held_out
    assert "We left." in held_out
    assert "We left the hen." not in held_out


def test_ready_made_pairs_lose_the_held_out_the_broken_and_the_unfaithful(
    write, held_out, tmp_path
):
    pairs = [
        ("leave :arg0 we", "we left ."),
        ("leave :arg0 hen", "the hen left ."),
        ("leave :arg0 hen", "the old hen left ."),
        ("leave :arg0 hen", "the hen did not leave ."),
        ("leave :arg0 (", "the fox left ."),
    ]
    file = write("song.json", json.dumps([{"amr": amr, "sent": sent} for amr, sent in pairs]))
    for keep, kept in (("strict", pairs[1:2]), ("verified", pairs[1:3]), ("all", pairs[1:4])):
        choose_pairs([file], held_out, tmp_path / "out", keep=keep, report=print)
        assert [e.sentences for e in read_entries(tmp_path / "out")] == [(s,) for _, s in kept]


@pytest.mark.parametrize(
    ("graph", "sentence", "verdict"),
    [
        ("(s / sleep-01 :ARG0 (i / i) :polarity -)", "I didn't sleep.", True),
        ("(s / sleep-01 :ARG0 (i / i) :polarity -)", "I slept.", False),
        ("(s / sleep-01 :ARG0 (i / i))", "I didn't sleep.", False),
        ("(s / sleep-01)", "I slept.", False),
        ("(c / cat :quant 2)", "Three cats.", False),
        ('(p / person :name (n / name :op1 "Ada" :op2 "Byron"))', "Ada Byron.", True),
        ('(p / person :name (n / name :op1 "Ada" :op2 "Byron"))', "Byron and Ada.", False),
    ],
)
def test_a_pair_agrees_only_if_neither_side_has_more(graph, sentence, verdict):
    assert agree(single_entry(graph, "<test>").parse().graph, sentence) is verdict


def test_a_smaller_sample_is_part_of_a_larger():
    few, many, every = (set(sample(range(50), 50, size, seed=0)) for size in (5, 20, 99))
    assert (len(few), len(many), len(every)) == (5, 20, 50)
    assert few < many


def test_a_step_is_redone_only_for_new_inputs_and_keeps_what_was_dear(write, tmp_path):
    made, source, steps = [], write("input", "a"), Steps(tmp_path, [], print)
    for content in "aab":
        source.write_text(content)
        steps.step("out", made.append, "", [source], resumes=True)
    assert len(made) == 2
    assert list(tmp_path.glob("out.stale-*/out"))

    mine = write("mine/file", "x")
    with pytest.raises(AmrError, match="not made by this command"):
        steps.step("mine", made.append, "", [])
    assert mine.exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [("-- --arch x", "give --text"), ("--silver s", "after --"), ("--text - -- -x", "standard")],
)
def test_a_wrong_call_is_refused_before_any_work(cli, tmp_path, flags, message):
    gold = ("--work", tmp_path, "--train", "a", "--valid", "b")
    assert message in cli("self-train", *gold, *flags.split(), status=2).err


def test_long_pairs_are_repeated_to_make_up_for_those_that_fail(write, tmp_path):
    long = "It is the case that it was the hen that {}."
    sentences = ["The hen left."] * 12 + [long.format("left")] * 4 + [long.format("sang")] * 2
    entries = (f"# ::snt {each}\n(l / leave-11 :ARG0 (h / hen))\n\n" for each in sentences)
    file, out = write("parsed.amr", "".join(entries)), tmp_path / "out"
    choose_pairs([file], HeldOut([]), out, keep="verified", report=print)
    kept = [entry.sentences[0] for entry in read_entries(out)]
    assert kept == sentences[:12] + [long.format("left")] * 6
