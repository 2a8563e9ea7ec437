import json
import re
import shutil

import pytest
import torch
from support.commands import (
    PLUGIN,
    TINY,
    binarize,
    field,
    generate,
    logged,
    run,
    train,
    two_workers,
)

from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.systems.neural.checkpoint import read_checkpoint
from fairseq_amr.tokens.dictionary import GraphDictionary

pytestmark = pytest.mark.xdist_group("trained")


def weights(path):
    return read_checkpoint(path)["model"]


def test_preprocess_workers_keep_every_line_and_write_no_unk(trained):
    assert field(trained.generated, "T") == [e.sentences[0] for e in read_entries(trained.test)]
    prepared = (trained.work / "text" / "test.graph").read_text(encoding="utf-8")
    assert field(trained.generated, "S") == prepared.splitlines()
    assert "<unk>" not in "".join(trained.sentences)


def test_training_resumes_and_logs_perplexity_and_copying(trained):
    first, resumed = (logged(result, "train") for result in trained.runs)
    assert [record["epoch"] for record in resumed] == [6, 7, 8]
    assert (
        float(resumed[-1]["train_ppl"])
        < float(first[-1]["train_ppl"])
        < float(first[0]["train_ppl"])
    )
    assert 0.1 < float(resumed[-1]["train_copy_share"]) < 0.9


def test_the_best_checkpoint_has_the_best_bleu_and_it_is_that_of_score(trained, cli, write):
    scores = [float(r["valid_bleu"]) for result in trained.runs for r in logged(result, "valid")]
    assert max(scores) > min(scores)
    valid = trained.corpus / "valid"
    hypotheses = write(
        "hyp", cli("generate", valid, "--model", trained.best, "--beam", 3, "--plain").out
    )
    bleu = json.loads(cli("score", "--ref", valid, "--hyp", hypotheses, "--json").out)["bleu"]
    assert bleu == pytest.approx(max(scores), abs=0.01)


def test_validate_repeats_the_last_validation(trained):
    last = trained.saved / "checkpoint_last.pt"
    flags = ["--path", last, "--batch-size", 32, "--log-format", "json", "--num-workers", 0]
    (record,) = logged(run("fairseq-validate", trained.data, *PLUGIN, *flags), "valid")
    expected = logged(trained.runs[1], "valid")[-1]
    assert all(record[key] == expected[key] for key in ("valid_loss", "valid_bleu"))


def test_interactive_takes_penman_and_one_by_one_equals_a_padded_batch(trained):
    lines = "".join(" ".join(entry.penman.split()) + "\n" for entry in read_entries(trained.test))
    flags = ["--path", trained.best, "--beam", 3]
    result = run("fairseq-interactive", trained.data, *PLUGIN, *flags, stdin=lines)
    assert field(result, "D") == trained.sentences

    first, second, *_ = lines.splitlines()
    flags += ["--buffer-size", 3, "--batch-size", 3]
    lines = f"{first}\n(a / b\n{second}\n\n"
    result = run("fairseq-interactive", trained.data, *PLUGIN, *flags, stdin=lines)
    assert field(result, "D") == [trained.sentences[0], "", trained.sentences[1], ""]
    assert "never closed" in result.stdout + result.stderr


def test_an_ensemble_gives_references_the_mean_of_its_models_probabilities(trained):
    one, other = trained.saved / "checkpoint3.pt", trained.best

    def probabilities(path):
        rows = field(generate(trained.data, path, "--score-reference"), "P")
        return 2 ** torch.tensor([float(score) for row in rows for score in row.split()])

    mean = (probabilities(one) + probabilities(other)) / 2
    assert torch.allclose(probabilities(f"{one}:{other}"), mean, rtol=1e-3)


def test_an_ensemble_searches_with_a_prefix_of_copied_words(trained):
    ensemble = f"{trained.saved / 'checkpoint7.pt'}:{trained.best}"
    result = generate(trained.data, ensemble, "--prefix-size", 2)
    first_words = ([re.match(r"\w+", s)[0] for s in field(result, letter)] for letter in "DT")
    assert next(first_words) == next(first_words)


def test_averaged_checkpoints_generate(trained, cli, tmp_path):
    paths = [trained.saved / f"checkpoint{epoch}.pt" for epoch in (6, 7, 8)]
    cli("average", *paths, "--out", tmp_path / "mean.pt")
    parts = list(map(weights, paths))
    for name, value in weights(tmp_path / "mean.pt").items():
        assert torch.allclose(value.float(), sum(part[name] for part in parts) / 3, atol=1e-6)
    assert all(field(generate(trained.data, tmp_path / "mean.pt"), "D"))


