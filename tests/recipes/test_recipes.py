import json
import math
import re
import sys
from functools import reduce
from types import SimpleNamespace

import pytest
from concept_order import agreement, oracle_orders
from demo import write_corpus
from stages.folder import WorkFolder
from support.commands import ROOT, field, run

from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.systems.cache_transition.oracle import least_cache_size, oracle
from fairseq_amr.systems.cache_transition.transitions import (
    Configuration,
    neighbours_in,
    neighbours_of,
)
from fairseq_amr.systems.neural.checkpoint import read_checkpoint

LAYOUTS = {
    "ldc2015e86": ("LDC2015E86_DEFT_Phase_2_AMR_Annotation_R1", "deft-p2-amr-r1"),
    "ldc2017t10": ("abstract_meaning_representation_amr_2.0", "amr-release-2.0"),
    "ldc2020t02": ("amr_annotation_3.0", "amr-release-3.0"),
}


def recipe(name, work, *flags, status=0, **env):
    script = ROOT / "recipes" / name / "run.sh"
    env = {"VENV": sys.prefix, **{key: str(value) for key, value in env.items()}}
    return run("bash", script, "--work", work, *flags, env=env, status=status)


@pytest.fixture
def releases(tmp_path, write):
    """Mocks of the three releases side by side, each split in two files, with the usual decoys."""
    write_corpus(tmp_path / "demo", {"training": 24, "dev": 4, "test": 6})
    for release, (folder, prefix) in LAYOUTS.items():
        for split in ("training", "dev", "test"):
            text = (
                (tmp_path / "demo" / split / "demo.amr").read_text().replace("synthetic.", release)
            )
            header, *entries = text.split("\n\n")
            for genre, part in (("bolt", entries[:2]), ("proxy", entries[2:])):
                name = f"data/amrs/split/{split}/{prefix}-amrs-{split}-{genre}.txt"
                write(f"ldc/{folder}/{name}", "\n\n".join([header, *part]))
                write(f"ldc/{folder}/{name.replace('amrs', 'alignments')}", "decoy")
        write(f"ldc/{folder}/data/amrs/unsplit/{prefix}-amrs-bolt.txt", "decoy")
    return tmp_path / "ldc"


@pytest.mark.parametrize("release", LAYOUTS)
def test_each_ldc_recipe_finds_its_own_release(release, releases, tmp_path):
    for data in (releases, releases / LAYOUTS[release][0]):
        result = recipe(release, tmp_path / "work", "--stop-stage", 2, AMR_DATA=data)
        ids = [entry.id for entry in read_entries(tmp_path / "work" / "corpus" / "test")]
        assert ids == [f"{release}test.{number}" for number in range(1, 7)]
        assert "train: 24 graphs, but the whole release has" in result.stderr
    assert (tmp_path / "work" / "text" / "train.text").read_text().islower()


def test_a_whole_recipe_uses_the_papers_settings_resumes_and_notices_changes(
    releases, write, tmp_path
):
    work = tmp_path / "my work"
    env = {"AMR_DATA": releases, "GLOVE": write("glove.txt", "the" + " 0.1" * 300)}
    short = ["--", "--max-epoch", 1, "--encoder-layers", 1, "--decoder-layers", 1]
    recipe("ldc2017t10", work, *short, **env)

    scores = json.loads((work / "scores.json").read_text())["ldc2017t10"]
    assert (scores["sentences"], scores["search"]["beam"]) == (6, 6)
    assert {"bleu", "sacrebleu", "chrf++", "coverage"} <= scores.keys()
    assert "done training" in (work / "train.log").read_text()
    # By their scores, since so weak a model has sentences that tie to within rounding.
    model = ["--model", work / "model", "--plain", "--format", "jsonl"]
    generated = run("fairseq-amr", "generate", work / "corpus" / "test", *model)
    stock = SimpleNamespace(stdout=(work / "output" / "generate-test.txt").read_text())
    assert [json.loads(line)["score"] for line in generated.stdout.splitlines()] == pytest.approx(
        [float(bits) * math.log(2) for bits in field(stock, "D", 1)], abs=1e-4
    )
    assert (work / "output" / "ldc2017t10.test.txt").read_text().splitlines() == field(stock, "D")
    config = read_checkpoint(work / "checkpoints" / "checkpoint_best.pt")["cfg"]
    expected = {
        "dataset": {"batch_size": 64},
        "optimizer": {"lr": [2e-4], "adam_betas": "(0.9,0.98)", "adam_eps": 1e-9},
        "lr_scheduler": {"_name": "reduce_lr_on_plateau", "lr_shrink": 0.5, "lr_patience": 1},
        "model": {
            "dropout": 0.3,
            "encoder_embed_dim": 300,
            "model_dim": 256,
            "copy_feedback": False,
        },
        "task": {"max_train_nodes": 100, "max_train_words": 100},
        "criterion": {"label_smoothing": 0},
    }
    assert {
        part: {key: config[part][key] for key in keys} for part, keys in expected.items()
    } == expected

    assert recipe("ldc2017t10", work, *short, **env).stderr.count("up to date") == 5
    (file,) = releases.glob("*2.0/data/amrs/split/training/*bolt.txt")
    file.write_text(file.read_text().replace("::snt ", "::snt Well, "))
    result = recipe("ldc2017t10", work, "--stop-stage", 4, *short, **env)
    assert "up to date" not in result.stderr
    assert list(work.glob("checkpoints.stale-*/checkpoints/checkpoint_best.pt"))


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--system rnn", 2, "unknown system"),
        ("--stage", 2, "expected one argument"),
        ("--silver nowhere", 2, "needs a file"),
        ("", 1, "set AMR_DATA"),
        ("--stage 4", 1, "Set GLOVE"),
        ("--stage 3", 1, "run the earlier stages"),
    ],
)
def test_a_recipe_says_what_is_wrong(flags, status, message, tmp_path):
    result = recipe("ldc2020t02", tmp_path, *flags.split(), status=status, AMR_DATA="", GLOVE="")
    assert message in result.stderr


