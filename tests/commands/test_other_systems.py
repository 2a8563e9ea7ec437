"""cache_transition and graph_lstm through the real commands, on the demo's corpus."""

import json
from types import SimpleNamespace

import pytest
from demo import write_corpus
from support.commands import PLUGIN, binarize, field, generate, logged, run, train

import fairseq_amr
from fairseq_amr.corpus.reader import read_entries

SIZES = ["--encoder-embed-dim", 32, "--model-dim", 32, "--encoder-layers", 3, "--dropout", 0]
SCHEDULE = ["--optimizer", "fused_adam", "--lr", 1e-2, "--clip-norm", 1, "--max-epoch", 8]


@pytest.fixture(scope="module")
def aligned(tmp_path_factory):
    work = tmp_path_factory.mktemp("aligned")
    write_corpus(work / "corpus", {"train": 480, "valid": 16, "test": 16})
    data = binarize(
        work / "corpus", work, "--align", "auto", preprocess=["--align-suffix", "align"]
    )
    flags = [
        "--arch",
        "cache_transition",
        "--cache-size",
        3,
        "--eval-bleu",
        "--validate-interval",
        8,
    ]
    training = train(data, work, *flags, *SIZES, *SCHEDULE)
    test = work / "corpus" / "test" / "demo.amr"
    return SimpleNamespace(
        work=work,
        data=data,
        training=training,
        last=work / "checkpoint_last.pt",
        test=test,
        entries=list(read_entries(test)),
    )


def share_of_words(sentences, entries):
    """Of the references' words, those that the sentences have."""
    pairs = zip(sentences, entries, strict=True)
    found = [word in said.split() for said, entry in pairs for word in entry.sentences[0].split()]
    return sum(found) / len(found)


def test_it_learns_and_a_model_folder_says_what_fairseq_generate_says(aligned, cli, tmp_path):
    assert float(logged(aligned.training, "valid")[-1]["valid_bleu"]) > 40
    sentences = field(generate(aligned.data, aligned.last), "D")
    assert share_of_words(sentences, aligned.entries) > 0.8

    cli("export", aligned.last, "--out", tmp_path, "--beam", 3)
    assert json.loads((tmp_path / "manifest.json").read_text())["system"] == "cache_transition"
    lines = cli("generate", aligned.test, "--model", tmp_path, "--format", "jsonl").out.splitlines()
    for line, sentence, entry in zip(lines, sentences, aligned.entries, strict=True):
        record = json.loads(line)
        assert record["sentence"] == sentence
        phrases = "".join(each["phrase"] for each in record["phrases"])
        assert phrases.replace(" ", "").lower() == sentence.replace(" ", "").lower()
        concepts = sorted((each["node"], each["concept"]) for each in record["phrases"])
        assert concepts == list(enumerate(node.label for node in entry.graph.nodes))
        actions = [each["action"] for each in record["actions"]]
        assert actions.count("push") == actions.count("pop") == len(concepts)


def test_the_oracles_order_gives_sentences_that_start_as_the_references_do(aligned):
    sentences = field(generate(aligned.data, aligned.last, "--oracle-order"), "D")
    pairs = zip(sentences, aligned.entries, strict=True)
    assert sum(said[:3] == entry.sentences[0][:3] for said, entry in pairs) >= 12


def test_a_graph_far_wider_than_the_cache_is_generated(aligned):
    links = " ".join(
        f":op{i} (n{i} / otter :ARG0 n{i // 2} :ARG1 n{i * 7 % 60})" for i in range(1, 60)
    )
    ((best,),) = fairseq_amr.load(aligned.last).generate_scored([f"(n0 / and {links})"])
    assert sorted(each["node"] for each in best.derivation["phrases"]) == list(range(60))


def test_fairseq_interactive_needs_no_alignments(aligned):
    command = ["fairseq-interactive", aligned.data, *PLUGIN, "--path", aligned.last, "--beam", 6]
    graph = " ".join(aligned.entries[0].penman.split())
    result = run(*command, stdin=graph + "\n")
    assert field(result, "D") == fairseq_amr.load(aligned.last).generate([graph])


def test_training_without_alignments_says_how_to_make_them(trained, tmp_path):
    result = train(trained.data, tmp_path, "--arch", "cache_transition", *SIZES, status=1)
    assert "prepare --align auto" in result.stderr


def test_graphs_without_sentences_are_generated(aligned, cli, write, tmp_path):
    graphs = write("graphs.amr", aligned.entries[0].penman)
    inputs = ["--train", aligned.work / "corpus" / "valid", "--test", graphs]
    cli("prepare", *inputs, "--align", "auto", "--out", tmp_path)
    flags = ["-s", "graph", "-t", "text", "--joined-dictionary", "--align-suffix", "align"]
    flags += ["--srcdict", aligned.data / "dict.graph.txt", "--testpref", tmp_path / "test"]
    run("fairseq-preprocess", *PLUGIN, *flags, "--destdir", tmp_path)
    expected = fairseq_amr.load(aligned.last).generate([aligned.entries[0].penman], beam=3)
    assert field(generate(tmp_path, aligned.last), "D") == expected


@pytest.mark.parametrize("arch", ["graph_lstm", "graph_transformer_small"])
def test_fine_tuning_refuses_another_system(aligned, arch, tmp_path):
    result = train(aligned.data, tmp_path, "--arch", arch, "--init-model", aligned.last, status=1)
    assert "is a cache_transition, but --arch a graph_" in result.stderr


def test_graph_lstm_learns_and_survives_export(aligned, cli, tmp_path):
    train(aligned.data, tmp_path, "--arch", "graph_lstm", *SIZES, *SCHEDULE, "--disable-validation")
    cli("export", tmp_path / "checkpoint_last.pt", "--out", tmp_path / "model")
    graphs = [entry.penman for entry in aligned.entries]
    sentences = fairseq_amr.load(tmp_path / "model").generate(graphs)
    assert sentences == fairseq_amr.load(tmp_path / "checkpoint_last.pt").generate(graphs)
    assert share_of_words(sentences, aligned.entries) > 0.7
