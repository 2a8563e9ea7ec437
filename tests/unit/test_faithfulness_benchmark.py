"""benchmarks/faithfulness.py, on a model that says what it is told to."""

import json
import sys
from pathlib import Path

import pytest
from support.graphs import parse

import fairseq_amr
from fairseq_amr import Hypothesis
from fairseq_amr.errors import InputError
from fairseq_amr.grounding.report import report_on

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

import faithfulness

GRAPH = '(s / sing-01 :polarity - :ARG0 (p / person :name (n / name :op1 "Ada")))'


class Parrot:
    def generate_scored(self, graphs, *, faithful, **options):
        sentence = "Ada does not sing." if faithful else "Tom sings sings sings."
        return [[Hypothesis(sentence, 0, report=report_on(parse(g), sentence))] for g in graphs]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(fairseq_amr, "load", lambda name, verify: Parrot())
    (tmp_path / "valid").mkdir()
    sound = f"# ::snt Ada does not sing.\n{GRAPH}\n\n"
    (tmp_path / "valid/wiser.amr").write_text(sound + "# ::snt Broken.\n(b / \n\n" + sound)
    (tmp_path / "valid/bio.amr").write_text("# ::snt Cats nap.\n(s / sleep-01 :ARG0 (c / cat))\n")

    def printed(*arguments):
        faithfulness.main(["parrot", "--corpus", str(tmp_path), *map(str, arguments)])
        return capsys.readouterr().out

    return printed


def test_shares_stand_beside_those_of_the_references(run):
    rows = json.loads(run("--only", "mix", "--json"))["corpora"]
    assert rows["wiser"]["bleu"] == pytest.approx(100)
    assert (rows["wiser"]["graphs"], rows["bio"]["name"], rows["mean"]["name"]) == (2, None, 100)
    assert (rows["mean"]["concept"], rows["mean"]["reference_concept"]) == (50, 75)


def test_the_plain_search_is_measured_with_its_faults(run, tmp_path):
    row = json.loads(run("--only", "wiser", "--plain", "--json", "--out", tmp_path))["corpora"][
        "wiser"
    ]
    assert [row[key] for key in ("name", "negation", "invented", "loops")] == [0, 0, 100, 100]
    assert "added name Tom; added loop sings sings sings" in (tmp_path / "wiser.amr").read_text()


def test_one_sentence_for_every_graph_passes_no_pair(run):
    assert run("--only", "mix", "contrast", "--limit", 5).split()[-7:-3] == [
        "all",
        "5",
        "0",
        "(0%)",
    ]


def test_a_missing_split_is_an_error(run):
    with pytest.raises(InputError, match="none of the open mix"):
        run("--only", "mix", "--split", "test")
