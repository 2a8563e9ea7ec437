"""The statistical and grammar-based systems, each trained by the command on the demo's corpus."""

import gzip
import json
import random
import re
import shutil
import sys

import pytest
from demo import write_corpus
from hypothesis import given, settings
from support.commands import DATA, run
from support.graphs import graphs, shuffled

import fairseq_amr
from fairseq_amr.cli import main
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.systems.table import STATISTICAL as SYSTEMS

pytestmark = pytest.mark.xdist_group("classical")

STORED = DATA / "stored" / "grammar-v1"
JOAN = '(s / see-01 :ARG0 (p / person :name (n / name :op1 "Joan")) :ARG1 (m / man {}) {})\n\n'
READINGS = JOAN.format("", ":instrument (b / binoculars)") + JOAN.format(
    ":accompanier (b / binoculars)", ""
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classical")
    write_corpus(folder, {"train": 300, "valid": 20, "test": 30})
    return folder


@pytest.fixture(scope="module", params=SYSTEMS)
def folder(request, corpus):
    data = ["--train", corpus / "train", "--valid", corpus / "valid", "--rounds", 2]
    assert (
        main(["train", request.param, *map(str, data), "--out", f"{corpus}/{request.param}"]) == 0
    )
    return corpus / request.param


@pytest.fixture(scope="module")
def model(folder):
    return fairseq_amr.load(folder)


def test_it_learns_the_corpus(folder, corpus, cli, tmp_path):
    cli("generate", corpus / "test", "--model", folder, "--out", tmp_path / "out.txt")
    scores = json.loads(
        cli("score", "--hyp", tmp_path / "out.txt", "--ref", corpus / "test", "--json").out
    )
    assert scores["bleu"] > (60 if folder.name == "lattice" else 85)
    assert scores["coverage"] > 0.95


def test_the_derivation_spells_the_sentence_and_the_features_give_the_score(folder, corpus, cli):
    weights = json.loads((folder / "manifest.json").read_text())["options"]["weights"]
    output = cli("generate", corpus / "test", "--model", folder, "--format", "jsonl", "--nbest", 3)
    for record in map(json.loads, output.out.splitlines()):
        results = []
        for step in record["derivation"]:
            results.append("".join(p if isinstance(p, str) else results[p] for p in step["output"]))
        assert results[-1].lower().replace(" ", "") == record["sentence"].lower().replace(" ", "")
        total = sum(weights[name] * value for name, value in record["features"].items())
        assert total == pytest.approx(record["score"], abs=1e-3)
        scores = [each["score"] for each in record["nbest"]]
        assert scores == sorted(scores, reverse=True)


def test_it_says_unseen_concepts_names_numbers_and_negations(model):
    (sentence,) = model.generate(
        [
            """(d / devour-01 :polarity - :time (t / date-entity :year 1987 :month 3 :day 9)
                :ARG0 (p / person :name (n / name :op1 "Zoë" :op2 "McQuillan"))
                :ARG1 (q / quince :quant 7104 :ARG1-of d))"""
        ]
    )
    for part in ("devour", "Zoë McQuillan", "7104", "quince", "March 9, 1987", "not"):
        assert part in sentence.replace("Devour", "devour")


@pytest.mark.parametrize(
    ("graph", "pattern"),
    [
        ("(t / temperature :quant -1)", "-1"),
        ("(o / otter :quant 2)", r"\b(2|two)\b"),
        ("(o / otter :ord (r / ordinal-entity :value 23))", "23rd"),
        ("(o / otter :ord (r / ordinal-entity :value -1))", "last"),
        ("(s / swim-01 :polarity - :polarity - :ARG0 (o / otter))", "not.*not"),
        ("(a / and :op1 21 :op2 22 :op3 23 :op4 24 :op5 25)", "21.*22.*23.*24.*25"),
        ('(a / "")', '""'),
    ],
)
def test_it_keeps_what_must_not_change(model, graph, pattern):
    assert re.search(pattern, model.generate([graph])[0].lower())


def test_a_graph_that_is_cut_keeps_the_negation_with_its_head(model):
    items = " ".join(f":op{n} (d{n} / dog)" for n in range(1, 131))
    (text,) = model.generate([f"(w / want-01 :ARG1 (a / and {items}) :polarity -)"], beam=2)
    assert re.search(r"not[^.]*want|want[^.]*not", text.lower())
    assert text.lower().count("dog") == 130


def test_a_number_is_never_said_by_another_that_training_linked_to_it(cli, write, tmp_path):
    pairs = write("pairs.amr", "# ::snt It is 3x7 .\n(s / size :quant 7)\n\n" * 5)
    cli("train", "snrg", "--train", pairs, "--out", tmp_path / "model")
    assert "3" not in cli("generate", pairs, "--model", tmp_path / "model").out


@pytest.mark.parametrize("shape", ["chain", "star", "list"])
def test_it_says_every_node_of_a_large_graph(model, shape):
    labels = [f"zorb{chr(97 + n // 26)}{chr(97 + n % 26)}k" for n in range(200)]
    if shape == "chain":
        graph = (
            " :mod ".join(f"(v{n} / {label}" for n, label in enumerate(labels))
            + " :mod v0"
            + ")" * 200
        )
    else:
        roles = [f":op{n + 1}" if shape == "list" else f":ARG{n % 4}" for n in range(200)]
        edges = (f"{role} ({label} / {label})" for role, label in zip(roles, labels, strict=True))
        graph = f"(a / and {' '.join(edges)})"
    (sentence,) = model.generate([graph], beam=2)
    assert [label for label in labels if sentence.lower().count(label) != 1] == []


@settings(max_examples=60)
@given(graph=graphs())
def test_any_graph_gets_one_line(model, graph):
    ((best,),) = model.generate_scored([to_penman(graph)], beam=2, faithful=False)
    assert best.sentence and best.sentence.splitlines() == [best.sentence]


def test_the_order_of_branches_changes_no_sentence(model, corpus):
    written, chance = [entry.graph for entry in read_entries(corpus / "test")], random.Random(0)
    others = [shuffled(graph, chance) for graph in written]
    assert others != written
    assert model.generate(map(to_penman, others)) == model.generate(map(to_penman, written))


@pytest.mark.parametrize(
    "sample",
    sorted(STORED.parent.glob("grammar-v*/*/manifest.json")),
    ids=lambda p: "-".join(p.parts[-3:-1]),
)
def test_a_stored_model_says_what_it_said(sample):
    version = sample.parents[1]
    entries = list(read_entries(version / "test.amr"))
    expected = json.loads((version / "expected.json").read_text())[sample.parent.name]
    assert fairseq_amr.load(sample.parent).generate([e.penman for e in entries]) == expected


def test_generating_needs_no_torch():
    code = f"""import sys, fairseq_amr
fairseq_amr.load({str(STORED / "snrg")!r}).generate(["(s / swim-01)"])
assert "torch" not in sys.modules"""
    run(sys.executable, "-c", code)


def test_a_damaged_model_is_refused(tmp_path):
    shutil.copytree(STORED / "snrg", tmp_path / "model")
    (tmp_path / "model" / "grammar.json.gz").write_bytes(gzip.compress(b"{}"))
    with pytest.raises(fairseq_amr.ModelError, match=r"grammar\.json\.gz does not match"):
        fairseq_amr.load(tmp_path / "model")


def test_without_or_tools_the_error_names_the_extra(cli, monkeypatch, corpus):
    monkeypatch.setitem(sys.modules, "ortools.sat.python", None)
    result = cli("generate", corpus / "test", "--model", STORED / "tsp", status=1)
    assert 'pip install ".[tsp]"' in result.err


def test_a_lattice_model_from_text_alone_keeps_an_ambiguity(cli, write, tmp_path):
    text = write(
        "text.txt", "Joan saw the dog.\nThe man with the hat left.\nI took the binoculars.\n"
    )
    cli("train", "lattice", "--text", text, "--out", tmp_path / "model")
    result = cli(
        "intersect", write("two.amr", READINGS), "--model", tmp_path / "model", "--nbest", 3
    )
    assert result.out.splitlines()[0] == "Joan saw the man with the binoculars."
    assert len(set(result.out.splitlines())) == 3

    for graphs_, message in (
        ("(n / nap-01)\n\n(s / swim-01)", "no sentence of the grammar expresses both"),
        ("(n / nap-01)", "two graphs in all, but got 1"),
    ):
        path = write("other.amr", graphs_)
        assert message in cli("intersect", path, "--model", tmp_path / "model", status=1).err


def test_an_outside_language_model_is_used_as_it_is(cli, tmp_path):
    result = cli("train", "lattice", "--lm", DATA / "kenlm" / "lmplz.arpa", "--out", tmp_path / "m")
    assert "n-grams of up to 3 words" in result.err


@pytest.mark.parametrize("kinds", [[], ["basic"], ["synthetic"], ["abstract"]])
def test_only_the_chosen_kinds_of_rule_are_used(kinds, corpus, cli, tmp_path):
    cli(
        "train", "tree_to_string", "--train", corpus / "valid", "--out", tmp_path, "--rules", *kinds
    )
    lines = cli("generate", corpus / "test", "--model", tmp_path, "--format", "jsonl").out
    used = {step["rule"] for line in lines.splitlines() for step in json.loads(line)["derivation"]}
    assert used - {"handwritten"} == set(kinds)


@pytest.mark.parametrize("system", SYSTEMS)
def test_one_pair_is_enough_to_train_on(system, cli, write, tmp_path):
    pair = write("one.amr", "# ::snt Otters swim.\n(s / swim-01 :ARG0 (o / otter))")
    cli("train", system, "--train", pair, "--valid", pair, "--out", tmp_path / "model")
    assert "otter" in cli("generate", pair, "--model", tmp_path / "model").out.lower()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["snrg"], 2, "snrg needs --train"),
        (["lattice"], 2, "lattice needs --text, --train or --lm"),
        (["snrg", "--train", "bare.amr", "--linearizer", "majority"], 2, "only for phrase_based"),
        (["lattice", "--lm", "bare.amr", "--order", 3], 2, "--lm is used as it is"),
        (["snrg", "--train", "bare.amr"], 1, "bare.amr:1: the graph has no ::snt"),
        (["lattice", "--lm", "bare.amr"], 1, "not a language model in ARPA format"),
        (["lattice", "--text", "empty.txt"], 1, "no text to learn"),
        (["lattice", "--text", "bare.amr", "--out", "."], 1, "not replaced"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, status, message, cli, write, monkeypatch):
    write("empty.txt", "")
    monkeypatch.chdir(write("bare.amr", "(s / swim-01)").parent)
    assert message in cli("train", "--out", "model", *arguments, status=status).err
