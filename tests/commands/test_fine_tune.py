"""`fairseq-amr fine-tune`, from a corpus to a model folder."""

import csv
import json
import re
import signal
import subprocess
import sys
import time

import pytest
from support.commands import DATA
from support.models import save
from support.pretrained import build, write_base

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.model_folder import locate_model
from fairseq_amr.systems.neural.storage import read_model
from fairseq_amr.tokens.settings import Settings

GRAPH = '(s / sleep-01 :ARG0 (p / person :name (n / name :op1 "{}")) {} (r / roof))'
NAMES = ("Abo", "Cedi", "Efu", "Gaho")


def corpus(write, **endings):
    """Only a role that no model has seen tells the sentences apart."""
    pairs = (
        f"# ::snt {name} slept {words} the roof.\n{GRAPH.format(name, ':' + role)}\n"
        for role, words in endings.items()
        for name in NAMES
    )
    return write("corpus.amr", "\n".join(pairs))


def command(model, pairs, out, *flags):
    return ["fine-tune", "--model", model, "--train", pairs, "--valid", pairs, "--out", out, *flags]


def scores(result):
    return tuple(
        map(float, re.fullmatch(r"dev \w+: (\S+) before, (\S+) after\n", result.out).groups())
    )


def test_the_built_in_model_learns_new_words_and_roles_and_then_a_changed_corpus(
    cli, write, tmp_path
):
    out = tmp_path / "my model"
    pairs = corpus(write, high="athwart", low="abaft")
    before, after = scores(cli(*command("default", pairs, out, "--epochs", 60)))
    assert before < 60 and after == 100
    graphs = [GRAPH.format("Wxyz", role) for role in (":high", ":low")]
    found = [best for (best,) in fairseq_amr.load(out).generate_scored(graphs, faithful=False)]
    assert [best.sentence for best in found] == [
        f"Wxyz slept {word} the roof." for word in ("athwart", "abaft")
    ]
    log = (tmp_path / "my model.work" / "logs" / "checkpoints.log").read_text(encoding="utf-8")
    assert "fairseq_cli.train" in log.splitlines()[0]

    again = cli(*command("default", pairs, out, "--epochs", 60))
    assert "checkpoints: up to date" in again.err
    assert scores(again) == (before, after)

    cli(*command("default", corpus(write, high="astride"), out, "--epochs", 60))
    ((best,),) = fairseq_amr.load(out).generate_scored(graphs[:1], faithful=False)
    assert best.sentence == "Wxyz slept astride the roof."


def test_a_stopped_run_resumes_where_it_was_saved(cli, write, tmp_path):
    model, out = DATA / "stored" / "0.1.0-pieces" / "checkpoint.pt", tmp_path / "model"
    words = command(model, corpus(write, high="athwart"), out, "--epochs", 50)
    last = tmp_path / "model.work" / "checkpoints" / "checkpoint_last.pt"
    with subprocess.Popen([sys.executable, "-m", "fairseq_amr", *map(str, words)]) as first:
        while not (last.exists() and list(last.parent.glob("checkpoint_best.pt"))):
            assert first.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)
        first.send_signal(signal.SIGTERM)
    assert not out.exists()
    result = cli(*words)
    assert "update 10 of 50" not in result.err
    assert "update 50 of 50" in result.err
    assert read_model(out).dictionary.role_id(":high") > 0


@pytest.mark.parametrize("sample", ["0.1.0-cache", "0.1.0-anonymised", "parser-v4", "pretrained"])
def test_every_kind_of_neural_system_is_trained(sample, cli, write, tmp_path):
    model = DATA / "stored" / sample / "model"
    if sample == "pretrained":
        model = save(build(write_base(tmp_path / "base", "t5")), tmp_path / "start")
    pairs, out = tmp_path / "pairs.csv", tmp_path / "model"
    rows = [(*e.sentences, e.penman) for e in read_entries(corpus(write, high="athwart"))]
    with pairs.open("w", newline="") as table:
        csv.writer(table).writerows([("english", "parse"), *rows])
    names = ["--graph-field", "parse", "--sentence-field", "english"]
    result = cli(*command(model, pairs, out, *names, "--epochs", 10, "--", "--lr", 0.01))
    assert ("Smatch" if sample == "parser-v4" else "BLEU") in result.out
    first, *_, last = map(float, re.findall(r"dev loss ([\d.]+)", result.err))
    assert last < first
    old, new = (json.loads((each / "manifest.json").read_text()) for each in (model, out))
    assert (new["system"], new["search"]) == (old["system"], old["search"])
    assert read_model(out).dictionary.role_id(":high") > 0


def test_a_call_that_would_lose_something_is_refused_before_any_work(cli, write, tmp_path):
    pairs, model = corpus(write, high="athwart"), DATA / "stored" / "0.1.0-words" / "model"
    assert "would replace --model" in cli(*command(model, pairs, model), status=2).err
    notes = write("folder/notes.txt", "mine")
    assert "not replaced" in cli(*command(model, pairs, notes.parent), status=1).err
    longer = command(model, pairs, tmp_path / "m", "--", "--max-update=9")
    assert "it takes --epochs" in cli(*longer, status=2).err
    statistical = DATA / "stored" / "grammar-v1" / "tsp"
    assert "fairseq-amr train" in cli(*command(statistical, pairs, tmp_path / "m"), status=1).err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.amr", "folder"]


@pytest.mark.parametrize("model", ["default", DATA / "stored" / "v4-inflect" / "checkpoint.pt"])
def test_prepare_takes_the_settings_of_any_model(model, cli, write, tmp_path):
    cli("prepare", "--like", model, "--train", corpus(write, high="up"), "--out", tmp_path)
    assert Settings.read(tmp_path) == read_model(locate_model(model)).dictionary.settings
