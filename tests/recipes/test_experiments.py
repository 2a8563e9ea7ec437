"""The experiments script. A stored model stands in for the recipe's training."""

import json
import shutil
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace

import pytest
from experiments import runner
from experiments.__main__ import main
from experiments.rows import GROUPS, ROWS, SIZES, home
from fairseq import options
from fairseq.models import ARCH_MODEL_REGISTRY
from support.commands import DATA

from fairseq_amr.systems.neural.config import check

SAMPLE = DATA / "stored" / "0.1.0-attention"


def settings_of(name, size):
    """What fairseq makes of the row's flags."""
    system, flags = ROWS[name].run(size)
    arguments = ["data", "--task", "amr_graph", "--arch", system, *flags]
    args = options.parse_args_and_arch(options.get_training_parser(), arguments)
    kind = ARCH_MODEL_REGISTRY[system]
    values = {each.name: getattr(args, each.name, None) for each in fields(kind.config_type)}
    config = kind.config_type(**{key: value for key, value in values.items() if value is not None})
    return config, args.seed


@pytest.mark.parametrize("size", SIZES)
def test_fairseq_takes_every_row_and_each_has_the_size_of_the_graph_transformer(size):
    base, _ = settings_of("graph_transformer", size)
    seen = set()
    for name in {home(each, size) for each in ROWS} - {"ggnn_ensemble"}:
        config, seed = settings_of(name, size)
        check(config)
        assert config.model_dim == base.model_dim * (2 if name == "double_width" else 1)
        assert config.share_all_embeddings == base.share_all_embeddings
        seen.add((repr(config), seed))
        if name == "linear_transformer":
            unlike = {key for key, value in vars(config).items() if value != getattr(base, key)}
            assert unlike == {"graph_encoder"}
    assert len(seen) > 45


@pytest.mark.parametrize("size", SIZES)
def test_a_sweeps_row_shares_a_folder_only_with_a_model_that_has_its_value(size):
    shared = [name for name in GROUPS["sweeps"] + GROUPS["figure3"] if home(name, size) != name]
    assert len(shared) >= 3
    for name in shared:
        ((option, value),) = ROWS[name].options.items()
        assert getattr(settings_of(home(name, size), size)[0], option.replace("-", "_")) == value


@pytest.fixture
def recipe(monkeypatch, cli):
    calls = SimpleNamespace(flags={}, failing=set())

    def call(*command):
        if command[0] == "fairseq-amr":
            return cli(*command[1:])
        work = Path(command[command.index("--work") + 1])
        calls.flags[work.name] = " ".join(command[command.index("--system") + 3 :])
        shutil.copytree(SAMPLE / "model", work / "model", dirs_exist_ok=True)
        copies = {"checkpoints/checkpoint_last.pt": "checkpoint.pt"}
        copies |= {f"corpus/{split}/toy.amr": "test.amr" for split in ("valid", "test")}
        for name, source in copies.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SAMPLE / source, work / name)
        for name, bleu in (("dev_scores.json", 10), ("scores.json", 20)):
            scores = {"toy": {"bleu": bleu, "intervals": {"bleu": [bleu - 1, bleu + 2]}}}
            (work / name).write_text(json.dumps(scores))
        return work.name not in calls.failing

    monkeypatch.setattr(runner, "_call", call)
    return calls


def test_a_failed_row_holds_up_no_other_and_leaves_no_old_score(recipe, capsys, tmp_path):
    arguments = ["graph_transformer", "no_copy", "encoder_layers_4", "--work", str(tmp_path)]
    assert main([*arguments, "--", "--fp16"]) == 0
    assert recipe.flags == {"graph_transformer": "--fp16", "no_copy": "--copying none --fp16"}
    recipe.failing.add("no_copy")
    capsys.readouterr()
    assert main(arguments) == 1
    first, second, third = (line.split(" | ") for line in capsys.readouterr().out.splitlines()[4:])
    assert first[1:5] == third[1:5] == ["20.0 (19.0–22.0)", "10.0", "0.01 M", "60"]
    assert (first[-1], third[-1]) == ("25.9, 29.3 (test) |", "23.7, 27.6 (dev) |")
    assert second[1] == "not run"


def test_a_transformer_beside_an_lstm_gets_the_lower_rate_except_on_ldc_data(capsys):
    for corpus, lowered in (("little_prince", True), ("ldc2017t10", False)):
        main(["seq2seq", "graph_to_rnn", "--list", "--corpus", corpus])
        recurrent, mixed = capsys.readouterr().out.splitlines()
        assert ("--lr" in recurrent, "--lr 2e-3" in mixed) == (False, lowered)


def test_the_ensemble_joins_five_seeds_and_is_scored_once(recipe, tmp_path):
    arguments, folder = ["ggnn_ensemble", "--work", str(tmp_path)], tmp_path / "ggnn_ensemble"
    assert main(arguments) == 0
    assert sorted(recipe.flags.values()) == ["", *(f"--seed {seed}" for seed in range(2, 6))]
    one, all_five = (runner.read(path / runner.COST) for path in (tmp_path / "ggnn", folder))
    assert all_five["parameters"] == 5 * one["parameters"]
    output = folder / "output" / "toy.test.txt"
    expected = map(json.loads, (SAMPLE / "expected.jsonl").read_text().splitlines())
    assert output.read_text().splitlines() == [each["sentence"] for each in expected]
    output.write_text("kept")
    assert main(arguments) == 0
    assert output.read_text() == "kept"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a row or a group"),
        ("table9", "unknown row table9"),
        ("systems -- --seed=4", "--seed is what ggnn_ensemble varies"),
    ],
)
def test_a_wrong_call_is_explained(arguments, message, recipe, capsys, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        main(["--work", str(tmp_path), *arguments.split()])
    assert message in capsys.readouterr().err