def test_a_recipe_replaces_no_folder_of_the_users(write, tmp_path):
    mine = write("corpus/mine.amr", "(a / b)")
    assert "not made by a recipe" in recipe("demo", tmp_path, status=2).stderr
    assert mine.exists()


def test_a_work_folder_of_the_first_release_keeps_its_checkpoints(write, tmp_path):
    data = write("bin/dict.txt", "word")
    write("checkpoints/checkpoint_last.pt", "dear")
    write(".stamps/prepare", "0\n")
    (folder := WorkFolder(tmp_path)).claim()
    folder.step("checkpoints", print, ["--lr=1"], [data], resumes=True)
    assert [path.read_text() for path in tmp_path.glob("checkpoints.stale-*/*/*.pt")] == ["dear"]


def test_the_demo_corpus_is_varied_and_its_test_set_unseen(tmp_path):
    recipe("demo", tmp_path, "--stop-stage", 1)
    train, test = (list(read_entries(tmp_path / "corpus" / split)) for split in ("train", "test"))
    assert not {entry.graph for entry in train} & {entry.graph for entry in test}
    assert any(len(entry.graph.edges) >= len(entry.graph.nodes) for entry in test)  # re-entrancy
    assert {":polarity", ":quant", ":name"} <= {edge.role for e in test for edge in e.graph.edges}


def test_the_open_mix_has_its_stated_sizes_and_the_oracle_rebuilds_it(amr_data, tmp_path):
    flags = ["--system", "cache_transition", "--stop-stage", 2]
    recipe("open_amr", tmp_path, *flags, AMR_DATA=amr_data)
    for graph, order, _ in oracle_orders(tmp_path, "train"):
        neighbours = neighbours_in(graph)
        size = least_cache_size(neighbours, order)
        state = reduce(
            Configuration.after, oracle(neighbours, order, size), Configuration.start(order, size)
        )
        assert state.is_final
        assert neighbours_of(len(order), state.edges) == neighbours

    sizes = {}
    for split in ("train", "valid", "test"):
        for path in (tmp_path / "corpus" / split).iterdir():
            entries = list(read_entries(path))
            sizes.setdefault(path.stem, []).append(len(entries))
            assert not any(re.search("<(i|xref|Builder)\\b", e.sentences[0]) for e in entries)
    assert sizes == {
        "little_prince": [1274, 145, 143],
        "bio": [838, 500, 500],
        "qald9": [408, 150],
        "wiser": [800, 100, 100],
        "minecraft": [6234, 441, 426],
    }


def test_orders_are_compared_on_the_references_concepts():
    orders = [[0, 1, 2, 3], [2, 9, 1, 0], [0]]
    references = [[0, 2, 1], [2, 0], [0]]
    assert agreement(orders, references) == pytest.approx({"pairs": (2 / 3 + 1) / 2, "whole": 0.5})


def test_a_statistical_system_is_trained_scored_and_retrained_when_its_text_changes(
    releases, write, tmp_path
):
    work, text = tmp_path / "work", write("more.txt", "The otter naps.\n")
    call = ["ldc2017t10", work, "--system", "ltag", "--", "--rounds", 1, "--text", text]
    recipe(*call, AMR_DATA=releases)
    scores = json.loads((work / "scores.json").read_text())["ldc2017t10"]
    assert (scores["sentences"], scores["search"]) == (6, {"beam": 20})
    assert recipe(*call, AMR_DATA=releases).stderr.count("up to date") == 2
    text.write_text("The otter swims.\n")
    assert "up to date" not in recipe(*call, AMR_DATA=releases).stderr
