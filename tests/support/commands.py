"""The real commands, each in a process of its own."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from support.forked import COMMANDS, run_forked

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
BIN = Path(sys.executable).parent
PLUGIN = ["--user-dir", ROOT / "fairseq_amr", "--task", "amr_graph"]
# With fewer layers, two names in a graph can look alike, and rounding would break the tie.
TINY = [
    *("--arch", "graph_transformer_small", "--encoder-embed-dim", 32, "--model-dim", 32),
    *("--encoder-layers", 4, "--decoder-layers", 1),
]
TRAINING = [
    *("--criterion", "copy_generator", "--optimizer", "adam", "--lr", 3e-3, "--batch-size", 32),
    *("--num-workers", 0, "--log-format", "json"),
]


def run(*command, status=0, stdin="", env=None, cwd=None):
    environment = {
        **os.environ,
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "CUDA_VISIBLE_DEVICES": "",
        **(env or {}),
    }
    words = list(map(str, command))
    if words[0] in COMMANDS and not (env or cwd):
        result = run_forked(words, stdin, environment, timeout=600)
    else:
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 600}
        result = subprocess.run(words, input=stdin, env=environment, cwd=cwd, **options)
    assert result.returncode == status, result.stdout[-3000:] + result.stderr[-3000:]
    return result


def binarize(corpus, work, *flags, preprocess=()):
    """From corpus/{train,valid,test} to work/bin."""
    splits = ("train", "valid", "test")
    inputs = [each for split in splits for each in (f"--{split}", corpus / split)]
    run("fairseq-amr", "prepare", *inputs, "--out", work / "text", *flags)
    prefixes = [each for split in splits for each in (f"--{split}pref", work / "text" / split)]
    languages = ["-s", "graph", "-t", "text", "--joined-dictionary"]
    run(
        "fairseq-preprocess", *PLUGIN, *languages, *prefixes, "--destdir", work / "bin", *preprocess
    )
    return work / "bin"


def train(data, save_dir, *flags, launcher=(), **options):
    command = ["fairseq-train", data, *PLUGIN, *TRAINING, "--save-dir", save_dir, *flags]
    return run(*launcher, *command, **options)


def two_workers():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = ["--master-addr", "127.0.0.1", "--master-port", port]
    return ["torchrun", "--nproc-per-node", 2, *address, "--no-python"]


def generate(data, path, *flags, **options):
    defaults = ["--beam", 3, "--scoring", "sacrebleu", "--num-workers", 0]
    return run("fairseq-generate", data, *PLUGIN, "--path", path, *defaults, *flags, **options)


def field(result, letter, column=-1):
    """One column of fairseq's `D-3<tab>…` lines, in input order."""
    rows = [line.split("\t") for line in result.stdout.split("\n") if line.startswith(letter + "-")]
    return [row[column] for row in sorted(rows, key=lambda row: int(row[0][2:]))]


def logged(result, tag):
    """The JSON records that fairseq logged under a tag such as "valid"."""
    lines = (result.stdout + result.stderr).splitlines()
    return [json.loads(line.split(" | ", 3)[3]) for line in lines if f"| {tag} | {{" in line]
