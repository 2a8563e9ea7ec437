"""The pretrained system through the stock commands. They share this process, to save time."""

import contextlib
import importlib
import io
import json
import shutil
import sys
from types import SimpleNamespace
from unittest import mock

import pytest
import safetensors.torch
import torch
from demo import write_corpus
from support.commands import TRAINING, field, run
from support.pretrained import write_base

import fairseq_amr
from fairseq_amr.cli import main
from fairseq_amr.systems.neural.checkpoint import read_checkpoint

COMMIT = "0123456789" * 4
SEARCH = ["--beam", 2, "--num-workers", 0, "--scoring", "sacrebleu"]
TINY = ["--arch", "pretrained", "--adapter-dim", 4, "--graph-adapter-dim", 4]
TINY += ["--tuning", "graph_adapters"]


def stock(command, *arguments):
    argv = list(map(str, [command, *arguments, "--task", "amr_graph"]))
    with mock.patch("sys.argv", argv), contextlib.redirect_stdout(io.StringIO()) as out:
        importlib.import_module(f"fairseq_cli.{command}").cli_main()
    return SimpleNamespace(stdout=out.getvalue())


def train(data, saved, *flags):
    stock("train", data, *TRAINING, "--save-dir", saved, "--batch-size", 8, *flags)
    return read_checkpoint(saved / "checkpoint_last.pt")["model"]


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """Adapters on a base in a mock of the hub's cache, with the hub switched off."""
    work = tmp_path_factory.mktemp("tuned")
    repository = work / "hub" / "models--tiny--t5"
    base = write_base(repository / "snapshots" / COMMIT, "t5")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(COMMIT)
    corpus, text, data, saved = (work / name for name in ("corpus", "text", "bin", "saved"))
    write_corpus(corpus, {"train": 16, "valid": 2, "test": 2})
    splits = ("train", "valid", "test")
    main(["prepare", *(f"--{split}={corpus / split}" for split in splits), f"--out={text}"])
    prefixes = [f"--{split}pref={text / split}" for split in splits]
    stock("preprocess", "-s=graph", "-t=text", "--joined-dictionary", *prefixes, "--destdir", data)
    flags = [*TINY, "--base-model", "tiny/t5", "--shortlist", "--int8-base"]
    hub = {"HF_HUB_CACHE": str(work / "hub"), "HF_HUB_OFFLINE": True}
    with mock.patch.multiple("huggingface_hub.constants", **hub):
        bleu = ["--eval-bleu", "--eval-bleu-args", '{"beam": 1, "max_len_b": 4}']
        train(data, saved, *flags, *bleu, "--max-epoch", 1)
        weights = train(data, saved, *flags, "--max-epoch", 2)
        last, model = saved / "checkpoint_last.pt", work / "model"
        assert main(["export", str(last), f"--out={model}", "--beam=2"]) == 0
        yield SimpleNamespace(**locals(), test=corpus / "test" / "demo.amr")


def test_resuming_gives_the_weights_of_an_unbroken_run(tuned, tmp_path):
    unbroken = train(tuned.data, tmp_path, *tuned.flags, "--max-epoch", 2)
    torch.testing.assert_close(unbroken, tuned.weights)


def test_only_what_was_trained_is_stored_and_the_base_is_pinned(tuned):
    stored = safetensors.torch.load_file(tuned.model / "weights.safetensors")
    assert stored.keys() == tuned.weights.keys()
    own = ("adapter", "mark", "roles", "fingerprint", "commit")
    assert all(any(part in name for part in own) for name in stored)
    options = json.loads((tuned.model / "manifest.json").read_text())["options"]
    assert (options["base_model"], options["base_revision"]) == ("tiny/t5", COMMIT)


def test_every_way_to_generate_agrees(tuned, cli, tmp_path):
    sentences = field(stock("generate", tuned.data, "--path", tuned.last, *SEARCH), "D")
    assert len(sentences) == 2
    ours = cli("generate", tuned.test, "--model", tuned.model, "--plain")
    assert ours.out.splitlines() == sentences
    blocks = tuned.test.read_text().strip().split("\n\n")[-2:]
    lines = [" ".join(each for each in b.splitlines() if each[0] != "#") for b in blocks]
    (typed := tmp_path / "typed").write_text("\n".join([*lines, "(broken"]) + "\n")
    flags = ["--input", typed, "--buffer-size", 3, "--batch-size", 3]
    answers = stock("interactive", tuned.data, "--path", tuned.last, *SEARCH, *flags)
    assert field(answers, "D") == [*sentences, ""]


def test_references_can_be_scored(tuned):
    result = stock("generate", tuned.data, "--path", tuned.last, *SEARCH, "--score-reference")
    assert field(result, "D") == field(result, "T")
    assert all(float(score) < 0 for score in field(result, "D", 1))


def test_an_average_can_be_stored_in_16_bits_and_fine_tuned(tuned, cli, tmp_path):
    epochs = [tuned.saved / f"checkpoint{epoch}.pt" for epoch in (1, 2)]
    cli("average", *epochs, "--out", tmp_path / "mean.pt")
    cli("export", tmp_path / "mean.pt", "--out", tmp_path / "half", "--half")
    half = safetensors.torch.load_file(tmp_path / "half" / "weights.safetensors")
    start = ["--arch", "pretrained", "--init-model", tmp_path / "half"]
    weights = train(tuned.data, tmp_path / "saved", *start, "--lr", 0, "--max-update", 1)
    name = "decoder.stack.layers.0.own.adapter.up.weight"
    mean = sum(read_checkpoint(path)["model"][name] for path in epochs) / 2
    assert torch.equal(half[name], mean.half())
    assert torch.equal(weights[name], half[name].float())


def test_a_whole_model_on_a_local_base_survives_export(tuned, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tuned.base, "base")
    flags = ["--arch", "pretrained", "--base-model", "base", "--tuning", "full", "--max-update", 1]
    train(tuned.data, tmp_path / "saved", *flags)
    cli("export", "saved/checkpoint_last.pt", "--out", "model")
    graphs = ["(b / boy)"]
    expected = fairseq_amr.load("saved/checkpoint_last.pt").generate_scored(graphs, beam=1)
    monkeypatch.chdir(tuned.work)
    assert fairseq_amr.load(tmp_path / "model").generate_scored(graphs, beam=1) == expected


def test_the_plugin_does_not_import_transformers():
    code = (
        "import sys, fairseq_amr; fairseq_amr.register(); sys.exit('transformers' in sys.modules)"
    )
    run(sys.executable, "-c", code)
