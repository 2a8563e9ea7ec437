import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import graphs, labels, parse

from fairseq_amr.corpus.vocabulary import build_dictionary
from fairseq_amr.english.escape import escape
from fairseq_amr.errors import InputError, ModelError
from fairseq_amr.graph.line import encode_line
from fairseq_amr.nn.graph_batch import IndexedGraph
from fairseq_amr.plugin.dataset import StockDataset
from fairseq_amr.plugin.dictionary import StockDictionary
from fairseq_amr.systems.neural.copying import GraphPairs
from fairseq_amr.systems.neural.pairs import Split
from fairseq_amr.systems.neural.word_vectors import word_vectors
from fairseq_amr.tokens.dictionary import GraphDictionary
from fairseq_amr.tokens.pieces import Pieces
from fairseq_amr.tokens.settings import Settings

COUNTS = {"the": 9, "otter": 5, "otters": 4, "Paris": 2, "nap": 3, "naps": 3, "￭.": 9, r"\(": 2}
WHOLE = StockDictionary.build(Settings(), COUNTS, {":ARG0": 3}, 8)
PIECES = StockDictionary.build(Settings(sentencepiece=300), Pieces.train(COUNTS, 300), {":ARG0": 3})
both = pytest.mark.parametrize("dictionary", [WHOLE, PIECES], ids=["words", "pieces"])


@both
@given(graph=graphs(), words=st.lists(labels))
def test_any_line_survives_binarizing(dictionary, graph, words):
    size = len(dictionary)
    for line in (" ".join(encode_line(graph)), " ".join(map(escape, words))):
        ids = dictionary.encode_line(line, add_if_not_exist=True)
        assert dictionary.string(ids) == line
        assert (ids[:-1] >= dictionary.nspecial).all()
    assert len(dictionary) == size


@both
def test_saving_keeps_symbols_settings_and_spelling(dictionary, tmp_path):
    dictionary.save(str(tmp_path / "dict.txt"))
    loaded = GraphDictionary.load(tmp_path / "dict.txt")
    assert (loaded.symbols, loaded.settings) == (dictionary.symbols, dictionary.settings)
    assert loaded.word_ids("otternaps") == dictionary.word_ids("otternaps")


@both
def test_a_label_outside_the_vocabulary_is_one_copy_step(dictionary):
    line = dictionary.encode_line("( otter :ARG0 Đặng :ARG0 otternap :ARG0 Đặng )").tolist()
    graph = IndexedGraph(line, dictionary)
    first, otter = dictionary.num_words, dictionary.index("otter")
    assert list(graph.slot_ids) == ["Đặng", "otternap"]
    assert graph.copy_ids == [otter, first, first + 1, first]
    split = Split(graphs=[line], sentences=[dictionary.encode_line("otternap otter Đặng")])
    assert GraphPairs(split, dictionary)[0].steps == [first + 1, otter, first]


def test_pieces_can_say_a_word_that_whole_words_cannot():
    assert WHOLE.word_ids("otternap") == [WHOLE.unk()]
    assert PIECES.tokens(PIECES.word_ids("otternap")) == ["otternap"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.partition("\n")[2], "not a fairseq-amr dictionary"),
        (lambda text: text.replace('"version": ', '"version": 9'), "upgrade fairseq-amr"),
        (lambda text: text.replace("otter 5\n", ""), "added or removed"),
    ],
)
def test_a_foreign_newer_or_damaged_dictionary_is_refused(damage, message):
    with pytest.raises(ModelError, match=message):
        GraphDictionary.from_text(damage(WHOLE.to_text()), "dict.txt")


def test_rarity_is_counted_in_pairs(write, tmp_path):
    write("settings.json", Settings().to_json())
    write("train.graph", "( nap :ARG0 Bolo :ARG0 Bolo )\n( nap :ARG0 ( otter ) :mod - )\n")
    write("train.text", "the Bolo Bolo naps\nthe otter\n")
    dictionary = build_dictionary(tmp_path / "train")
    assert dictionary.symbols[4 : dictionary.num_words] == ["nap", "the"]
    assert (dictionary.role_id(":ARG0"), dictionary.role_id(":mod")) == (1, 0)
    assert "Bolo" in build_dictionary(tmp_path / "train", min_count=1)


def test_normalizing_turns_inverse_edges_round():
    roles = {":ARG0": 2, ":consist-of": 2}
    dictionary = StockDictionary.build(Settings(normalize_inverses=True), COUNTS, roles)
    line = encode_line(parse("(o / otter :ARG0-of (n / nap) :consist-of (f / fur))"))
    graph = IndexedGraph(dictionary.encode_line(" ".join(line)).tolist(), dictionary)
    assert graph.edges == [(1, 1, 0), (0, 2, 2)]


def test_the_length_filter_counts_nodes_and_words_and_no_batch_budget_drops_a_pair():
    pairs = [("( Đặng :ARG0 ( b ) :ARG0 #1 )", "Đặng x"), ("( a :ARG0 b :ARG0 c )", "a")]
    pairs += [("( a )", "a b c")]
    graphs, sentences = ([WHOLE.encode_line(x) for x in side] for side in zip(*pairs, strict=True))
    limited = Split(graphs=graphs, sentences=sentences, max_nodes=2, max_words=2)
    assert list(GraphPairs(limited, WHOLE).ordered_indices()) == [0]
    dataset = StockDataset(GraphPairs(Split(graphs=graphs, sentences=sentences), WHOLE))
    for batches in (dataset.batch_by_size(dataset.ordered_indices(), 2), dataset.pairs.batches(2)):
        assert sorted(map(list, batches)) == [[0], [1], [2]]
    assert [len(each) for each in dataset.pairs.batches(9, 2)] == [2, 1]


@pytest.mark.parametrize("header", ["", "4 2\n"], ids=["GloVe", "word2vec"])
def test_word_vectors_include_the_first_line_and_ignore_case_and_joiners(write, header):
    path = write("vectors.txt", header + "the 1 2\nparis 3 4\n. 5 6\nat the 7 8\n")
    ids, vectors = word_vectors(str(path), WHOLE, 2)
    assert [WHOLE[index] for index in ids] == ["the", "Paris", "￭."]
    assert torch.equal(vectors, torch.tensor([[1.0, 2], [3, 4], [5, 6]]))


def test_word_vectors_of_another_width_name_the_flag(write):
    with pytest.raises(InputError, match="pass --encoder-embed-dim 2"):
        word_vectors(str(write("vectors.txt", "the 1 2\n")), WHOLE, 300)
