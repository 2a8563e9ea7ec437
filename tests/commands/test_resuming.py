"""`generate` on pipes, with workers, and when it is stopped and run again."""

import csv
import io
import json
import os
import select
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.commands import BIN, DATA
from support.echo import is_running, wait_until
from support.mumbling import MUMBLED, mumble

from fairseq_amr.cli import _journal
from fairseq_amr.generating.job import Job

GRAMMAR = DATA / "stored" / "grammar-v1" / "snrg"
SING = "(s / sing-01 :ARG0 (n / nurse))"


def graphs(numbers):
    return "".join(f"(s / sing-01 :ARG0 (n / nurse :quant {n + 20}))\n" for n in numbers)


@pytest.fixture
def generate(cli, monkeypatch):
    mumble(monkeypatch)
    return lambda *words, **options: cli("generate", "--model", GRAMMAR, *words, **options)


@pytest.fixture
def searched(monkeypatch):
    """The entries that reach a search in this process."""
    entries, search = [], Job.__call__

    def spy(job, model, window):
        entries.extend(window)
        return search(job, model, window)

    monkeypatch.setattr(Job, "__call__", spy)
    return entries


@pytest.fixture
def interrupt(generate, monkeypatch, searched):
    """Runs `generate` until Ctrl-C comes, once ten answers are kept."""
    keep = _journal.Journal.keep

    def keep_ten(journal, entry, answer):
        if journal.count == 10:
            raise KeyboardInterrupt
        keep(journal, entry, answer)

    def call(*words):
        with monkeypatch.context() as patch:
            patch.setattr(_journal.Journal, "keep", keep_ten)
            generate(*words, status=130)
        searched.clear()

    return call


