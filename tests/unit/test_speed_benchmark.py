"""The parts of benchmarks/speed.py that could be wrong and still print a plausible figure."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from fairseq_amr.graph.line import decode_line, encode_line
from fairseq_amr.graph.simplified import parse_simplified

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks"))

from speedbench import data
from speedbench.engines import networks
from speedbench.engines.generation import Generation
from speedbench.engines.own_search import OwnSearch
from speedbench.linearisation import linearise
from speedbench.race import in_turns, ratio, spread
from speedbench.sampling import Batch, check_lengths, evenly, forced_batches
from speedbench.setting import QUICK, Setting

STORED = Path(__file__).parents[1] / "data/stored/0.1.0-words"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("( rain )", "rain"),
        ("( see :ARG0 ( i ) :ARG1 #1 )", "see :ARG0 i :ARG1 i"),
        ("( a :mod ( b :mod ( c ) ) :quant 3 )", "a :mod ( b :mod c ) :quant 3"),
        ("( a :quant 3 :mod ( b :mod ( c :mod #2 ) ) )", "a :quant 3 :mod ( b :mod ( c :mod b ) )"),
    ],
)
def test_the_linearisation_has_no_variables_and_no_brackets_round_leaves(line, expected):
    assert " ".join(linearise(line.split())) == expected


def test_the_reader_of_simplified_graphs_finds_every_edge_in_the_linearisation():
    def triples(graph):
        return [(graph.nodes[s].label, role, graph.nodes[t].label) for s, role, t in graph.edges]

    graphs = list(map(decode_line, data.read_tokens(STORED / "text/train.graph")))
    document = data.joined(graphs[:3])
    assert len(document.nodes) == 1 + sum(len(graph.nodes) for graph in graphs[:3])
    for graph in [*graphs, document]:
        assert triples(parse_simplified(" ".join(linearise(encode_line(graph))))) == triples(graph)


@pytest.mark.parametrize("size", [1, 4, 1000])
def test_forced_batches_hold_each_graph_once_and_the_references_total_length(size):
    sources = {index: 1 + index * 7 % 31 for index in range(50)}
    lengths = {index: 1 + index * 5 % 17 for index in sources}
    batches = forced_batches(sources, lengths, size)
    assert sorted(index for batch in batches for index in batch.indices) == list(sources)
    for indices, length in batches:
        assert abs(length - sum(lengths[index] for index in indices) / len(indices)) <= 0.5


def test_an_output_of_another_length_stops_the_benchmark():
    with pytest.raises(RuntimeError, match="forced the length 3"):
        check_lengths(Batch([0, 1], 3), [3, 2])


def test_rounds_sample_different_items_and_alternate_who_goes_first():
    assert [evenly(range(4), 2, offset) for offset in (0.25, 0.75)] == [[0, 2], [1, 3]]
    order = []
    in_turns(["a", "b"], 2, lambda name, _: order.append(name))
    assert order == ["a", "b", "b", "a"]
    assert ratio(spread([2, 9, 4]), spread([1, 3, 4]))["median"] == 2


@pytest.mark.filterwarnings("ignore:The PyTorch API of nested tensors")
def test_both_networks_say_as_many_words_as_the_references(tmp_path, monkeypatch):
    from fairseq import options
    from fairseq_cli import preprocess

    def binarize(derived, source, *flags):  # in this process, which has fairseq imported already
        flags += ("-s", source, "-t", "text", "--destdir", derived / source)
        flags += ("--trainpref", derived / "text/train", "--testpref", derived / "text/test")
        flags = flags[2:] if flags[0] == "--user-dir" else flags
        preprocess.main(options.get_preprocessing_parser().parse_args(list(map(str, flags))))

    monkeypatch.setattr(data, "_binarize", binarize)
    monkeypatch.setattr(preprocess, "logger", logging.Logger("unheard"))
    monkeypatch.setattr(
        networks, "_SHARED", networks._SHARED + "--encoder-layers 1 --decoder-layers 1"
    )
    setting = Setting(
        device="cpu",
        threads=1,
        sizes=replace(QUICK, graphs=4),
        recipe=STORED,
        work=tmp_path,
        model=STORED / "model",
        t5="",
    )
    data.derive(setting)
    words = len((STORED / "text/test.text").read_text(encoding="utf-8").split())
    ours, peer = Generation(setting, data.GRAPH), Generation(setting, data.LINEAR)
    for engine in (OwnSearch(setting), ours, peer):
        shares = [engine.run({"batch": 0, "replicas": 2, "replica": n}, 0.5) for n in range(2)]
        assert sum(each.words for each in shares) == words
        assert engine.run({"batch": 0}, 0.5).words == words  # each graph alone
        assert abs(engine.run({"batch": 8}, 0.5).words - words) <= 2
        assert engine.memory_of("encoder", [0]) > 0
    from speedbench.engines.training import Training

    (training := Training(setting, data.GRAPH)).warm_up()
    assert training.describe()["parameters"] > 0
    dictionary = ours._task.target_dictionary
    assert peer._task.target_dictionary.symbols == dictionary.symbols[: dictionary.num_words]
