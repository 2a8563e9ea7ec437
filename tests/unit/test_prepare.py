import json

import pytest

from fairseq_amr.tokens.settings import Settings

TWO_REFERENCES = "# ::snt Otters nap.\n# ::snt An otter naps.\n(n / nap-01 :ARG0 (o / otter))\n\n"
BROKEN = "# ::snt Oh.\n(a / b\n\n"


def lines(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def test_training_uses_every_reference_and_the_rest_keep_one_line_a_graph(cli, write, tmp_path):
    corpus, bare = write("a.amr", TWO_REFERENCES), write("b.amr", "(s / snow)")
    cli("prepare", "--train", corpus, "--valid", corpus, "--test", corpus, bare, "--out", tmp_path)
    assert lines(tmp_path / "train.graph") == ["( nap :ARG0 ( otter ) )"] * 2
    assert lines(tmp_path / "train.text") == ["⇧ otters nap ￭.", "⇧ an otter naps ￭."]
    assert lines(tmp_path / "valid.text") == ["⇧ otters nap ￭."]
    assert lines(tmp_path / "test.text") == ["⇧ otters nap ￭.", ""]


def test_training_says_that_a_sentence_is_missing(cli, write, tmp_path):
    result = cli("prepare", "--train", write("a.amr", "\n(s / snow)"), "--out", tmp_path, status=1)
    assert "a.amr:2: the graph has no ::snt" in result.err


def test_a_failure_leaves_earlier_output_as_it_was(cli, write, tmp_path):
    good, out = write("a.amr", TWO_REFERENCES), tmp_path / "out"
    cli("prepare", "--train", good, "--out", out)
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    bad = write("b.amr", BROKEN)
    cli("prepare", "--train", good, good, "--test", bad, "--out", out, "--lowercase", status=1)
    assert {path.name: path.read_bytes() for path in out.iterdir()} == before


def test_only_training_entries_can_be_skipped_and_each_is_reported(cli, write, tmp_path):
    corpus = write("a.amr", BROKEN + TWO_REFERENCES)
    result = cli("prepare", "--train", corpus, "--out", tmp_path, "--skip-broken")
    assert "a.amr:2: " in result.err
    assert len(lines(tmp_path / "train.text")) == 2
    cli("prepare", "--test", corpus, "--out", tmp_path, "--skip-broken", status=1)


def test_workers_keep_the_order_and_report_the_first_fault(cli, write, tmp_path):
    records = "".join(json.dumps({"amr": f"(n / {i})", "sent": str(i)}) + "\n" for i in range(3200))
    cli("prepare", "--train", write("a", records), "--out", tmp_path, "--workers", 2)
    assert lines(tmp_path / "train.text") == list(map(str, range(3200)))
    assert lines(tmp_path / "train.graph") == [f"( {i} )" for i in range(3200)]
    damaged = write("b", records.replace("/ 2000)", "/").replace("/ 3000)", "/"))
    result = cli("prepare", "--train", damaged, "--out", tmp_path, "--workers", 2, status=1)
    assert "b:2001: " in result.err


def test_one_folder_never_mixes_settings(cli, write, tmp_path):
    corpus = write("a.amr", TWO_REFERENCES)
    cli("prepare", "--train", corpus, "--out", tmp_path)
    cli("prepare", "--valid", corpus, "--out", tmp_path)
    result = cli("prepare", "--train", corpus, "--out", tmp_path, "--lowercase", status=1)
    assert "valid.graph: was prepared with other settings" in result.err


def test_like_takes_the_settings_of_another_folder(cli, write, tmp_path):
    corpus = write("a.amr", TWO_REFERENCES)
    cli("prepare", "--train", corpus, "--out", tmp_path / "a", "--lowercase", "--min-count", 5)
    cli("prepare", "--test", corpus, "--out", tmp_path / "b", "--like", tmp_path / "a")
    assert Settings.read(tmp_path / "b") == Settings(lowercase=True, min_count=5, canonical=True)


@pytest.mark.parametrize(
    "arguments",
    ["", "--train - --test -", "--train a --like b --lowercase", "--train a --workers 0"],
)
def test_wrong_calls(arguments, cli, tmp_path):
    assert "usage:" in cli("prepare", "--out", tmp_path, *arguments.split(), status=2).err


def test_a_tables_columns_can_be_named(cli, write, tmp_path):
    table = write("in.csv", "meaning,wording\n(s / sleep-01),Sleep.\n")
    flags = ["--graph-field", "meaning", "--sentence-field", "wording"]
    cli("prepare", "--train", table, *flags, "--out", tmp_path / "out")
    assert lines(tmp_path / "out" / "train.graph") == ["( sleep )"]