@contextmanager
def started(*words, stdin=subprocess.PIPE):
    """Its standard error ends only when its workers have ended too."""
    with subprocess.Popen(
        [BIN / "fairseq-amr", "generate", "--model", GRAMMAR, *words],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def next_line(process):
    assert select.select([process.stdout], [], [], 120)[0]
    return process.stdout.readline().decode()


@pytest.mark.parametrize("name", ["text", "jsonl", "csv", "penman"])
def test_a_resumed_run_writes_and_says_what_a_whole_one_does(
    name, generate, interrupt, searched, write, tmp_path
):
    source = write("in.amr", f"(a / b\n\n{MUMBLED}\n" + graphs(range(13)))
    words = [source, "--format", name, "--keep-going", "-o"]
    whole = generate(*words, tmp_path / "whole", status=1)
    assert "error: " in whole.err
    assert "warning: " in whole.err
    out = write("results/out", "old")
    out.chmod(0o640)
    interrupt(*words, out)
    assert out.read_text() == "old"
    assert (out.parent / ".out.unfinished").stat().st_mode & 0o077 == 0
    resumed = generate(*words, out, status=1)
    assert len(searched) == 5
    assert out.read_bytes() == (tmp_path / "whole").read_bytes()
    assert resumed.err == whole.err + f"{out}: going on after the 10 graphs that were kept\n"
    assert (list(out.parent.iterdir()), out.stat().st_mode & 0o777) == ([out], 0o640)


@pytest.mark.parametrize(
    ("numbers", "redone"), [([0, 1, 2, 99, *range(4, 15)], 12), (range(6), 0), (range(18), 8)]
)
def test_changed_input_keeps_only_the_answers_before_the_change(
    numbers, redone, generate, interrupt, searched, write, tmp_path
):
    words = [write("in.amr", graphs(range(15))), "-o", tmp_path / "out"]
    interrupt(*words)
    write("in.amr", graphs(numbers))
    generate(*words)
    assert len(searched) == redone
    assert (tmp_path / "out").read_text() == generate(words[0]).out


@pytest.mark.parametrize(
    "flags", ["--plain", "--beam 2", "--tense present", "--paraphrases 2", "--format jsonl"]
)
def test_other_options_neither_use_nor_destroy_the_kept_work(
    flags, generate, interrupt, searched, write, tmp_path
):
    words = [write("in.amr", graphs(range(12))), "-o", tmp_path / "out"]
    interrupt(*words)
    interrupt(*words, *flags.split())
    assert len(list(tmp_path.glob(".out.unfinished/*.journal"))) == 2
    generate(*words)
    assert len(searched) == 2


def test_another_model_under_the_same_name_starts_afresh(
    generate, interrupt, searched, write, tmp_path
):
    model = shutil.copytree(GRAMMAR, tmp_path / "model")
    words = [write("in.amr", graphs(range(12))), "-o", tmp_path / "out", "--model", model]
    interrupt(*words)
    shutil.rmtree(model)
    shutil.copytree(GRAMMAR.with_name("phrase_based"), model)
    generate(*words)
    assert len(searched) == 12


@pytest.mark.parametrize("damage", [lambda kept: kept[:-1], lambda kept: kept[:-40] + b"\0" * 99])
def test_an_answer_that_was_cut_off_is_searched_again(
    damage, generate, interrupt, searched, write, tmp_path
):
    words = [write("in.amr", graphs(range(12))), "-o", tmp_path / "out"]
    interrupt(*words)
    (journal,) = tmp_path.glob(".out.unfinished/*.journal")
    journal.write_bytes(damage(journal.read_bytes()))
    interrupt(*words)
    generate(*words)
    assert len(searched) == 2
    assert (tmp_path / "out").read_text() == generate(words[0]).out


def test_a_link_in_the_place_of_the_kept_work_is_not_followed(generate, write, tmp_path):
    other = write("other/draft", "mine")
    (tmp_path / ".out.unfinished").symlink_to(other.parent)
    assert "is a link" in generate(write("in.amr", SING), "-o", tmp_path / "out", status=1).err
    assert other.read_text() == "mine"


def test_a_killed_run_on_a_pipe_resumes_and_a_second_run_must_wait(generate, write, tmp_path):
    out, text = tmp_path / "results" / "out", graphs(range(8))

    def kept():
        return sum(path.read_text().count("\n") for path in out.parent.glob(".*/*.journal"))

    with started("-o", out) as process:
        process.stdin.write(graphs(range(5)).encode())
        wait_until(lambda: kept() == 5)
        assert "another run" in generate(write("in.amr", text), "-o", out, status=1).err
    assert not out.exists()
    with started("-o", out) as process:
        assert b"after the 5 graphs" in process.communicate(text.encode(), timeout=120)[1]
    assert out.read_text() == generate(tmp_path / "in.amr").out
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("opening", "entry"),
    [
        ("", f"{SING}\n"),
        ("", "# ::id 1\n(s / sing-01\n  :ARG0 (n / nurse))\n\n"),
        ("", json.dumps({"amr": SING}) + "\n"),
        ("id,amr\n", f"1,{SING}\n"),
    ],
)
def test_each_graph_of_a_pipe_is_answered_as_it_arrives(opening, entry):
    with started() as process:
        for text in (opening + entry, entry, entry):
            process.stdin.write(text.encode())
            assert next_line(process) == "The nurse sings.\n"
        assert process.communicate(timeout=120) == (b"", b"")
    assert process.returncode == 0


def test_a_broken_graph_stops_a_pipe_in_its_place_but_a_file_at_once(generate, write):
    path = write("in.amr", f"{SING}\n(a / b :mod (c))\n{SING}\n")
    assert generate(path, status=1).out == ""
    with path.open() as file, started(stdin=file) as process:
        assert process.communicate(timeout=120)[0] == b""
    with started() as process:
        process.stdin.write(path.read_bytes())  # and the writer stays
        assert process.wait(120) == 1
        assert process.stdout.read() == b"The nurse sings.\n"
        (message,) = process.stderr.read().splitlines()
    assert message.startswith(b"error: <stdin>:2: ")


def test_standard_input_from_a_file_is_checked_and_then_read_again(write):
    with write("in.amr", f"{SING}\n" * 2).open() as file, started(stdin=file) as process:
        assert process.communicate(timeout=120) == (b"The nurse sings.\n" * 2, b"")


