"""`keep_going`, `strict`, `validate` and `stream`, on a small grammar and on the built-in model."""

import gc
import pickle
import sqlite3
import sys
import warnings
from collections import deque
from itertools import count, islice
from queue import Queue

import penman
import pytest
from support.commands import DATA
from support.mumbling import MUMBLED, mumble

import fairseq_amr
from fairseq_amr import InputError, UnfaithfulError, validate
from fairseq_amr.corpus.reader import read_entries

SING, GO = "(s / sing-01 :ARG0 (n / nurse))", "(g / go-02 :ARG0 (b / boy))"
UNWRITABLE = penman.Graph([("a", ":instance", "b"), ("c", ":instance", "d")])
SAID = ["The nurse sings.", "The boy goes."]


@pytest.fixture
def model(monkeypatch):
    mumble(monkeypatch)
    return fairseq_amr.load(DATA / "stored" / "grammar-v1" / "snrg")


@pytest.fixture(scope="module")
def default():
    return fairseq_amr.load(device="cpu")


def test_validate_needs_no_model():
    assert validate(SING) == validate(penman.decode(SING)) == []
    with pytest.raises(InputError, match="node 'c'") as caught:
        validate("(a / b\n :mod (c))")
    assert caught.value.line == 2
    with pytest.raises(InputError, match="expected one graph, found 2"):
        validate(f"{SING}\n\n{SING}")
    (warning,) = validate("(s / sing-01\n :ARG0 (s / singer))")
    assert warning.startswith("graph:2: variable 's' is defined again")


@pytest.mark.parametrize("broken", ["(a / b", "", f"{SING} {SING}", UNWRITABLE, None, float("nan")])
@pytest.mark.parametrize("method", ["generate", "stream"])
def test_a_broken_graph_keeps_its_place_and_loses_no_other(model, method, broken):
    with pytest.warns(UserWarning, match=r"^graphs\[1\]") as caught:
        found = list(getattr(model, method)([SING, broken, GO], keep_going=True))
    assert found == [SAID[0], "", SAID[1]]
    assert [each.filename for each in caught] == [__file__]


def test_a_broken_graph_has_no_hypotheses_and_no_paraphrases(model):
    with pytest.warns(UserWarning, match="never closed"):
        assert model.generate_scored(["(a / b", SING], keep_going=True)[0] == []
    with pytest.warns(UserWarning, match="never closed"):
        assert model.generate(["(a / b"], keep_going=True, paraphrases=2) == [[]]


def test_a_graph_that_is_too_large_for_the_model_loses_no_other(model, monkeypatch):
    monkeypatch.setattr(model._system, "fits", lambda graph: graph.nodes[0].label != "sing-01")
    with pytest.warns(UserWarning, match=r"graphs\[0\].*too large"):
        assert model.generate([SING, GO], keep_going=True) == ["", SAID[1]]
    with pytest.raises(InputError, match="too large"):
        model.generate([SING, GO])


def test_a_list_is_checked_before_any_search(model, monkeypatch):
    monkeypatch.setattr(model._system, "propose", None)
    with pytest.raises(InputError, match=r"graphs\[600\]"):
        model.generate([SING] * 600 + ["(a / b"])


def test_a_stream_raises_in_the_broken_graphs_place(model):
    found = model.stream(iter([SING, "(a / b", GO]))
    assert next(found) == SAID[0]
    with pytest.raises(InputError, match=r"graphs\[1\]"):
        next(found)


def test_strict_raises_with_every_result(model):
    graphs = [SING, MUMBLED, GO, MUMBLED]
    with pytest.warns(UserWarning, match="lacks .*otter"):
        sentences = model.generate(graphs)
    with pytest.raises(UnfaithfulError, match=r"graphs\[1\]: .*otter.* 2 of 4") as caught:
        model.generate(graphs, strict=True)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.indices, error.results) == ([1, 3], sentences)
    with pytest.raises(UnfaithfulError):
        model.generate_scored(graphs, strict=True)
    assert model.generate([SING, GO], strict=True) == SAID


@pytest.mark.parametrize(("keep_going", "yielded"), [(False, 1), (True, 3)])
def test_a_strict_stream_stops_at_a_failure_unless_it_keeps_going(model, keep_going, yielded):
    found = model.stream([SING, MUMBLED, GO], strict=True, keep_going=keep_going)
    assert len(list(islice(found, yielded))) == yielded
    with pytest.raises(UnfaithfulError) as caught:
        next(found)
    assert caught.value.indices == [1]


@pytest.mark.parametrize(
    "options",
    [
        {"tense": "perfect"},
        {"paraphrases": 0},
        {"paraphrases": 2, "faithful": False},
        {"seed": -1},
        {"beam": 0},
        {"workers": 0},
        {"window": 0},
    ],
    ids=str,
)
def test_a_wrong_argument_is_refused_before_the_first_graph_is_read(model, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        model.stream(iter([]), **options)


def test_tense_is_a_hint_for_the_graphs_that_have_none(model):
    (told,), (own,) = model.generate_scored([SING, f"{SING[:-1]} :tense present)"], tense="past")
    assert (told.sentence, own.sentence) == ("The nurse sang.", "The nurse sings.")
    assert [word.node for word in told.report.words if word.text == "nurse"] == [1]


def test_a_stream_answers_a_writer_that_waits_for_the_answer(model):
    asked = Queue()
    found = model.stream(iter(lambda: asked.get(timeout=120), None))
    for graph, sentence in zip([SING, GO], SAID, strict=True):
        asked.put(graph)
        assert next(found) == sentence
    asked.put(None)
    assert list(found) == []


def test_with_a_window_the_input_is_read_on_the_callers_thread(model):
    rows = sqlite3.connect(":memory:").execute("values (?), (?), ('left')", [SING, GO])
    found = model.stream((graph for (graph,) in rows), window=1)
    assert list(islice(found, 2)) == SAID
    assert list(rows) == [("left",)]


def test_memory_does_not_grow_with_results_or_warnings(model):
    graphs = (MUMBLED if n % 8 == 0 else f"(a / broken{n}" for n in count())
    found = model.stream(graphs, keep_going=True, window=50)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        held = []
        for _ in range(2):
            deque(islice(found, 1000), maxlen=0)
            sys._clear_type_cache()
            gc.collect()
            held.append(sys.getallocatedblocks())
    assert held[1] - held[0] < 50  # of 125 sentences and 875 errors
    assert len(caught) == 20


def test_neither_windows_nor_workers_change_a_sentence(default):
    paths = sorted((DATA / "cases").glob("[01]*.amr"))
    graphs = list(dict.fromkeys(entry.penman for entry in read_entries(*paths)))[:10]
    together = [best for (best,) in default.generate_scored(graphs)]
    assert len({each.sentence for each in together}) > 5
    for options in ({"window": 1}, {"window": 3, "workers": 2}):
        found = [best for (best,) in default.stream_scored(graphs, **options)]
        assert [(each.sentence, each.report) for each in found] == [
            (each.sentence, each.report) for each in together
        ]
        assert [each.score for each in found] == pytest.approx(
            [each.score for each in together], abs=1e-4
        )


def test_paraphrases_are_a_list_for_each_graph_whatever_its_neighbours(default):
    graphs = ["(r / read-01 :ARG0 (g / girl) :ARG1 (b / book) :time (y / yesterday))", GO]
    options = {"paraphrases": 3, "seed": 7}
    found = default.generate(graphs, **options)
    assert all(1 <= len(each) == len(set(each)) <= 3 for each in found)
    assert max(map(len, found)) > 1
    assert list(default.stream(graphs[::-1], window=1, **options)) == found[::-1]
