import fcntl
import json
import os
import pty
import signal
import struct
import subprocess
import termios

import pytest
from support.commands import BIN, DATA, field, run
from support.commands import generate as stock_generate
from support.graphs import parse

from fairseq_amr.corpus.reader import read_entries

pytestmark = pytest.mark.xdist_group("trained")
CASES = DATA / "cases"
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def generate(cli, trained):
    return lambda *arguments, **options: cli(
        "generate", "--model", trained.model, *arguments, **options
    )


def records(result):
    return [json.loads(line) for line in result.out.split("\n")[:-1]]


@pytest.mark.parametrize("flags", [[], ["--batch-size", 3]])
def test_sentences_are_those_of_fairseq_generate_in_input_order(generate, trained, flags):
    result = generate(trained.test, "--plain", *flags)
    assert result.out.splitlines() == trained.sentences
    assert len(set(trained.sentences)) > 10


def test_the_faithful_search_is_that_of_fairseq_generate(generate, trained):
    stock = stock_generate(trained.data, trained.best, "--faithful")
    found = records(generate(trained.test, "--format", "jsonl"))
    assert [record["sentence"] for record in found] == field(stock, "D")
    expected = [float(score) * 0.693147 for score in field(stock, "D", 1)]
    assert [record["score"] for record in found] == pytest.approx(expected, abs=1e-3)


def test_standard_input_in_any_locale(trained):
    graph = '(s / sleep-01 :ARG0 (p / person :name (n / name :op1 "Łęknowo")))'
    result = run("fairseq-amr", "generate", "--model", trained.model, stdin=graph, env=C_LOCALE)
    assert result.stdout.startswith("Łęknowo ")
    assert result.stderr == ""


def test_nbest_has_the_scores_of_fairseq_generate(generate, trained):
    found = records(generate(trained.test, "--plain", "--format", "jsonl", "--nbest", 3))
    expected = [float(score) * 0.693147 for score in field(trained.generated, "D", 1)]  # from bits
    assert [record["score"] for record in found] == pytest.approx(expected, abs=1e-4)
    assert found[1]["id"] == "synthetic.test.2"
    for record in found:
        scores = [hypothesis["score"] for hypothesis in record["nbest"]]
        assert len(scores) == 3
        assert scores == sorted(scores, reverse=True)
        assert record["sentence"] == record["nbest"][0]["sentence"]


@pytest.mark.parametrize("name", ["13-jamr-metadata", "12-isi-alignments", "52-umr-style"])
def test_penman_output_keeps_the_input(generate, name, tmp_path):
    source, out = CASES / f"{name}.amr", tmp_path / "out.amr"
    generate(source, "--format", "penman", "-o", out)
    sentences = generate(source).out.splitlines()
    for before, after, sentence in zip(
        read_entries(source), read_entries(out), sentences, strict=True
    ):
        assert (after.penman, after.sentences) == (before.penman, before.sentences)
        assert after.comments[: len(before.comments)] == before.comments
        assert after.comments[-1] == f"# ::generated {sentence}"
    assert generate(out, "--format", "penman").out == out.read_text(encoding="utf-8")


def test_penman_output_for_graphs_without_variables(generate, write):
    source = write("in.jsonl", '{"id": 7, "amr": "sleep :arg0 otter", "sent": "zzz"}')
    (entry,) = read_entries(write("out.amr", generate(source, "--format", "penman").out))
    assert (entry.id, entry.sentences) == ("7", ("zzz",))
    assert entry.graph == parse("(s / sleep :ARG0 (o / otter))")


@pytest.mark.parametrize("number", [31, 32, 34, 35, 36, 37, 39, 40, 41, 43, 44, 46, 53, 55])
def test_keep_going_keeps_later_lines_aligned(generate, number):
    first, last = generate(CASES / "04-no-blank-lines.amr").out.splitlines()
    (path,) = CASES.glob(f"{number}-*")
    result = generate(path, "--keep-going", status=1)
    exceptions = {39: [first, last], 55: [first, ""]}  # a log line; a file of two entries
    assert result.out.splitlines() == exceptions.get(number, [first, "", last])
    assert result.err.count("error: ") == 1


