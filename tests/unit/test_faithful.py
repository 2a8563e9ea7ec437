"""Faithful search, under models that are made to fail in known ways."""

import json

import pytest
import torch
from support.graphs import parse
from support.models import DICTIONARY, FAITHFUL, batch, build, fit, output_bias, save, search

import fairseq_amr
from fairseq_amr.errors import AmrError
from fairseq_amr.faithful.faults import Judge
from fairseq_amr.systems.neural.demands import word_classes
from fairseq_amr.systems.neural.guide import Guide, Weights
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import Settings
from fairseq_amr.tokens.word_classes import class_of

NAMED = '(g / go :polarity - :ARG0 (p / person :name (n / name :op1 "Bolo")))'


@pytest.fixture(scope="module")
def careless(tmp_path_factory):
    """Drops the name and the negation three times out of four."""
    model = build("small")
    pairs = [(NAMED, "the person went")] * 3 + [(NAMED, "Bolo went not")]
    pairs += [("(e / echo)", "echo"), ("(b / boy)", "the boy")]
    fit(model, batch(model, pairs), loss_wanted=0.15)
    return save(model, tmp_path_factory.mktemp("careless"))


def test_it_finds_the_less_likely_sentence_that_says_everything(careless):
    model = fairseq_amr.load(careless)
    assert model.generate([NAMED], beam=2, faithful=False) == ["the person went"]
    assert model.generate([NAMED], beam=2) == ["Bolo went not"]


def test_it_finds_what_is_outside_the_plain_beam(careless):
    model = fairseq_amr.load(careless)
    assert model.generate([NAMED], beam=1, faithful=False) == ["the person went"]
    ((best,),) = model.generate_scored([NAMED], beam=1)
    assert best.report.faithful  # its wording differs between processors


def test_asking_for_fewer_sentences_gives_the_first_of_more(careless):
    model = fairseq_amr.load(careless)
    ((*every,),), ((*two,),) = (model.generate_scored([NAMED], beam=5, nbest=n) for n in (5, 2))
    assert len(every) > 2
    assert two == every[:2]


def test_the_report_names_each_words_node_and_what_is_unsaid(careless):
    model = fairseq_amr.load(careless)
    ((plain,),) = model.generate_scored([NAMED], faithful=False)
    assert [(each.kind, each.nodes) for each in plain.report.unsaid] == [
        ("negation", (1,)),
        ("name", (4,)),
    ]
    ((best,),) = model.generate_scored([NAMED])
    assert best.report.faithful
    assert [(w.text, w.node) for w in best.report.words] == [("Bolo", 4), ("went", 0), ("not", 1)]


def test_strict_fails_on_what_is_missing_but_still_writes_it_all(careless, cli, write, tmp_path):
    source, out = write("in.amr", f"(e / echo)\n\n{NAMED}\n"), tmp_path / "out.jsonl"
    command = ("generate", source, "--model", careless, "--strict")
    assert cli(*command).out == "echo\nBolo went not\n"
    result = cli(*command, "--plain", "--format", "jsonl", "--out", out, status=1)
    assert "in.amr:3: the sentence lacks the negation of 'go', the name 'Bolo'" in result.err
    reports = [json.loads(line)["report"] for line in out.read_text().splitlines()]
    assert [report["faithful"] for report in reports] == [True, False]


def test_the_parts_of_a_multi_sentence_graph_are_said_in_turn(careless):
    graph = f"(m / multi-sentence :snt2 (b / boy) :snt1 {NAMED} :snt3 (e / echo))"
    assert fairseq_amr.load(careless).generate([graph]) == ["Bolo went not. the boy. echo"]


def test_a_model_that_loops_is_stopped():
    model = build("paper")
    output_bias(model)[DICTIONARY.index("the")] = 6
    model.decoder.generator.gate.bias.data.fill_(20)
    ((plain, *_),) = search(model, [("(e / echo)", "echo")], beam=3)
    ((best, *_),) = search(model, [("(e / echo)", "echo")], FAITHFUL, beam=3)
    assert plain["said"].reached_limit
    assert not best["said"].reached_limit
    assert "the the the" not in DICTIONARY.string(best["tokens"])


def adjustments(graph, said, **others):
    """What the guide adds to the score of each next word."""
    graphs = batch(build("paper"), [(graph, "echo")])["net_input"]["source"]
    size = DICTIONARY.num_words + graphs["num_slots"]
    weights = Weights(
        concept=1, essential=2, repeat=3, invention=8, closing=1, stalls=((3, 5),), **others
    )
    guide = Guide(word_classes(DICTIONARY), weights, graphs["written"], graphs["copy_ids"], size)
    ids = map(DICTIONARY.index, said.split()) if isinstance(said, str) else said
    words = torch.tensor([[DICTIONARY.eos(), *ids]])
    scores = torch.zeros(1, 1, size)
    guide.adjust(scores, words, torch.tensor([0]))
    names = [*DICTIONARY.symbols[: DICTIONARY.num_words], "<slot>", "<next slot>"]
    return {name: score for name, score in zip(names, scores[0, 0].tolist(), strict=False) if score}


def test_the_guide_rewards_what_is_owed_in_any_form_and_charges_for_the_rest():
    assert adjustments(NAMED, "") == {"go": 1, "went": 1, "not": 2, "<slot>": 2, "</s>": -5}
    assert adjustments(NAMED, "not went") == {
        "go": -3,
        "went": -3,
        "not": -3,
        "<slot>": 2,
        "</s>": -2,
    }
    assert adjustments("(b / boy)", "boy") == {"boy": -3, "not": -8}