def test_two_workers_with_a_resume_match_one_with_update_freq_2(trained, tmp_path):
    # Adam would blow rounding errors in tiny gradients up to whole steps.
    flags = [*TINY, "--dropout", 0, "--optimizer", "sgd", "--lr", 0.1, "--batch-size", 40]
    flags += ["--eval-bleu", "--eval-bleu-args", '{"beam": 1}']
    one = train(trained.data, tmp_path / "one", *flags, "--update-freq", 2, "--max-epoch", 2)
    flags += ["--cpu", "--distributed-backend", "gloo", "--distributed-world-size", 2]
    flags += ["--ddp-backend", "legacy_ddp"]
    for epochs in (1, 2):
        options = {"launcher": two_workers(), "env": {"GLOO_SOCKET_IFNAME": "lo"}}
        two = train(trained.data, tmp_path / "two", *flags, "--max-epoch", epochs, **options)

    expected, actual = (weights(tmp_path / name / "checkpoint2.pt") for name in ("one", "two"))
    assert all(torch.allclose(actual[name], expected[name], atol=1e-4) for name in expected)
    earlier = weights(tmp_path / "two" / "checkpoint1.pt")
    assert not all(torch.allclose(actual[name], earlier[name], atol=1e-3) for name in expected)
    (alone, together) = (logged(result, "valid")[-1] for result in (one, two))
    assert float(together["valid_bleu"]) == pytest.approx(float(alone["valid_bleu"]), abs=0.02)


def test_another_dictionary_of_the_same_size_is_refused(trained, tmp_path):
    data = shutil.copytree(trained.data, tmp_path / "bin")
    for path in data.glob("dict.*"):
        header, first, second, *rest = path.read_text(encoding="utf-8").split("\n")
        path.write_text("\n".join([header, second, first, *rest]), encoding="utf-8")
    assert "another dictionary" in generate(data, trained.best, status=1).stderr
    result = train(data, tmp_path, *TINY, "--restore-file", trained.best, status=1)
    assert "another dictionary" in result.stderr


def test_fine_tuning_a_model_folder_on_a_new_corpus(trained, cli, write, tmp_path):
    """The commands of docs/training.md."""
    graph = '(s / sleep-01 :ARG0 (p / person :name (n / name :op1 "{}")))'
    pairs = [f"# ::snt {name} dances and dances.\n{graph.format(name)}\n" for name in ("Ab", "Cd")]
    for split in ("train", "valid", "test"):
        write(f"corpus/{split}/new.amr", "\n".join(pairs))
    like, source = ["--like", trained.model], ["--srcdict", trained.model / "dictionary.txt"]
    data = binarize(tmp_path / "corpus", tmp_path, *like, preprocess=source)
    flags = ["--arch", "graph_transformer", "--init-model", trained.model, "--dropout", 0]
    train(data, tmp_path, *flags, "--max-update", 25, "--save-interval", 25, "--disable-validation")
    cli("export", tmp_path / "checkpoint_last.pt", "--out", tmp_path / "tuned")

    unseen = write("unseen.amr", graph.format("Wxyz"))
    said = cli("generate", unseen, "--model", tmp_path / "tuned", "--plain").out
    assert said == "Wxyz dances and dances.\n"
    before, after = weights(trained.best), weights(tmp_path / "checkpoint_last.pt")
    name = "encoder.embedding.table"
    assert torch.cosine_similarity(before[name].flatten(), after[name].flatten(), dim=0) > 0.9


def test_the_papers_setting_with_glove_and_the_length_filter(trained, write, tmp_path):
    data = binarize(trained.corpus, tmp_path, "--lowercase")
    vectors = write("glove.txt", "the 3 0 0 4\notter 0 5 0 0\n")
    flags = [*TINY, "--arch", "graph_transformer", "--encoder-embed-dim", 4, "--lr", 1e-9]
    flags += ["--encoder-embed-path", vectors, "--max-train-nodes", 5, "--max-update", 1]
    result = train(data, tmp_path, *flags)
    too_long = sum(len(entry.graph.nodes) > 5 for entry in read_entries(trained.corpus / "train"))
    assert result.stdout.count("leaving out") == 1
    assert f"leaving out {too_long} of 480" in result.stdout
    table = weights(tmp_path / "checkpoint_last.pt")["encoder.embedding.table"]
    row = GraphDictionary.load(data / "dict.graph.txt").indices["the"]
    assert table[row].tolist() == pytest.approx([0.6, 0, 0, 0.8], abs=1e-6)

    vectors.unlink()
    result = generate(data, tmp_path / "checkpoint_last.pt", "--max-len-b", 3)
    assert all(re.fullmatch(r"[a-z0-9' ]+ [.?]", each) for each in field(result, "T"))
    assert "reached the length limit" in result.stdout + result.stderr
