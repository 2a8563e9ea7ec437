"""The open mix, binarized once as graphs and once as their linearisations.

Under `derived`, `text/` holds the lines of both forms, and `graph/` and `linear/` their binarized
data. The test split is the recipe's, followed by the enlarged graphs.
"""

import hashlib
import random
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, median

from fairseq_amr.graph.graph import Edge, Graph, Node
from fairseq_amr.graph.line import decode_line, encode_line, is_word
from speedbench.linearisation import linearise
from speedbench.sampling import evenly
from speedbench.setting import ROOT, SEED, Setting

GRAPH, LINEAR, TEXT = "graph", "linear", "text"
LARGEST_SCALE = 10
COPIES = 8  # enlarged graphs of each scale


class Split:
    """The sizes of a split's pairs, by line."""

    def __init__(self, folder: Path, name: str) -> None:
        self.graphs = read_tokens(folder / f"{name}.{GRAPH}")
        self.nodes = [sum(map(is_word, line)) for line in self.graphs]
        self.words = [len(line) for line in read_tokens(folder / f"{name}.{TEXT}")]

    def sample(self, count: int) -> list[int]:
        """Spread evenly from the shortest pair to the longest."""
        indices = list(range(len(self.nodes)))
        random.Random(SEED).shuffle(indices)
        indices.sort(key=lambda index: self.nodes[index] + self.words[index])
        return evenly(indices, count)

    def nearest(self, nodes: float, words: float) -> list[int]:
        return sorted(
            range(len(self.nodes)),
            key=lambda index: abs(self.nodes[index] - nodes) + abs(self.words[index] - words),
        )

    def median_pair(self) -> int:
        return self.nearest(median(self.nodes), median(self.words))[0]

    def enlarged(self, scale: int) -> list[int]:
        """Where `derive` put the graphs of `scale` times the usual size, after this split's."""
        first = len(self.nodes) + (scale - 1) * COPIES
        return list(range(first, first + COPIES))


def read_tokens(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8") as lines:
        return [line.split() for line in lines]


def joined(graphs: Sequence[Graph]) -> Graph:
    """The graphs as the sentences of one document."""
    nodes, edges = [Node("multi-sentence")], []
    for number, graph in enumerate(graphs, 1):
        first = len(nodes)
        edges.append(Edge(0, f":snt{number}", first))
        edges += [
            Edge(first + source, role, first + target) for source, role, target in graph.edges
        ]
        nodes += graph.nodes
    return Graph.rooted(nodes, edges)


def derive(setting: Setting) -> None:
    recipe, derived = setting.recipe, setting.derived
    dictionary = recipe / "bin" / f"dict.{GRAPH}.txt"
    if not dictionary.exists():
        script = ROOT / "recipes/open_amr/run.sh"
        if subprocess.call(["bash", script, "--work", recipe, "--stop-stage", "3"], stdout=2):
            sys.exit(f"the recipe could not make the open mix in {recipe}")
    code = [Path(__file__).with_name(f"{name}.py") for name in ("data", "linearisation", "setting")]
    inputs = [dictionary, *sorted((recipe / "text").iterdir()), *code]
    key = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    stamp = derived / "key"
    if stamp.exists() and stamp.read_text() == key:
        return
    if stamp.exists():
        shutil.rmtree(derived)
    print(f"deriving the data in {derived}", file=sys.stderr)
    text = derived / "text"
    text.mkdir(parents=True, exist_ok=True)
    _write_lines(recipe / "text", text)
    _write_words(dictionary, text / "words.txt")
    plugin: list[str | Path] = ["--user-dir", ROOT / "fairseq_amr", "--task", "amr_graph"]
    _binarize(derived, GRAPH, *plugin, "--joined-dictionary", "--srcdict", dictionary)
    _binarize(derived, LINEAR, "--thresholdsrc", "2", "--tgtdict", text / "words.txt")
    stamp.write_text(key)


def _write_lines(prepared: Path, out: Path) -> None:
    for split in ("train", "test"):
        graphs, sentences = (read_tokens(prepared / f"{split}.{side}") for side in (GRAPH, TEXT))
        if split == "test":
            test = Split(prepared, split)
            usual = test.nearest(fmean(test.nodes), fmean(test.words))[: COPIES + LARGEST_SCALE]
            for scale in range(1, LARGEST_SCALE + 1):
                for copy in range(COPIES):
                    parts = [usual[(copy + part) % len(usual)] for part in range(scale)]
                    graphs.append(encode_line(joined([decode_line(graphs[i]) for i in parts])))
                    sentences.append([word for i in parts for word in sentences[i]])
        _write(out / f"{split}.{GRAPH}", graphs)
        _write(out / f"{split}.{LINEAR}", map(linearise, graphs))
        _write(out / f"{split}.{TEXT}", sentences)


def _write_words(dictionary: Path, out: Path) -> None:
    """The words that our model can generate, as a stock dictionary: those before `<word>`."""
    entries = read_tokens(dictionary)[1:]  # the first line holds settings
    _write(out, entries[: [entry[0] for entry in entries].index("<word>")])


def _write(path: Path, lines: Iterable[list[str]]) -> None:
    path.write_text("".join(" ".join(line) + "\n" for line in lines), encoding="utf-8")


def _binarize(derived: Path, source: str, *flags: str | Path) -> None:
    shutil.rmtree(derived / source, ignore_errors=True)
    command: list[str | Path] = [sys.executable, "-m", "fairseq_cli.preprocess", *flags]
    command += ["-s", source, "-t", TEXT, "--destdir", derived / source]
    command += ["--trainpref", derived / "text/train", "--testpref", derived / "text/test"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"fairseq-preprocess failed:\n{done.stderr}")
