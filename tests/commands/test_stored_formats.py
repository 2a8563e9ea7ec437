"""What earlier releases stored still opens. Never regenerate a sample; add a migration."""

import json
import shutil

import pytest
from support.commands import DATA, field, generate, logged, train

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.corpus.vocabulary import build_dictionary
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.settings import Settings

pytestmark = pytest.mark.parametrize(
    "sample", sorted((DATA / "stored").glob("v*")), ids=lambda path: path.name
)


def expected(sample):
    """The sample's test graphs, with what a plain search gave when it was made."""
    lines = (sample / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    return list(read_entries(sample / "test.amr")), list(map(json.loads, lines))


@pytest.mark.parametrize("name", ["model", "checkpoint.pt"])
def test_a_stored_model_says_what_it_said(sample, name):
    entries, records = expected(sample)
    results = fairseq_amr.load(sample / name).generate_scored(
        [entry.penman for entry in entries], faithful=False
    )
    assert [best.sentence for (best,) in results] == [record["sentence"] for record in records]
    scores = [record["score"] for record in records]
    assert [best.score for (best,) in results] == pytest.approx(scores, abs=1e-3)


def test_stored_data_and_checkpoint_work_with_the_stock_commands(sample, tmp_path):
    entries, records = expected(sample)
    result = generate(sample / "bin", sample / "checkpoint.pt", "--beam", 6)
    assert field(result, "D") == [record["sentence"] for record in records]
    assert field(result, "T") == [entry.sentences[0] for entry in entries]

    shutil.copy(sample / "checkpoint.pt", tmp_path / "checkpoint_last.pt")
    flags = (sample / "train-flags.txt").read_text().split()
    (record,) = logged(train(sample / "bin", tmp_path, *flags, "--max-epoch", 61), "train")
    assert record["epoch"] == 61


def test_stored_prepared_text_still_gives_its_dictionary(sample):
    stored = GraphDictionary.load(sample / "bin" / "dict.graph.txt")
    built = build_dictionary(sample / "text" / "train", padding_factor=8)
    assert Settings.read(sample / "text") == built.settings == stored.settings
    if stored.pieces is None:  # what SentencePiece learns may change with its release
        assert built.symbols == stored.symbols
