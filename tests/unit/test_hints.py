"""Deriving, checking and mending hints, on model-written sentences."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import graphs, line, parse, shuffled

from fairseq_amr.errors import InputError
from fairseq_amr.faithful.faults import Judge
from fairseq_amr.graph.canonical import canonical
from fairseq_amr.graph.hints import hints_of, thinned, with_tense
from fairseq_amr.graph.normalize import normalize, without_sense
from fairseq_amr.graph.simplified import parse_simplified
from fairseq_amr.grounding.hints import hinted
from fairseq_amr.grounding.report import report_on

SING = "(s / sing-01 :ARG0 (h / she){})"
THEY = "(s / sing-01 :ARG0 (t / they){})"
DENIED = SING.format(" :polarity -{}")
ASKED = "(s / sing-01 :ARG0 (c / choir) :polarity (a / amr-unknown){})"
PAINTED = "(p / paint-02 :ARG1 (d / door){})"
TIRED = "(t / tired :domain (i / i){})"
ABLE = "(p / possible-01 :ARG1 (s / sing-01 :ARG0 (h / she)){})"
OBLIGED = "(o / obligate-01 :ARG2 (s / sing-01 :ARG0 (h / she)){})"
PLACED = "(b / be-located-at-91 :ARG1 (k / key) :ARG2 (s / shelf){})"
MAYBE = "(p / possible-01 :ARG1 (s / sing-01 :ARG0 (h / she)){})"

# A graph with a place for its tense, and its sentence in the past, the present and the future.
PARADIGMS = [
    (SING, "She sang.", "She sings.", "She will sing."),
    (THEY, "They sang.", "They sing.", "They will sing."),
    (SING, "She was singing.", "She is singing.", "She will be singing."),
    (DENIED, "She didn't sing.", "She doesn't sing.", "She won't sing."),
    (DENIED, "She did not sing.", "She does not sing.", "She will not sing."),
    (ASKED, "Did the choir sing?", "Does the choir sing?", "Will the choir sing?"),
    (ASKED, "did the choir sing", "does the choir sing", "will the choir sing"),
    (PAINTED, "The doors were painted.", "The doors are painted.", "The doors will be painted."),
    (TIRED, "I was tired.", "I am tired.", "I will be tired."),
    (OBLIGED, "She had to sing.", "She has to sing.", "She will have to sing."),
    (PLACED, "The key was on a shelf.", "The key is on a shelf.", "The key will be on a shelf."),
    (MAYBE, "Maybe she sang.", "Maybe she sings.", "Maybe she will sing."),
    (
        "(n / nurse :domain (h / he) :mod (o / old){})",
        "He was an old nurse.",
        "He is an old nurse.",
        "He will be an old nurse.",
    ),
    (
        "(l / late :domain (y / you) :polarity (a / amr-unknown){})",
        "Were you late?",
        "Are you late?",
        "Will you be late?",
    ),
    (
        "(b / bark-01 :ARG0 (a / and :op1 (d / dog) :op2 (f / fox)){})",
        "The dog and the fox barked.",
        "The dog and the fox bark.",
        "The dog and the fox will bark.",
    ),
]
TENSES = ("past", "present", "future")


def listed(graph, role=None):
    hints = (hint for hint in hints_of(graph) if role in (None, hint.role))
    return {without_sense(graph.nodes[hint.node]): hint.value for hint in hints}


def is_obeyed(graph, sentence):
    return all(each.kind != "hint" for each in report_on(parse(graph), sentence).unsaid)


def mended(graph, sentence):
    return Judge(parse(graph)).mend(sentence)[0]


@pytest.mark.parametrize("paradigm", PARADIGMS, ids=lambda each: each[1])
def test_each_tense_is_derived_checked_and_mended(paradigm):
    graph, *sentences = paradigm
    for tense, right in zip(TENSES, sentences, strict=True):
        derived = hinted(parse(graph.format("")), right)
        assert (0, ":tense", tense) in hints_of(derived)
        wanted = graph.format(f" :tense {tense}")
        assert [is_obeyed(wanted, each) for each in sentences] == [s == right for s in sentences]
        assert [mended(wanted, each) for each in sentences] == [right] * 3


@pytest.mark.parametrize(
    ("graph", "sentence", "tenses"),
    [
        (SING, "She has sung.", {"sing": "past"}),
        (SING, "She had sung.", {"sing": "past"}),
        (SING, "She's going to sing.", {"sing": "future"}),
        (SING, "She used to sing.", {"sing": "past"}),
        (SING, "She would sing.", {}),
        (SING, "Her singing.", {}),
        (ABLE, "She can sing.", {"possible": "present"}),
        (ABLE, "She couldn't sing.", {"possible": "past"}),
        (ABLE, "Could she sing?", {}),
        ("(s / sing-01 :mode imperative :polarity - :ARG0 (y / you))", "Don't sing.", {}),
        ("(c / cut-01 :ARG0 (w / we) :ARG1 (i / it))", "We cut it.", {}),
        ("(c / cut-01 :ARG0 (h / he) :ARG1 (i / it))", "He cut it.", {"cut": "past"}),
        ("(f / find-01 :ARG0 (w / we) :ARG1 (i / it))", "We found it.", {"find": "past"}),
        (
            "(l / let-01 :ARG0 (h / he) :ARG1 (b / bark-01 :ARG0 (d / dog)))",
            "He lets the dogs bark.",
            {"let": "present"},
        ),
        (
            "(r / rot-01 :ARG1 (f / fence :ARG1-of (p / paint-02 :ARG0 (h / he))))",
            "The fence painted by him rots.",
            {"rot": "present"},
        ),
        (
            "(r / rot-01 :ARG1 (f / fence :ARG1-of (p / paint-02 :ARG0 (h / he))))",
            "The fence that he painted rots.",
            {"rot": "present", "paint": "past"},
        ),
        (
            "(w / worry-01 :ARG0 (r / rise-01 :ARG1 (p / price)) :ARG1 (i / i))",
            "Price rises worried me.",
            {"worry": "past"},
        ),
        (
            "(a / and :op1 (w / wash-01 :ARG1 (c / cup)) :op2 (s / stack-01 :ARG1 c))",
            "The cups will be washed and stacked.",
            {"wash": "future", "stack": "future"},
        ),
        (
            "(c / contrast-01 :ARG1 (w / wash-01 :ARG0 (h / he)) :ARG2 (d / dry-02 :ARG0 (i / i)))",
            "He washed, but I dried.",
            {"wash": "past", "dry": "past"},
        ),
    ],
)
def test_only_a_finite_verb_in_a_clear_form_gives_a_tense(graph, sentence, tenses):
    assert listed(hinted(parse(graph.format("")), sentence), ":tense") == tenses


def seen(thing):
    return f"(s / see-01 :ARG0 (i / i) :ARG1 {thing})"


@pytest.mark.parametrize(
    ("thing", "words", "numbers"),
    [
        ("(m / mouse)", "mice", {"mouse": "plural"}),
        ("(m / mouse :mod (g / grey))", "a grey mouse", {"mouse": "singular"}),
        ("(p / person :ARG0-of (t / teach-01))", "the teachers", {"person": "plural"}),
        ("(d / door :mod (b / barn))", "the barn doors", {"door": "plural"}),
        ("(s2 / sheep)", "the sheep", {}),
        ("(m / mud)", "mud", {}),
        ("(f / furniture)", "the furniture", {}),
        ('(c / city :name (n / name :op1 "Wells"))', "Wells", {}),
        ("(t / they)", "them", {}),
        ("(d / distance-quantity :quant 3 :unit (m / mile))", "three miles", {}),
    ],
)
def test_only_a_countable_noun_gives_a_number(thing, words, numbers):
    assert listed(hinted(parse(seen(thing)), f"I saw {words}."), ":refer-number") == numbers


def test_derived_hints_are_canonical_keep_those_given_and_need_no_senses():
    graph = parse("(c / chase-01 :tense future :ARG1 (b / ball) :ARG0 (d / dog))")
    derived = hinted(graph, "Dogs chased the ball .")
    assert listed(derived) == {"chase": "future", "dog": "plural", "ball": "singular"}
    assert canonical(derived).graph == derived
    assert hinted(normalize(graph), "Dogs chased the ball .") == normalize(derived)


@pytest.mark.parametrize(
    ("graph", "right", "wrong"),
    [
        (SING.format(" :tense past"), ["She has sung.", "She'd sing."], ["She sing.", "Her song."]),
        (SING.format(" :tense present"), ["She has sung."], ["She sings present."]),
        (SING.format(" :tense future"), ["she 'll sing", "She is going to sing."], ["she sings"]),
        (DENIED.format(" :tense future"), ["she wo n't sing"], ["she did n't sing"]),
        (
            "(s / stay-01 :ARG1 (w / we) :condition (r / rain-01 :ARG1 (i / it) :tense future))",
            ["We stay if it rains."],
            ["We stay if it rained."],
        ),
        (
            "(w / want-01 :ARG0 (h / he) :ARG1 (g / go-02 :ARG0 h :tense past))",
            ["He wants to go."],
            [],
        ),
        ("(r / rain-01 :location (c / coast) :tense past)", ["It rained."], ["Rain at the coast."]),
        (seen("(c / cat :refer-number plural)"), ["I see each cat."], ["I see a cat."]),
        (seen("(s2 / sheep :refer-number plural)"), ["I see the sheep."], ["I see a sheep."]),
        (
            seen("(p / person :ARG0-of (t / teach-01) :refer-number singular)"),
            ["I see a teacher."],
            ["I see the teachers."],
        ),
    ],
)
def test_the_check_refuses_only_what_the_words_rule_out(graph, right, wrong):
    verdicts = {each: is_obeyed(graph, each) for each in right + wrong}
    assert verdicts == dict.fromkeys(right, True) | dict.fromkeys(wrong, False)


DAYS = "(q / temporal-quantity :quant 3 :unit (d / day))"


@pytest.mark.parametrize(
    ("time", "words", "right", "wrong"),
    [
        ("(t / tomorrow)", "tomorrow", ["will sing", "sings", "is singing"], ["sang", "has sung"]),
        (
            "(d / date-entity :dayperiod (m / morning) :mod (t / tomorrow))",
            "tomorrow",
            [],
            ["sang"],
        ),
        ("(w / week :mod (n / next))", "next week", ["will sing", "was singing"], ["sang"]),
        ("(w / week :mod (n / next))", "the next week", ["sang"], []),
        ("(d / day :mod (n / next))", "next day", ["sang"], []),
        (f"(a / after :op1 (n / now) :quant {DAYS})", "in 3 days", ["will sing"], ["sang"]),
        (f"(a / after :quant {DAYS})", "3 days later", ["sang", "will sing"], []),
        ("(y / yesterday)", "yesterday", ["sang", "was singing"], ["sings", "will sing"]),
        (f"(b / before :op1 (n / now) :quant {DAYS})", "3 days ago", ["sang"], ["is singing"]),
        ("(y / year :mod (l / last))", "last year", ["sang"], ["sings"]),
        ("(y / yesterday) :tense future", "yesterday", ["will sing"], ["sang"]),
    ],
)
def test_tense_agrees_with_the_graphs_time_words(time, words, right, wrong):
    graph = SING.format(f" :time {time}")
    verdicts = {each: is_obeyed(graph, f"She {each} {words}.") for each in right + wrong}
    assert verdicts == dict.fromkeys(right, True) | dict.fromkeys(wrong, False)


def barked(dog, more=""):
    return f"(b / bark-01 :ARG0 (d / dog {dog}){more})"


@pytest.mark.parametrize(
    ("graph", "before", "after"),
    [
        (barked(":refer-number plural"), "A dog is barking.", "Dogs are barking."),
        (barked(":refer-number singular :mod (o / old)"), "Old dogs bark.", "An old dog barks."),
        (barked(":refer-number plural :mod (t / this)"), "This dog barked.", "These dogs barked."),
        (barked(":refer-number plural", " :tense present"), "The dog barked.", "The dogs bark."),
        (barked("", " :time (t / tomorrow)"), "Dogs barked tomorrow.", "Dogs will bark tomorrow."),
        (barked("", " :tense past"), "The dog bark.", "The dog barked."),
        (barked("", " :tense past"), "The dog is going to bark.", "The dog barked."),
        (SING.format(" :tense past"), "She'll sing.", "She sang."),
        (ABLE.format(" :tense future"), "She can sing.", "She will be able to sing."),
        (
            "(r / recommend-01 :tense past :ARG1 (s / sing-01 :ARG0 (h / she)))",
            "She should sing.",
            "She should have sung.",
        ),
        (
            "(a / and :op1 (s / sing-01 :ARG0 (h / she) :tense past) :op2 (w / wave-01 :ARG0 h))",
            "She will sing and wave.",
            "She sang and waved.",
        ),
        # No rule is safe for these.
        (SING.format(" :tense future"), "She's sung.", "She's sung."),
        (barked(":refer-number singular :quant 2"), "Two dogs bark.", "Two dogs bark."),
        (barked(":refer-number singular :mod (a / all)"), "All dogs bark.", "All dogs bark."),
        (
            "(w / wag-01 :ARG0 (d / dog :refer-number plural) :ARG1 (t / tail :part-of d))",
            "The dog wags its tail.",
            "The dog wags its tail.",
        ),
        (DENIED.format(" :tense future"), "she did n't sing", "she did n't sing"),
    ],
)
def test_mending(graph, before, after):
    assert mended(graph, before) == after


def joined(first, second):
    return f"(a / and :op1 (f / {first}) :op2 (s / {second}))"


def won(subject):
    return f"(w / win-01 :ARG0 {subject})"


REPORTED = "(s / say-01 :ARG0 (c / cook) :ARG1 (b / burn-01 :ARG1 (p / pie)))"


@pytest.mark.parametrize(
    ("graph", "tense", "before", "after"),
    [
        (
            joined("open-01 :ARG0 (h / she) :ARG1 (d / door)", "enter-01 :ARG0 h"),
            "future",
            "She opened the door and entered.",
            "She will open the door and will enter.",
        ),
        (
            joined("tire-01 :ARG1 (h / he)", "sleep-01 :ARG0 h"),
            "present",
            "He was tired and slept.",
            "He is tired and sleeps.",
        ),
        (
            joined("arrest-01 :ARG1 (h / he)", "charge-05 :ARG1 h"),
            "future",
            "He was arrested and charged.",
            "He will be arrested and charged.",
        ),
        (
            joined("old :domain (h / he)", "retire-01 :ARG0 h"),
            "present",
            "He was old and retired.",
            "He is old and retired.",
        ),
        (
            REPORTED,
            "present",
            '"The pie burned," said the cook.',
            '"The pie burned," says the cook.',
        ),
        (won("(p / person :quant 3)"), "present", "Three won.", "Three win."),
        (won("(s / sheep :quant (m / many))"), "present", "Many sheep won.", "Many sheep win."),
        (
            won("(b / boy :quant 1 :ARG1-of (i / include-91 :ARG2 (c / boy)))"),
            "present",
            "One of the boys won.",
            "One of the boys wins.",
        ),
        (
            won("(o / or :op1 (b / boy) :op2 (g / girl))"),
            "present",
            "The boy or the girls won.",
            "The boy or the girls win.",
        ),
        (
            seen("(t / toy :poss (d / dog :refer-number singular))"),
            "present",
            "I see the dogs' toy.",
            "I see the dog's toy.",
        ),
    ],
)
def test_a_mended_sentence_is_grammatical_throughout(graph, tense, before, after):
    assert Judge(with_tense(parse(graph), tense).graph).mend(before)[0] == after


NOT_SINGING = SING.format(" :polarity -")


@pytest.mark.parametrize(
    ("graph", "tense", "sentence"),
    [
        (REPORTED, "future", "The pie burned, said the cook."),
        (SING.format(""), "present", "She used to sing."),
        ("(h / have-03 :ARG0 (i / i) :ARG1 (c / car))", "future", "I've got a car."),
        (f"(o / obligate-01 :ARG2 {NOT_SINGING})", "future", "She must never sing."),
        (f"(p / possible-01 :ARG1 {NOT_SINGING})", "past", "She may not sing."),
        (
            "(t / teacher :domain (w / woman :refer-number plural))",
            "past",
            "The woman was a teacher.",
        ),
        (
            "(w / wash-01 :ARG0 (m / man :refer-number plural) :ARG1 m)",
            "past",
            "A man washed himself.",
        ),
        (seen("(d / dog :refer-number singular :mod (u / such))"), "present", "I see such dogs."),
    ],
)
def test_a_sentence_that_mending_would_spoil_keeps_its_fault(graph, tense, sentence):
    after, faults = Judge(with_tense(parse(graph), tense).graph).mend(sentence)
    assert (after, faults.total) == (sentence, 1)


def test_a_sentence_that_obeys_by_itself_beats_a_mended_one_which_beats_a_wrong_one():
    judge = Judge(parse(SING.format(" :tense past")), insistence=lambda concept: 0)
    assert judge.mend("She sang.")[1].slight < judge.mend("She sings.")[1].slight
    assert judge.mend("She sings.")[1].slight < judge("She sings.").slight


@pytest.mark.parametrize(
    ("graph", "heads"),
    [
        (
            "(c / contrast-01 :ARG1 (a / and :op1 (r / rain-01) :op2 (s / snow-01 :tense past))"
            " :ARG2 (g / go-02 :ARG0 (w / we) :condition (f / fit-03 :ARG1 w)))",
            {"rain": "future", "snow": "past", "go": "future"},
        ),
        (
            "(m / multi-sentence :snt1 (r / rain-01) :snt2 (s / stay-01 :mode imperative))",
            {"rain": "future"},
        ),
        ("(a / and :mode imperative :op1 (c / come-01) :op2 (s / stay-01))", {}),
        (
            "(c / cause-01 :ARG0 (r / rain-01) :ARG1 (s / stay-01 :ARG1 (w / we)))",
            {"stay": "future"},
        ),
        ("(c / cause-01 :ARG0 (r / rain-01) :ARG1 (m / mud))", {"cause": "future"}),
        ("(r / rain-01 :condition-of (s / stay-01 :ARG1 (w / we)))", {"stay": "future"}),
        ("(h / have-polarity-91 :ARG1 (r / rain-01) :ARG2 -)", {"rain": "future"}),
        ("(r / rain-01 :modal-strength neutral-affirmative)", {"rain": "future"}),
        ('(c / city :name (n / name :op1 "Oslo"))', {}),
    ],
)
def test_with_tense_hints_the_main_clauses_of_a_graph_as_written(graph, heads):
    graph = parse(graph)
    changed, origins = with_tense(graph, "future")
    assert listed(changed) == heads
    for node, origin in zip(changed.nodes, origins, strict=True):
        assert node == graph.nodes[origin] or node.label == "future"


@given(graphs(), st.text("ad.?' ", max_size=8), st.randoms(use_true_random=False))
def test_any_graph_takes_a_tense_and_any_sentence_is_judged(graph, sentence, chance):
    plain = canonical(graph).graph
    changed = with_tense(plain, "past").graph
    assert with_tense(changed, "future").graph == changed
    assert with_tense(canonical(shuffled(graph, chance)).graph, "past").graph == changed
    assert hints_of(hinted(changed, sentence))[: len(hints_of(changed))] == hints_of(changed)
    assert Judge(changed).mend(sentence)[0] == sentence


@pytest.mark.parametrize("loop", ["had ", "been ", "sings and "])
def test_a_sentence_that_loops_is_still_read(loop):
    assert not is_obeyed(SING.format(" :tense future"), f"She {loop * 900}sang.")


def test_thinning_leaves_no_hint_half_of_the_time():
    plain = parse("(s / say-01 :ARG0 (c / cook) :ARG1 (b / burn-01 :ARG1 (p / pie)))")
    full = hinted(plain, "The cook says that the pies burned.")
    chance = random.Random(1)
    drawn = Counter(thinned(full, chance) for _ in range(1000))
    assert 480 < drawn[plain] < 600 and drawn[full] > 150
    assert drawn[with_tense(plain, "present").graph] > 120
    assert len(drawn) == 2 ** len(hints_of(full)) == 16


@pytest.mark.parametrize(
    ("branch", "message"),
    [
        (":tense yesterday", ":tense must be past, present or future, not 'yesterday'"),
        (":refer-number 2", ":refer-number must be singular or plural, not '2'"),
        (":tense (p / past)", "write `:tense past` without brackets"),
    ],
)
def test_an_illegal_value_is_an_error_with_its_line(branch, message):
    with pytest.raises(InputError, match=message) as raised:
        parse(f"(s / sing-01\n  {branch})")
    assert raised.value.line == 2


def test_other_spellings_of_a_legal_value():
    graph = parse('(s / sing-01 :tense "Past" :ARG0 (b / bird :ref-number Paucal))')
    assert line(canonical(graph).graph) == "(sing-01 :ARG0 (bird :refer-number plural) :tense past)"
    assert line(parse_simplified("sing :tense past")) == "(sing :tense past)"


def test_prepare_hints_only_the_training_graphs_each_by_its_own_sentence(cli, write, tmp_path):
    corpus = write("in.amr", f"# ::snt She sang.\n# ::snt She sings.\n{SING.format('')}\n")
    out = tmp_path / "out"
    cli("prepare", "--train", corpus, "--valid", corpus, "--hints", "--out", out)
    assert (out / "train.graph").read_text().splitlines() == [
        "( sing :ARG0 ( she ) :tense past )",
        "( sing :ARG0 ( she ) :tense present )",
    ]
    assert (out / "valid.graph").read_text() == "( sing :ARG0 ( she ) )\n"
    refused = cli("prepare", "--train", corpus, "--hints", "--as-written", "--out", out, status=2)
    assert "--hints cannot be combined" in refused.err
