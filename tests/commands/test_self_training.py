import re
import sys
from unittest.mock import Mock

from demo import write_corpus
from fairseq_cli import preprocess
from support.commands import TINY

import fairseq_amr
from fairseq_amr.cli import main
from fairseq_amr.corpus.reader import read_entries
from fairseq_amr.pipeline import Steps


def test_paired_training_resumes_and_leaves_a_generator(cli, write, tmp_path, monkeypatch):
    write_corpus(tmp_path / "corpus", {"train": 24, "valid": 4, "test": 14})
    train, valid, others = (tmp_path / "corpus" / split for split in ("train", "valid", "test"))
    held_out, new = ([e.sentences[0] for e in read_entries(path)] for path in (valid, others))
    text, work = write("text.txt", "\n".join([*held_out, *new])), tmp_path / "work"
    command = [
        *("self-train", "--work", work, "--train", train, "--valid", valid, "--text", text),
        *("--samples", 5, "--keep-all", "--max-words", 100, "--prepare-flags=--lowercase"),
        "--parser-flags=--model-dim 8 --encoder-embed-dim 8 --max-update 1 --cpu",
        *("--", *TINY, "--lr", 1e-3, "--batch-size", 32, "--max-epoch", 2, "--cpu"),
    ]
    run, stops = Steps.run, [KeyboardInterrupt]

    def run_with_one_stop(self, name, arguments, watch=None):
        if name in ("prepare", "preprocess"):  # in this process, which saves nine slow starts
            monkeypatch.setattr(sys, "argv", list(map(str, arguments[2:])))
            main(sys.argv[1:]) if name == "prepare" else preprocess.cli_main()
        elif name == "checkpoints" and stops:
            run(self, name, [*arguments, "--max-epoch", "1"])
            raise stops.pop()
        else:
            run(self, name, arguments)

    monkeypatch.setattr(Steps, "run", run_with_one_stop)
    monkeypatch.setattr(preprocess, "logger", Mock())  # it would keep writing to each log file
    cli(*command, status=130)
    resumed = cli(*command)

    assert re.findall(r"^[\w-]+$", resumed.err, re.MULTILINE) == ["checkpoints", "model"]
    log = (work / "logs" / "checkpoints.log").read_text()
    assert re.findall(r"\| train \| epoch (\d+).* bsz (\d+)", log) == [("001", "14"), ("002", "24")]
    assert [entry.sentences[0] for entry in read_entries(work / "silver")] == new
    assert len(list(read_entries(work / "parser-1-pairs"))) == 5
    assert (work / "text" / "silver-0001" / "train.text").read_text().islower()
    assert len(fairseq_amr.load(resumed.out.strip()).generate(["(b / boy)"])) == 1
