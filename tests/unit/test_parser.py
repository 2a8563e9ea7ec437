import json
import math

import penman
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.commands import DATA
from support.models import registered

from fairseq_amr.corpus.penman_entries import single_entry
from fairseq_amr.errors import ModelError
from fairseq_amr.evaluation.graph_match import smatch_of
from fairseq_amr.graph.writer import to_penman
from fairseq_amr.plugin.criterion import CopyGeneratorCriterion
from fairseq_amr.plugin.dataset import sample_of
from fairseq_amr.plugin.dictionary import StockDictionary
from fairseq_amr.plugin.task import AmrGraphConfig, AmrGraphTask
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.systems.neural.storage import DefaultSearch, StoredModel, export
from fairseq_amr.systems.parser import search as parser_search
from fairseq_amr.systems.parser.batch import move_batch
from fairseq_amr.systems.parser.growth import Growth, moves_of
from fairseq_amr.systems.parser.network import Parser, ParserConfig
from fairseq_amr.systems.parser.parsing import StoredParser
from fairseq_amr.systems.parser.search import ParserSearch
from fairseq_amr.systems.parser.word_cues import read_words
from fairseq_amr.tokens.settings import Settings

PAIRS = {
    "Boys want to go.": "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))",
    "Ada Byron didn't sleep.": '(s / sleep-01 :ARG0 (p / person :name (n / name :op1 "Ada" '
    ':op2 "Byron")) :polarity -)',
    "I washed my two cats.": "(w / wash-01 :ARG0 (i / i) :ARG1 (c / cat :poss i :quant 2))",
    "Figs, tea and mice": "(a / and :op1 (f / fig) :op2 (t / tea) :op3 (m / mouse))",
    "The teacher can swim.": "(p / possible-01 :ARG1 (s / swim-01 :ARG0 (q / person "
    ":ARG0-of (t / teach-01))))",
}
WORDS = ("person", "name", "-", "i", "possible-01", "want-01", "go-02", "boy")
ROLES = (":ARG0", ":ARG1", ":ARG0-of", ":op1", ":name", ":polarity", ":poss", ":quant")
OPTIONS = {"encoder_embed_dim": 16, "model_dim": 24, "encoder_layers": 1, "dropout": 0.0}


def graph_of(text):
    return single_entry(text, "<test>").parse().graph


def new_parser(words=WORDS, roles=ROLES, settings=Settings(keep_senses=True)):  # noqa: B008
    torch.manual_seed(1)
    dictionary = StockDictionary.build(settings, dict.fromkeys(words, 2), dict.fromkeys(roles, 2))
    model = registered(Parser)(ParserConfig(**OPTIONS), dictionary)
    task = AmrGraphTask(AmrGraphConfig(), dictionary)
    task.driver = model.driver_type([model])
    return model, task


def stored(model, task, folder):
    weights = model.state_dict()
    member = StoredModel(
        source=folder, kind=Parser, options=OPTIONS, dictionary=task.dictionary, weights=weights
    )
    export([member], DefaultSearch(beam=2), folder)
    return folder


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    """One that hardly ever ends, and one whose dictionary has no word and no role."""
    endless, task = new_parser()
    endless.decoder.point.bias.data[-1] = -100
    models = (endless, task), new_parser((), ())
    return [StoredParser(stored(*each, tmp_path_factory.mktemp("parser"))) for each in models]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    model, task = new_parser()
    graphs = [task.dictionary.encode_graph(graph_of(text)) for text in PAIRS.values()]
    sentences = list(map(task.driver.source, PAIRS))
    pairs = task.driver.pairs(Split(graphs=graphs, sentences=sentences))
    sample = sample_of(pairs.batch(range(len(PAIRS))))
    optimizer = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(60):
        optimizer.zero_grad()
        CopyGeneratorCriterion(task)(model, sample)[0].backward()
        optimizer.step()
    return stored(model, task, tmp_path_factory.mktemp("parser"))


@pytest.mark.parametrize("sentence", PAIRS)
def test_the_moves_of_a_graph_rebuild_it(sentence):
    graph = graph_of(PAIRS[sentence])
    moves = moves_of(graph, [word.text for word in read_words(sentence)])
    assert Growth.of(moves).graph() == graph


