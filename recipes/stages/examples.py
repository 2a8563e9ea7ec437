"""What the demo shows before its stages and after them."""

import subprocess
import sys
from pathlib import Path

from stages.folder import FAIRSEQ_AMR

_GENERATE = [*FAIRSEQ_AMR, "generate", "--format", "penman"]
_SHOWN = 5


def show_built_in(graphs: str) -> None:
    print("The built-in model, on a few everyday graphs:\n", flush=True)
    subprocess.run([*_GENERATE, graphs], check=True)
    print("Now a model of your own.", flush=True)


def show_trained(work: Path) -> None:
    heading = "Held-out graphs of the synthetic corpus, each with its reference and the output:"
    print(f"\n{heading}\n", flush=True)
    model, corpus = work / "model", work / "corpus" / "test" / "demo.amr"
    _header, *entries = corpus.read_bytes().split(b"\n\n")
    subprocess.run([*_GENERATE, "--model", model], input=b"\n\n".join(entries[:_SHOWN]), check=True)
    command = Path(sys.executable).with_name("fairseq-amr")
    print(f"Try your own: {command} generate FILE --model {model}")
