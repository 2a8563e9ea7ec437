import json
import shutil
import sys

import penman
import pytest
import torch
from support.commands import DATA, run

import fairseq_amr
from fairseq_amr import InputError, ModelError, amrlib

pytestmark = pytest.mark.xdist_group("trained")


@pytest.fixture
def model(trained):
    return fairseq_amr.load(trained.model, device="cpu")


@pytest.fixture
def texts(trained):
    return trained.test.read_text(encoding="utf-8").split("\n\n")[1:]


def test_strings_and_penman_graphs_give_the_sentences_of_fairseq_generate(model, texts, trained):
    assert model.generate(texts, faithful=False) == trained.sentences
    assert model.generate(map(penman.decode, texts), faithful=False) == trained.sentences
    assert model.generate([]) == []


def test_a_checkpoint_loads_like_its_folder(model, texts, trained):
    scored = fairseq_amr.load(str(trained.best)).generate_scored(texts, nbest=2, beam=3)
    assert scored == model.generate_scored(texts, nbest=2)
    assert all(first.score >= second.score for first, second in scored)


@pytest.mark.parametrize(
    ("graphs", "error", "message"),
    [
        (["(a / b)", "(a / b\n :mod (c))"], InputError, r"graphs\[1\]:2: node 'c'"),
        (["(a / b) (c / d)"], InputError, "expected one graph, found 2"),
        ([""], InputError, "found 0"),
        ([penman.Graph([("a", ":instance", "b"), ("c", ":instance", "d")])], InputError, r"\[0\]"),
        ("(a / b)", TypeError, "list of graphs"),
        ([7], TypeError, "not int"),
    ],
)
def test_bad_graphs(model, graphs, error, message):
    with pytest.raises(error, match=message):
        model.generate(graphs)


def test_reaching_the_length_limit_is_reported_everywhere(trained, cli, write, tmp_path):
    state = torch.load(trained.best)
    state["model"]["decoder.generator.output.bias"][2] = -1000  # </s>
    torch.save(state, path := tmp_path / "endless.pt")
    with pytest.warns(UserWarning, match=r"graphs\[0\].*length limit"):
        fairseq_amr.load(path).generate(["(s / sleep-01)"])
    assert amrlib.load_gtos_model(path).generate(["(s / sleep-01)"])[1] == [True]
    result = cli("generate", write("in.amr", "(s / sleep-01)"), "--model", path)
    assert "in.amr:1: the sentence reached the length limit" in result.err


def test_amrlibs_call_shape(trained, texts):
    gtos = amrlib.load_gtos_model(
        trained.model, device="cpu", batch_size=4, num_beams=3, num_ret_seq=2
    )
    sents, clips = gtos.generate(texts, disable_progress=True)
    found = fairseq_amr.load(trained.model).generate_scored(texts, beam=3, nbest=2)
    assert sents[::2] == [best.sentence for best, *_ in found]
    assert len(sents) == 2 * len(clips) == 2 * len(texts)


def test_light_commands_import_no_torch(write):
    case, hypotheses = DATA / "cases" / "04-no-blank-lines.amr", write("hyp", "An otter.\nNo.\n")
    program = f"""
import contextlib, sys
import fairseq_amr.amrlib
from fairseq_amr.cli import main
with contextlib.suppress(SystemExit):
    main(["--help"])
assert main(["check", "{case}"]) == main(["score", "--ref", "{case}", "--hyp", "{hypotheses}"]) == 0
print(sys.modules.keys() & {{"torch", "fairseq"}})
"""
    assert run(sys.executable, "-c", program).stdout.endswith("set()\n")


def test_loading_leaves_logging_randomness_and_dataclasses_as_they_were(trained):
    program = f"""
import dataclasses, logging, torch, fairseq_amr
before = dataclasses.dataclass, torch.get_rng_state()
fairseq_amr.load("{trained.model}")
print(dataclasses.dataclass is before[0], torch.equal(torch.get_rng_state(), before[1]))
print(logging.root.handlers, dataclasses.dataclass(type("A", (), {{}})).__hash__)
"""
    assert run(sys.executable, "-c", program).stdout == "True True\n[] None\n"


def edit_manifest(**changes):
    def edit(folder):
        path = folder / "manifest.json"
        stored = json.loads(path.read_text())
        for key, value in changes.items():
            stored[key] = stored[key] | value if isinstance(value, dict) else value
        path.write_text(json.dumps(stored))

    return edit


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "manifest.json").unlink(), "not a fairseq-amr model folder"),
        (
            lambda folder: (folder / "manifest.json").write_text('{"a": 1}'),
            "not a fairseq-amr model",
        ),
        (lambda folder: (folder / "manifest.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "dictionary.txt").unlink(), "dictionary.txt: No such file"),
        (lambda folder: (folder / "weights.safetensors").write_text("x"), "checksum"),
        (edit_manifest(version=99), "upgrade fairseq-amr"),
        (edit_manifest(system="os.system"), "unknown system"),
        (edit_manifest(options={"encoder_layers": 3}), "does not fit"),
        (edit_manifest(options={"model_dim": "wide"}), "damaged"),
        (edit_manifest(search={"beam": 0}), "damaged"),
    ],
)
def test_a_damaged_foreign_or_newer_folder(trained, tmp_path, damage, message):
    folder = shutil.copytree(trained.model, tmp_path / "model")
    damage(folder)
    with pytest.raises(ModelError, match=message):
        fairseq_amr.load(folder)


def test_a_damaged_or_foreign_checkpoint(trained, write, tmp_path):
    torch.save({"model": {}}, tmp_path / "foreign.pt")
    for path, message in [
        (write("cut.pt", trained.best.read_bytes()[:5000]), "cut short"),
        (write("text.pt", "(a / b)"), "checkpoint"),
        (tmp_path / "foreign.pt", "not a fairseq-amr checkpoint"),
        (tmp_path / "absent.pt", "no such"),
    ]:
        with pytest.raises(ModelError, match=message):
            fairseq_amr.load(path)


def test_loading_runs_no_pickled_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return (tmp_path / "ran").mkdir, ()

    torch.save({"model": MakesAFolder()}, tmp_path / "model.pt")
    with pytest.raises(ModelError, match="never run"):
        fairseq_amr.load(tmp_path / "model.pt")
    assert not (tmp_path / "ran").exists()


def test_export_replaces_a_model_but_nothing_else(trained, cli, write, tmp_path):
    for beam in (2, 4):
        cli("export", trained.best, "--out", tmp_path / "model", "--beam", beam)
    manifest = (tmp_path / "model" / "manifest.json").read_text()
    assert json.loads(manifest)["search"]["beam"] == 4
    assert str(trained.work) not in manifest
    notes = write("model/notes.txt", "mine")
    assert "not replaced" in cli("export", trained.best, "--out", notes.parent, status=1).err
    assert notes.read_text() == "mine"