def test_a_name_is_not_broken_off():
    graph = '(n / name :op1 "Bolo" :op2 "Ek")'
    slot = DICTIONARY.num_words
    scores = adjustments(graph, [slot], breach=6)
    assert (scores["the"], scores["<slot>"], scores["<next slot>"]) == (-6, -9, 2)
    assert "the" not in adjustments(graph, [slot, slot + 1])


def test_a_label_that_is_not_english_is_not_copied():
    assert adjustments("(g / go :mode imperative)", "")["<slot>"] == -8
    assert adjustments("(h / have-degree-91 :ARG1 (b / boy))", "")["<slot>"] == -8


def test_a_reentrant_node_may_be_said_again():
    assert "boy" not in adjustments("(w / want :ARG0 (b / boy) :ARG1 b)", "boy")


def test_after_words_that_say_nothing_only_a_label_or_the_end_is_free():
    assert "the" not in adjustments("(b / boy)", "the to")
    stalled = adjustments("(b / boy)", "the to the")
    assert (stalled["the"], stalled["boy"], stalled["</s>"]) == (-5, 1, -1)


@pytest.mark.parametrize(
    ("said", "looping"),
    [
        ("the the", "the"),
        ("the to the to the", "to"),
        ("the to and the to and the to", "and"),
        ("the to and the to go the to", None),
    ],
)
def test_the_word_that_would_end_a_third_round_is_charged(said, looping):
    scores = adjustments("(b / boy)", said)
    charged = [word for word in ("the", "to", "and") if scores.get(word, 0) <= -8]
    assert charged == [looping] * bool(looping)


def test_a_class_has_all_the_words_with_its_stem():
    words = "die dying dies sky skies possible possibility happy happily 'tis a as go went"
    words += " lie lying by hope hoping relate relational I me not n't twelve 12"
    dictionary = GraphDictionary.build(Settings(), dict.fromkeys(words.split(), 2), {}, 1)
    classes = {dictionary.indices[word]: class_of(word) for word in words.split()}
    for name in classes.values():
        expected = sorted(index for index in classes if classes[index] == name)
        assert word_classes(dictionary).members(name) == expected


def test_a_concept_that_training_left_unsaid_is_not_insisted_on(monkeypatch):
    monkeypatch.setattr(DICTIONARY, "mention_rates", {"boy": 0.3, "echo": 0.75})
    assert adjustments("(b / boy :mod (e / echo))", "") == {"echo": 0.5, "not": -8, "</s>": -0.5}


@pytest.mark.parametrize(
    ("graph", "sentence", "grave"),
    [
        ("(s / sing-01)", "It sings.", 0),
        ("(s / sing-01)", "It does not sing.", 1),
        ("(s / sing-01)", "It sings to Ada twelve times.", 2),
        ("(s / sing-01)", "It sings on top of, on top of, on top of it.", 1),
        ("(a / and :op1 (h / ha) :op2 (i / ha) :op3 (j / ha))", "Ha ha ha!", 0),
        ("(n / no)", "No.", 0),
        (NAMED, "Someone goes.", 2),
        (NAMED, "bolo doesn 't go .", 0),
        (NAMED, "Bolo does not never go.", 1),
        ("(f / fortunate-01 :polarity -)", "It is unfortunate.", 0),
        ("(f / fortunate-01 :polarity -)", "It is not unfortunate.", 1),
        ("(p / prove-01 :polarity -)", "It improved.", 1),
        ("(g / go-02 :ARG0 (p / person :wiki -))", "One does not go.", 1),
        ('(n / name :op1 "John" :op2 "Smith")', "John Smith's", 0),
        ('(n / name :op1 "John" :op2 "Smith")', "Smith and John", 1),
        ('(n / name :op1 "United" :op2 "States")', "It is American.", 0),
        ('(s / see-01 :ARG0 (n / name :op1 "Will"))', "He will see.", 1),
        ('(s / see-01 :polarity - :ARG0 (n / name :op1 "Dr" :op2 "No"))', "Dr No sees.", 1),
        ("(a / apple :quant 5)", "It has -5 apples.", 2),
        ("(a / apple :quant 26)", "It has twenty-six apples.", 0),
        ("(a / apple :quant 0)", "It has no apples.", 0),
        ("(a / and :op1 (b / boy :quant 2) :op2 (g / girl :quant 2))", "Two boys and girls.", 1),
        ("(d / date-entity :month 3)", "In the market.", 1),
    ],
)
def test_grave_faults(graph, sentence, grave):
    assert Judge(parse(graph))(sentence).grave == grave


@pytest.mark.parametrize("flag", ["sampling", "score_reference", "prefix_size"])
def test_flags_that_contradict_it_are_refused(flag):
    with pytest.raises(AmrError, match="--faithful does not support"):
        search(build("paper"), [(NAMED, "went")], FAITHFUL, **{flag: 1})


def test_without_strict_a_sentence_that_fails_is_still_warned_of(careless, cli, write):
    complaint = "the sentence lacks the negation of 'go', the name 'Bolo'"
    with pytest.warns(UserWarning) as caught:
        fairseq_amr.load(careless).generate(["(e / echo)", NAMED], faithful=False)
    assert f"graphs[1]: {complaint}" in [str(each.message) for each in caught]
    result = cli("generate", write("in.amr", f"{NAMED}\n" * 30), "--model", careless, "--plain")
    assert f"in.amr:1: {complaint}" in result.err
    assert result.err.count(complaint) == 10
    assert "in all, 30 of 30 sentences may not say what their graphs do" in result.err
