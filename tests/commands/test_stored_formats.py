"""What earlier releases stored still opens. Never regenerate a sample; add a migration.

Release 0.1.0 wrote the samples of that name. It exported `0.1.0-few-options` from a checkpoint of
before it, so that manifest lacks options, among them one whose default has changed since. In the
manifest of `0.1.0-pretrained`, the path of the base was made relative.
"""

import json
import shutil

import pytest
from support.commands import DATA, field, generate, logged, train

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.corpus.vocabulary import build_dictionary
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import Settings

STORED = DATA / "stored"
MODELS = [path.parent / "model" for path in sorted(STORED.glob("*/expected.jsonl"))]
CHECKPOINTS = sorted(STORED.glob("*/checkpoint.pt"))
every_training = pytest.mark.parametrize(
    "sample", [path.parent for path in CHECKPOINTS], ids=lambda path: path.name
)


def expected(sample):
    """The sample's test graphs, with what a plain search gave when it was made."""
    lines = (sample / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    return list(read_entries(sample / "test.amr")), list(map(json.loads, lines))


def tied_for_best(found):
    """Two names can look alike to so shallow a model, and rounding then chooses between them."""
    return [sentence for score, sentence in found if score > found[0][0] - 1e-6]


@pytest.mark.parametrize("model", MODELS + CHECKPOINTS, ids=lambda path: "-".join(path.parts[-2:]))
def test_a_stored_model_says_what_it_said(model, monkeypatch):
    monkeypatch.chdir(model.parent)  # where a pretrained one finds its base
    entries, records = expected(model.parent)
    results = fairseq_amr.load(model).generate_scored(
        [entry.penman for entry in entries], faithful=False, nbest=2
    )
    for record, found in zip(records, results, strict=True):
        assert record["sentence"] in tied_for_best([(each.score, each.sentence) for each in found])
    scores = [record["score"] for record in records]
    assert [best.score for best, *_ in results] == pytest.approx(scores, abs=1e-3)


@every_training
def test_stored_data_and_checkpoint_work_with_the_stock_commands(sample, tmp_path):
    entries, records = expected(sample)
    result = generate(sample / "bin", sample / "checkpoint.pt", "--beam", 6, "--nbest", 2)
    rows = [line.split("\t") for line in result.stdout.splitlines() if line.startswith("D-")]
    for number, record in enumerate(records):
        found = [(float(score), text) for name, score, text in rows if name == f"D-{number}"]
        assert record["sentence"] in tied_for_best(found)
    assert field(result, "T") == [entry.sentences[0] for entry in entries]

    shutil.copy(sample / "checkpoint.pt", tmp_path / "checkpoint_last.pt")
    flags = (sample / "train-flags.txt").read_text().split()
    (record,) = logged(train(sample / "bin", tmp_path, *flags, "--max-epoch", 61), "train")
    assert record["epoch"] == 61


@every_training
def test_stored_prepared_text_still_gives_its_dictionary(sample):
    stored = GraphDictionary.load(sample / "bin" / "dict.graph.txt")
    built = build_dictionary(sample / "text" / "train", padding_factor=8)
    assert Settings.read(sample / "text") == built.settings == stored.settings
    if stored.pieces is None:  # what SentencePiece learns may change with its release
        assert built.symbols == stored.symbols
