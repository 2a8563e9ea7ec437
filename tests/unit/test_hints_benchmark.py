"""benchmarks/hints.py, on a model that always says the same."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import fairseq_amr

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

import hints


def measured(sentence, write, monkeypatch, capsys):
    model = SimpleNamespace(generate=lambda graphs, **options: [sentence] * len(graphs))
    monkeypatch.setattr(fairseq_amr, "load", lambda name: model)
    corpus = write("dev.amr", "# ::snt Dogs barked.\n(b / bark-01 :ARG0 (d / dog))\n")
    hints.main(["m", "--corpus", str(corpus), "--json"])
    return json.loads(capsys.readouterr().out)["results"]


def test_a_model_that_repeats_the_reference_obeys_only_its_hints(write, monkeypatch, capsys):
    results = measured("Dogs barked.", write, monkeypatch, capsys)
    obeyed = {name: [row["obeyed"] for row in rows.values()] for name, rows in results.items()}
    assert obeyed == {
        "derived": [100, 100],
        "flipped": [0, 0],
        "past": [100],
        "present": [0],
        "future": [0],
    }
    assert results["flipped"][":tense"]["broken"] == 100


def test_a_missing_noun_is_not_obeyed_and_a_spoken_hint_is_counted(write, monkeypatch, capsys):
    row = measured("It barked past.", write, monkeypatch, capsys)["derived"]
    assert (row[":refer-number"]["unclear"], row[":tense"]["spoken"]) == (100, 100)