@settings(max_examples=20)
@given(st.text(max_size=20) | st.text("ab1 ()\"\\/:#~-'“\n", max_size=12))
@example("")
@example("n0 n1 ::snt " + "x" * 3000)
def test_an_untrained_parser_writes_valid_penman_for_any_text(untrained, text):
    for parser in untrained:
        (parsed,) = parser.parse([text])
        written = to_penman(parsed.graph)
        assert len(penman.decode(written).instances()) >= 1
        assert set(graph_of(written).nodes) == set(parsed.graph.nodes)
        assert len(graph_of(written).edges) == len(parsed.graph.edges)


def test_a_parse_that_would_not_end_is_cut_and_says_so(untrained):
    (parsed,) = untrained[0].parse(["Boys go"])
    assert parsed.reached_limit


def test_the_search_scores_a_parse_as_training_would(monkeypatch):
    monkeypatch.setattr(parser_search, "_PER_UNUSED", 0)
    model, task = new_parser()
    model.decoder.point.bias.data[-1] = -100
    search = ParserSearch(model.eval(), beam=3, lenpen=0)
    pairs = task.driver.inputs(list(map(task.driver.source, PAIRS)))
    together = pairs.batch(range(len(PAIRS)))
    sentences = [example.words for example in together.examples]
    for index, parses in enumerate(search.parse(together.source, sentences)):
        for growth, score, _ in parses:
            moves = move_batch([model.decoder.stem_ids.move_table(growth.moves, sentences[index])])
            found = model(pairs.batch([index]).source, moves, torch.empty(0)).likelihood
            assert math.isclose(torch.logaddexp(*found[:2]).sum().item(), score, rel_tol=1e-4)


def test_it_learns_a_tiny_corpus_and_its_folder_parses(learned, cli, write):
    result = cli("parse", write("lines.txt", "\n\n".join(PAIRS)), "--model", learned)
    entries = [single_entry(text, "<test>").parse() for text in result.out.strip().split("\n\n")]
    assert [(each.sentences, each.graph) for each in entries] == [
        ((sentence,), graph_of(text)) for sentence, text in PAIRS.items()
    ]


def test_parse_scores_an_amr_file(learned, cli, write):
    file = write("gold.amr", "".join(f"# ::snt {snt}\n{amr}\n\n" for snt, amr in PAIRS.items()))
    assert json.loads(cli("parse", file, "--model", learned, "--score").out) == {
        str(file): {"precision": 1, "recall": 1, "smatch": 1}
    }
    bare = write("bare.amr", "(a / b)")
    assert "no ::snt" in cli("parse", bare, "--model", learned, "--score", status=1).err


def test_smatch_counts_triples_and_ignores_wiki_links():
    parse, gold = map(graph_of, ("(g / go-02)", '(g / go-02 :wiki "Go" :ARG0 (b / "a \\"b"))'))
    assert smatch_of([(parse, gold)])[:2] == (1, 0.5)  # the top and its concept, of four


def test_it_refuses_data_without_senses():
    with pytest.raises(ModelError, match="--keep-senses"):
        new_parser(settings=Settings())


def test_a_stored_parser_says_what_it_said(cli):
    sample = DATA / "stored" / "parser-v4"
    result = cli("parse", sample / "sentences.txt", "--model", sample / "model")
    assert result.out == (sample / "expected.amr").read_text()
    assert (
        "is a parser"
        in cli("generate", sample / "expected.amr", "--model", sample / "model", status=1).err
    )


def test_a_sentence_that_would_be_cut_is_never_trained_on():
    _, task = new_parser()
    dictionary = task.dictionary
    graph = dictionary.encode_graph(graph_of("(b / boy)"))
    sentences = [dictionary.encode_tokens(["boy"] * count) for count in (201, 200)]
    pairs = task.driver.pairs(Split(graphs=[graph] * 2, sentences=sentences))
    pairs.leave_out_cut_pairs("train")
    assert pairs.ordered_indices().tolist() == [1]