@pytest.mark.parametrize(("end", "status"), [("ctrl-c", 130), ("closed pipe", 141), ("kill", -9)])
def test_the_workers_end_with_the_command(end, status):
    with started("--workers", "2") as process:
        process.stdin.write(graphs([1]).encode())
        assert next_line(process)
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        assert len(children) == 2
        if end == "closed pipe":
            process.stdout.close()
        process.stdin.write(graphs(range(500)).encode())
        if end != "closed pipe":
            os.killpg(process.pid, signal.SIGINT if end == "ctrl-c" else signal.SIGKILL)
        assert process.wait(120) == status
        wait_until(lambda: not any(map(is_running, children)))
        assert process.stderr.read() == b""


def test_a_script_needs_no_main_guard_and_may_exit_in_the_middle_of_a_stream(write):
    script = f"""
import sys, fairseq_amr
found = fairseq_amr.load("{GRAMMAR}").stream(sys.stdin, workers=2)
print(next(found))
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, write("s.py", script)], bufsize=0, **pipes) as process:
        process.stdin.write(f"{SING}\n".encode() * 300)  # and the writer stays
        assert process.wait(120) == 0
        assert (process.stdout.read(), process.stderr.read()) == (b"The nurse sings.\n", b"")


def test_workers_write_what_one_process_does(generate, write):
    words = [write("in.amr", graphs(range(40)) + "(a / b\n\n" + graphs(range(30))), "--keep-going"]
    assert generate(*words, "--workers", 2, status=1) == generate(*words, status=1)


@pytest.mark.parametrize("given", ["graphs/in.csv", "graphs/../graphs"])
def test_the_output_never_replaces_the_input(given, generate, write, tmp_path):
    table = write("graphs/in.csv", f"note,amr\nfirst,{SING}\n")
    assert "would overwrite" in generate(tmp_path / given, "-o", table, status=2).err
    assert SING in table.read_text()


def test_a_tables_other_columns_stay_beside_the_sentences(generate, write):
    table = write("in.csv", f"note,meaning,said\nfirst,{SING},Hello.\nsecond,(a / b,Bye.\n")
    words = [table, "--graph-field", "meaning", "--sentence-field", "said", "--keep-going"]
    rows = list(csv.DictReader(io.StringIO(generate(*words, "--format", "csv", status=1).out)))
    lines = generate(*words, "--format", "jsonl", status=1).out.splitlines()
    for found, name in ((rows, "generated"), (list(map(json.loads, lines)), "sentence")):
        assert [(each["note"], each["said"], each[name]) for each in found] == [
            ("first", "Hello.", "The nurse sings."),
            ("second", "Bye.", ""),
        ]
        assert "in.csv:3" in found[1]["error"]
    assert [row["faithful"] for row in rows] == ["true", "false"]
    assert "# ::snt Hello." in generate(*words, "--format", "penman", status=1).out


def test_every_format_has_the_same_paraphrases(cli, write):
    source = write(
        "in.amr", "(r / read-01 :ARG0 (g / girl) :ARG1 (b / book) :time (y / yesterday))"
    )

    def written(name):
        return cli("generate", source, "--paraphrases", 3, "--seed", 1, "--format", name).out

    wordings = json.loads(written("jsonl"))["paraphrases"]
    assert 1 < len(wordings) <= 3
    assert written("text").split("\n") == [*wordings, "", ""]
    assert [row["generated"] for row in csv.DictReader(io.StringIO(written("csv")))] == wordings
    assert written("penman").splitlines()[:-2] == [f"# ::generated {each}" for each in wordings]


def test_a_graph_with_no_faithful_wording_has_no_paraphrases(generate, write):
    words = [write("in.amr", MUMBLED), "--paraphrases", 2]
    result = generate(*words, "--strict", status=1)
    assert result.out == "\n"
    assert "in.amr:1: none of the wordings" in result.err


@pytest.mark.parametrize(
    "flags",
    ["--paraphrases 2 --plain", "--paraphrases 0", "--seed 1", "--tense soon", "--workers 0"],
)
def test_wrong_calls(generate, flags):
    assert "usage:" in generate(*flags.split(), status=2).err