def test_keep_going_in_the_other_formats(generate):
    path = CASES / "53-cp1252.amr"
    broken = records(generate(path, "--keep-going", "--format", "jsonl", status=1))[1]
    assert (broken["id"], broken["sentence"], broken["nbest"]) == ("a.2", "", [])
    assert ":7: " in broken["error"]
    out = generate(path, "--keep-going", "--format", "penman", status=1).out
    assert (out.count("# ::generated"), out.count("# ::error")) == (3, 1)


def test_every_readable_case_gives_one_sentence_a_graph(generate):
    paths = [path for path in sorted(CASES.glob("*.amr")) if int(path.name[:2]) <= 30]
    sentences = generate(*paths, "--beam", 1).out.split("\n")[:-1]
    assert len(sentences) == len(list(read_entries(*paths)))
    assert all(sentences)


def test_a_document_of_2000_nodes_and_depth_200(generate, write):
    deep = "".join(f"(d{i} / say-01 :ARG1 " for i in range(199)) + "(z / sleep-01" + ")" * 200
    names = "".join(f' :snt{i} (p{i} / person :name (n{i} / name :op1 "N{i}"))' for i in range(600))
    document = f"(m / multi-sentence :snt0 {deep}{names})"
    path = write("big.amr", f"{document}\n{document.replace('(n599 / name', '(n599 / otter')}")
    whole, altered = records(generate(path, "--beam", 2, "--format", "jsonl"))
    assert whole["sentence"]
    assert whole["score"] != altered["score"]  # even the last nodes reach the model


def test_a_failure_leaves_the_output_file_as_it_was(generate, cli, trained, write, tmp_path):
    out = write("out.txt", "earlier")
    generate(CASES / "36-missing-close-paren.amr", "-o", out, status=1)
    cli("generate", trained.test, "--model", tmp_path / "absent", "-o", out, status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("flags", ["--nbest 2", "--beam 0", "--beam 1001", "--format xml", "- -"])
def test_wrong_calls(generate, flags):
    assert "usage:" in generate(*flags.split(), status=2).err


def test_a_missing_device_is_named(generate, trained):
    assert "'cuda:99'" in generate(trained.test, "--device", "cuda:99", status=1).err


def test_a_closed_pipe_gives_no_traceback(trained):
    command = [BIN / "fairseq-amr", "check", trained.corpus / "train", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_score_reads_every_format_and_the_stock_log(generate, trained, cli, write):
    def scored(output):
        flags = ["--ref", trained.test, "--no-ter", "--bootstrap", 10]
        return cli("score", "--hyp", write("hyp", output), *flags).out

    expected = scored("".join(f"{sentence}\n" for sentence in trained.sentences))
    for flags in (["jsonl"], ["jsonl", "--nbest", 3], ["penman"]):
        assert scored(generate(trained.test, "--plain", "--format", *flags).out) == expected
    log = stock_generate(trained.data, trained.best, "--nbest", 3, "--batch-size", 7)
    assert scored(log.stderr + log.stdout) == expected


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_leaves_no_output(trained, tmp_path):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [
        BIN / "fairseq-amr",
        "generate",
        *[trained.corpus / "train"] * 5,
        "--batch-size",
        "1",
    ]
    command += ["--model", trained.model, "-o", tmp_path / "out.txt"]

    def default_interrupt():  # a test run in the background inherits "ignore"
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=terminal, preexec_fn=default_interrupt) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"/2400") < 2:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert b"Traceback" not in shown + os.read(screen, 10_000)
    assert not (tmp_path / "out.txt").exists()


def test_parse_does_not_replace_its_input_either(cli, write):
    path = write("text.txt", "Otters nap.\n")
    assert "would overwrite the input" in cli("parse", path, "-o", path, status=2).err
    assert path.read_text() == "Otters nap.\n"
