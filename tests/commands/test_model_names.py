"""Built-in names against files of those names in the working directory."""

import shutil
from pathlib import Path

import pytest
from support.commands import DATA

import fairseq_amr
from fairseq_amr import amrlib
from fairseq_amr.model_folder import locate_model
from fairseq_amr.systems.statistical.model import StatisticalSystem


@pytest.fixture(autouse=True)
def namesakes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(DATA / "stored" / "grammar-v1" / "snrg", "default")
    Path("best").write_text("notes")


@pytest.mark.parametrize("name", ["default", "best"])
def test_only_the_bare_string_is_the_built_in_model(name):
    assert locate_model(name) == Path(fairseq_amr.__file__).parent / "builtin" / name
    for path in (f"./{name}", f"{name}/", Path(name)):
        assert locate_model(path).resolve() == Path.cwd() / name


def test_a_missing_path_never_falls_back_to_the_built_in_model():
    Path("best").unlink()
    with pytest.raises(fairseq_amr.ModelError, match=r"^\./best: no such model"):
        fairseq_amr.load("./best")
    with pytest.raises(fairseq_amr.ModelError, match="named by the string 'best', not by a path"):
        fairseq_amr.load(Path("best"))


def test_the_api_tells_them_apart():
    assert not isinstance(amrlib.load_gtos_model("default")._model._system, StatisticalSystem)
    assert isinstance(amrlib.load_gtos_model("./default")._model._system, StatisticalSystem)
    assert isinstance(fairseq_amr.load(Path("default"))._system, StatisticalSystem)


def test_the_commands_tell_them_apart(cli, write):
    generate = ["generate", write("in.amr", "(s / sing-01 :ARG0 (n / nurse))"), "--format", "jsonl"]
    assert "derivation" not in cli(*generate, "--model", "default").out
    assert "derivation" in cli(*generate, "--model", "./default").out
    assert "builtin" in cli("parse", "in.amr", "--model", "default", status=1).err
    assert "builtin" not in cli("parse", "in.amr", "--model", "./default", status=1).err
